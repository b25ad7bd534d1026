"""The tools that the model is offered, always in the same order. Every call gets a result that is not empty."""

from typing import TYPE_CHECKING

from ..data import Object, as_object, parse_object
from ..errors import Failure, Refused, warn
from . import files, memory, notebook, search, shell, web
from .base import Result, Tool, Workspace, tool

if TYPE_CHECKING:
    from .mcp import Server

MOST_TOOLS = 128  # OpenAI rejects a request with more
SHORTEST_SECRET = 8  # hiding a placeholder key such as "x" would garble every result


@tool("Give a self-contained task to a subagent, and get its answer.", prompt="string", agent="string?")
def delegate(session: Workspace, prompt: str, agent: str | None = None) -> str:
    return session.delegate(prompt, agent)


BUILT_IN = (
    *(shell.bash, files.read, files.write, files.edit, search.glob, search.grep, notebook.notebook_edit),
    *(memory.memory_get, memory.memory_search, web.web_fetch, shell.monitor, delegate),
)


class Toolbox:
    def __init__(self, session: Workspace, secret: str) -> None:
        self._session = session
        self._secret = secret
        self._servers: list[Server] = []
        self._left_out: list[str] = []

    @property
    def _tools(self) -> dict[str, Tool]:
        if (servers := self._session.settings["mcp.servers"]) and not self._servers:
            from . import mcp

            for name, definition in sorted(servers.items()):
                self._servers.append(mcp.Server(name, as_object(definition), self._session.cwd))
        tools = [*BUILT_IN, *(entry for server in self._servers for entry in server.tools())]
        if (extra := [entry.name for entry in tools[MOST_TOOLS:]]) and extra != self._left_out:
            warn(f"a request can hold only {MOST_TOOLS} tools; going on without {', '.join(extra)}")
        self._left_out = extra
        return {entry.name: entry for entry in tools[:MOST_TOOLS]}

    def schemas(self) -> list[Object]:
        return [entry.schema() for entry in self._tools.values()]

    def run(self, name: str, raw_arguments: str) -> Result:
        try:
            if name not in self._tools:
                raise Failure(f"there is no tool {name!r}")
            arguments = parse_object(raw_arguments or "{}")
            if arguments is None:
                raise Failure("the arguments are incomplete or no JSON object, so nothing was run; send the call again")
            result = self._run_with_hooks(self._tools[name], arguments)
        except (Failure, OSError, ValueError) as problem:
            result = Result(f"[error] {problem}")
        text = result.text.replace(self._secret, "[hidden]") if len(self._secret) >= SHORTEST_SECRET else result.text
        return Result(text or "(no output)", result.images)

    def _run_with_hooks(self, entry: Tool, arguments: Object) -> Result:
        hooks = self._session.hooks
        if objection := hooks.objection("beforeTool", tool=entry.name, arguments=arguments):
            raise Refused(f"a hook blocked this call: {objection}")
        try:
            result = entry.run(self._session, arguments)
        except (Failure, OSError, ValueError) as failure:
            result = Result(f"[error] {failure}")
        remark = hooks.objection("afterTool", tool=entry.name, arguments=arguments, result=result.text)
        return Result(f"{result.text}\nA hook says: {remark}", result.images) if remark else result

    def close(self) -> None:
        for server in self._servers:
            server.close()
