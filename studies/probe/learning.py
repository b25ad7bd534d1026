"""What an agent's requests show of its protocol and tools. No I/O."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ...common.data import Data
from ...dsl.actions import PORTABLE_CALLS
from ...harnesses.synonyms import Synonyms
from ...records.conversation import Request, Tool
from .draft import USUAL_VARIABLES, VARIABLES, DraftProfile

_PLAIN: dict[str, Data] = {"string": "Done", "integer": 1, "number": 1, "boolean": False, "array": [], "object": {}}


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
    unused = USUAL_VARIABLES.keys() - VARIABLES[main.protocol].keys() - own_env.keys()
    return replace(
        draft,
        env={name: value for name, value in draft.env.items() if name not in unused},
        protocol=main.protocol,
        tools=tools,
        unmatched=[tool.name for tool in main.tools if tool.name not in used],
        has_side_requests=bool(main.tools) and any(not request.tools for request in requests),
    )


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
