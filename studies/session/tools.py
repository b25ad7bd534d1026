"""The MCP server. Each result is JSON text, or text that starts with `ERROR:`."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import wraps
from typing import Annotated, Any

from mcp.server.mcpserver import Context, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, InputRequiredResult, TextContent, Tool, ToolAnnotations
from pydantic import Field

from ...common.version import VERSION
from .formula import score
from .library import LogLibrary, contents
from .model import WorkLogError

Limit = Annotated[int, Field(ge=1)] | None


@dataclass(frozen=True)
class _Tools:
    """Each method is a tool, and its docstring is what the model reads."""

    library: LogLibrary
    url: str

    def list_sessions(self) -> object:
        """List the logged agent sessions, with the ids that the other tools take."""
        return self.library.listing()

    def refresh(self) -> object:
        """Look for sessions again, and count them."""
        return self.library.refresh()

    def get_session(self, session_id: str) -> object:
        """One session's score and metadata, and how many steps, calls and diffs it has."""
        log = self.library.load(session_id)
        return {
            "session": self.library.summary(session_id),
            "score": score(log).as_json(),
            "meta": asdict(log.meta),
            "step_count": len(log.steps),
            "tool_call_count": len(log.calls),
            "diff_count": len(log.diffs),
        }

    def get_score(self, session_id: str) -> object:
        """One session's score, grade, six metrics and counts."""
        return score(self.library.load(session_id)).as_json()

    def get_trace(self, session_id: str, limit: Limit = None) -> object:
        """One session's steps, each with its phase. `limit` keeps the first few."""
        return self._page(session_id, "trace", lambda _: True, limit)

    def get_tool_calls(self, session_id: str, only_failed: bool = False, limit: Limit = None) -> object:
        """One session's tool calls. `total` is counted after `only_failed` and before `limit`."""
        return self._page(session_id, "tool_calls", lambda call: not (only_failed and call["success"]), limit)

    def get_diffs(self, session_id: str, only_wasted: bool = False) -> object:
        """One session's changes. A change is wasted if it touches a file that was deleted."""
        return self._page(session_id, "diffs", lambda diff: diff["is_wasted"] or not only_wasted, None)

    def get_dashboard_url(self) -> object:
        """Where the user can see these sessions in a browser."""
        return {"url": self.url, "root": str(self.library.root)}

    def _page(self, session_id: str, part: str, wanted: Callable[[dict[str, Any]], bool], limit: Limit) -> object:
        items = [item for item in contents(self.library.load(session_id))[part] if wanted(item)]
        return {"session_id": session_id, "total": len(items), part: items[:limit]}


class Server(MCPServer[None]):
    def __init__(self, library: LogLibrary, url: str) -> None:
        super().__init__("bench-session", version=VERSION, log_level="WARNING")
        self._library = library
        tools = _Tools(library, url)
        for name in vars(_Tools):
            if not name.startswith("_"):
                hints = ToolAnnotations(read_only_hint=True, open_world_hint=False)
                self.add_tool(_as_text(getattr(tools, name)), annotations=hints, structured_output=False)

    async def list_tools(self) -> list[Tool]:
        self._library.mcp_connected = True
        return await super().list_tools()

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[None, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        self._library.mcp_connected = True
        try:
            return await super().call_tool(name, arguments, context)
        except ToolError as error:
            return _error(error)


def _as_text(tool: Callable[..., object]) -> Callable[..., object]:
    @wraps(tool)
    def answer(**arguments: object) -> object:
        try:
            return _sendable(json.dumps(tool(**arguments), indent=1, ensure_ascii=False))
        except WorkLogError as error:
            return _error(error)

    return answer


def _error(error: Exception) -> CallToolResult:
    return CallToolResult(content=[TextContent(type="text", text=_sendable(f"ERROR: {error}"))], is_error=True)


def _sendable(text: str) -> str:
    """Escapes any half of a surrogate pair, which JSON allows and UTF-8 does not."""
    return text.encode(errors="backslashreplace").decode()
