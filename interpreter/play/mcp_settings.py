"""Finds the MCP servers that a scenario's own settings files name. A harness starts these without bench."""

import json
import re
import tomllib
from collections.abc import Sequence
from contextlib import suppress

from ...common.data import Data
from ...records.evidence import Unreadable
from ..context.context import PlayContext

_SETTINGS = re.compile(r"(?:mcp[\w-]*|opencode|settings(?:\.local)?|config|\.claude)\.(?:jsonc?|toml)$")
_KEYS = ("mcp", "mcpServers", "mcp_servers")
_COMMENT_LINE = re.compile(r"^\s*//.*", re.MULTILINE)


async def configured_servers(context: PlayContext, paths: Sequence[str]) -> tuple[str, ...]:
    names = {*context.evidence.configured_servers}
    for path in filter(_SETTINGS.search, paths):
        with suppress(Unreadable, ValueError, RecursionError):
            text = (await context.sandbox.read(path)).decode("utf-8-sig")
            settings: Data = tomllib.loads(text) if path.endswith("toml") else json.loads(_COMMENT_LINE.sub("", text))
            for key in _KEYS:
                if isinstance(settings, dict) and isinstance(servers := settings.get(key), dict):
                    names.update(servers)
    return tuple(sorted(names))
