"""What a tool is, and the decorator that makes one from a function."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, Protocol

from ..data import Object
from ..errors import Failure
from ..extensions import Extensions
from ..hooks import Hooks
from ..permissions import Permissions
from ..processes import Jobs
from .tracker import FileTracker

LONGEST_RESULT = 60_000
_TYPES = {"string": str, "integer": int, "boolean": bool}


class Workspace(Protocol):
    """The part of a session that tools and prompts work with."""

    cwd: Path
    settings: Object
    role: str | None
    permissions: Permissions
    extensions: Extensions
    hooks: Hooks
    jobs: Jobs
    files: FileTracker

    def delegate(self, prompt: str, agent: str | None = None) -> str: ...


class Result(NamedTuple):
    text: str
    images: tuple[str, ...] = ()  # data URLs


class Tool(NamedTuple):
    name: str
    description: str
    parameters: Object
    run: Callable[[Workspace, Object], Result]

    def schema(self) -> Object:
        function = {"name": self.name, "description": self.description, "parameters": self.parameters}
        return {"type": "function", "function": function}


def tool(description: str, **declared: str) -> Callable[[Callable[..., str | Result]], Tool]:
    """Each keyword gives a parameter's JSON type; a trailing `?` makes it optional."""
    types = {name: kind.removesuffix("?") for name, kind in declared.items()}
    required = [name for name, kind in declared.items() if not kind.endswith("?")]
    properties = {name: {"type": kind} for name, kind in types.items()}

    def define(function: Callable[..., str | Result]) -> Tool:
        def run(session: Workspace, arguments: Object) -> Result:
            if "file_path" in types and "path" in arguments:  # the name that models most often use instead
                arguments = {"file_path": arguments["path"]} | arguments
            given = {name: arguments[name] for name in types if arguments.get(name) is not None}
            for name in [*required, *given]:
                if type(given.get(name)) is not _TYPES[types[name]]:
                    raise Failure(f"{function.__name__} needs `{name}`, of type {types[name]}")
            result = function(session, **given)
            return Result(result) if isinstance(result, str) else result

        parameters = {"type": "object", "properties": properties, "required": required}
        return Tool(function.__name__, description, parameters, run)

    return define
