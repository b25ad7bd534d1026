"""What an agent's requests show of its protocol and tools. No I/O."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ...common.data import Data
from ...dsl.actions import PORTABLE_CALLS
from ...harnesses.requests import example_of
from ...harnesses.synonyms import Synonyms
from ...records.conversation import Request, Tool
from .draft import USUAL_VARIABLES, VARIABLES, DraftProfile

_PLAIN: dict[str, Data] = {"string": "Done", "integer": 1, "number": 1, "boolean": False, "array": [], "object": {}}
_READS = r"check|count|describe|fetch|find|get|list|look|lookup|query|read|search|show|status|view"
_CHANGES = r"add|and|cancel|clear|create|delete|in|or|out|remove|reset|send|set|update|write"


def learned(draft: DraftProfile, requests: Sequence[Request], prompt: str, own_env: Mapping[str, str]) -> DraftProfile:
    main = max((request for request in requests if prompt in request.traffic.body), key=lambda r: len(r.tools))
    tools: dict[str, Data] = {}
    used: set[str] = set()
    for operation, names in PORTABLE_CALLS.items():
        call = Synonyms().portable(operation, {name: f"{{{{ {name} }}}}" for name in names}, main.tools)
        tool = next((tool for tool in main.tools if tool.name == call.name), None)
        if tool and isinstance(call.arguments, dict) and (arguments := _fitted(call.arguments, tool)):
            namespace: dict[str, Data] = {"namespace": tool.namespace} if tool.namespace else {}
            tools[operation] = {"name": tool.name, **namespace, "arguments": arguments}
            used.add(tool.name)
    if "shell" in tools:
        tools.setdefault("read", {"shell": "cat -- {{ path | shell }}"})
        tools.setdefault("write", {"shell": "printf %s {{ content | shell }} > {{ path | shell }}"})
    elif harmless := _harmless_call(main.tools):
        tools["harmless"] = harmless
    on_agents_sdk = main.traffic.headers.get("user-agent", "").startswith("Agents/")
    unused = USUAL_VARIABLES.keys() - VARIABLES[main.protocol].keys() - own_env.keys()
    return replace(
        draft,
        env={name: value for name, value in draft.env.items() if name not in unused},
        protocol=main.protocol,
        tools=tools,
        quiet_env=draft.quiet_env if on_agents_sdk else {},
        unmatched=[tool.name for tool in main.tools if tool.name not in used],
        has_side_requests=bool(main.tools) and any(not request.tools for request in requests),
    )


def _harmless_call(offered: Sequence[Tool]) -> dict[str, Data] | None:
    """A call of the tool that takes the fewest arguments, among those whose names say that they only read."""
    calls: list[tuple[Tool, dict[str, Data]]] = []
    for tool in offered:
        words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", tool.name)] or [""]
        if re.fullmatch(_READS, words[0]) and not any(re.fullmatch(_CHANGES, word) for word in words):
            example, required = example_of({**tool.parameters}, 4), tool.parameters.get("required")
            if isinstance(example, dict):
                needed = required if isinstance(required, list) else []
                calls.append((tool, {name: value for name, value in example.items() if name in needed}))
    if not calls:
        return None
    tool, arguments = min(calls, key=lambda call: len(call[1]))
    return {"name": tool.name, **({"namespace": tool.namespace} if tool.namespace else {}), "arguments": arguments}


def _fitted(arguments: dict[str, Data], tool: Tool) -> dict[str, Data] | None:
    """The arguments, plus any others that the tool's schema requires.

    None if the schema has no place for one of them.
    """
    properties, required = tool.parameters.get("properties"), tool.parameters.get("required")
    if not isinstance(properties, dict) or not properties:
        return arguments
    if arguments.keys() - properties.keys():
        return None
    fitted: dict[str, Data] = {}
    for name, schema in properties.items():
        schema = schema if isinstance(schema, dict) else {}
        if name in arguments:
            wants_absolute = arguments[name] == "{{ path }}" and "absolute" in str(schema.get("description")).lower()
            fitted[name] = "{{ absolute }}" if wants_absolute else arguments[name]
        elif isinstance(required, list) and name in required:
            fitted[name] = _PLAIN.get(str(schema.get("type")).lower(), "Done")
    return fitted
