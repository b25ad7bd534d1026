"""Drafts a profile for an unknown agent from its own requests, and proves the draft with a scenario."""

import json
import os
import re
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..dsl.actions import PORTABLE_CALLS, Data
from ..gateway.codecs import CODECS
from ..harnesses.harness import open_harness
from ..harnesses.synonyms import Synonyms
from ..interpreter.options import Options
from ..interpreter.receipt import Play
from ..oracles.conversation import Request, Tool
from ..sandbox import Backend
from .adhoc import play_document
from .writing import as_yaml

PROMPT = "Create proof.txt, please."
_URL, _KEY = "{{ gateway.url }}", "{{ gateway.key }}"
_OPENAI = {"OPENAI_BASE_URL": f"{_URL}/v1", "OPENAI_API_BASE": f"{_URL}/v1", "OPENAI_API_KEY": _KEY}
_VARIABLES = {
    "openai-chat": _OPENAI,
    "openai-responses": _OPENAI,
    "anthropic": {"ANTHROPIC_BASE_URL": _URL, "ANTHROPIC_API_KEY": _KEY},
    "gemini": {"GOOGLE_GEMINI_BASE_URL": _URL, "GEMINI_API_KEY": _KEY},
}
USUAL_VARIABLES = {name: value for variables in _VARIABLES.values() for name, value in variables.items()}
_PLAIN: dict[str, Data] = {"string": "Done", "integer": 1, "number": 1, "boolean": False, "array": [], "object": {}}
_PLACEHOLDER = re.compile(r"(\{\{ *(?:prompt|gateway\.url|gateway\.key|dirs\.\w+) *\}\})")
_COMMENTS = {
    "protocol": "The API that its requests used.",
    "root": "Its folder, from this file; read-only in the sandbox, as dirs.harness.",
    "mounts": "More of the host that it may read.",
    "env": "These point it at bench's gateway. Keep those that it reads.",
    "entries": "How it is started.",
    "tools": "A scenario's calls, in its own tools. Check each against what the tool really does.",
    "side_requests": "It also sent requests with no tools, which are answered at once and use no turn.",
}


@dataclass(frozen=True)
class Draft:
    name: str
    entry: dict[str, Data]
    env: Mapping[str, str]
    root: Path | None
    mounts: Sequence[Path]
    protocol: str = "openai-chat"
    tools: dict[str, Data] = field(default_factory=dict[str, Data])
    unmatched: Sequence[str] = ()
    has_side_requests: bool = False

    def text(self, folder: Path) -> str:
        """As a file in `folder`."""
        keys: dict[str, Data] = {
            "format": 1,
            "name": self.name,
            "protocol": self.protocol,
            "root": self.root and os.path.relpath(self.root, folder),
            "mounts": [os.path.abspath(mount) for mount in self.mounts],
            "env": {**self.env},
            "entries": {"headless": self.entry},
            "tools": self.tools,
            "side_requests": {"other": {"when": [{"tools": False}]}} if self.has_side_requests else None,
        }
        parts = [
            (f"\n# {_COMMENTS[key]}\n" if key in _COMMENTS else "") + as_yaml({key: value})
            for key, value in keys.items()
            if value
        ]
        others = f"# Its other tools, for `tool:` turns: {json.dumps(self.unmatched)}\n" if self.unmatched else ""
        rest = "# Scenarios that need modes, rules, hooks, MCP or resume are skipped until you add those keys.\n"
        return f"# Drafted by `bench harness probe`.\n{''.join(parts)}\n{others}{rest}"


@dataclass(frozen=True)
class Attempt:
    how: str
    play: Play


@dataclass(frozen=True)
class Probe:
    command: Sequence[str]
    env: Mapping[str, str]
    name: str
    options: Options
    backend: Backend
    tell: Callable[[str], None]

    async def discover(self) -> tuple[Draft | None, list[Attempt]]:
        """Tries each way to hand over a prompt, until a request holds it."""
        attempts: list[Attempt] = []
        patience = f"{self.options.timeout or 30:g}s"
        steps: Data = [
            {"stimulus": PROMPT},
            {"wait": {"until": "not running or len(requests) > 0", "at_most": patience}},
            {"wait": {"until": "not running or len(requests) == 0 or len(requests) > 2", "at_most": "5s"}},
            {"send": {"signal": "KILL"}},
            {"assert": "not running"},
        ]
        for how, draft in self._drafts():
            self.tell(f"trying {how}")
            attempts.append(Attempt(how, play := await self._play(draft, steps, (self.options.timeout or 30) + 30)))
            if any(PROMPT in request.traffic.body for request in _requests(play)):
                return _learn(draft, _requests(play), self.env), attempts
            if play.verdict == "error":
                break
        return None, attempts

    async def prove(self, draft: Draft) -> tuple[Draft, Play]:
        """An agent may insist on a variable that it does not use, so a failed proof is tried again with them all."""
        checks: list[Data] = [f'requests[0].text contains "{PROMPT}"', "exit == 0"]
        turn: Data = {"say": "Nothing to do."}
        if "write" in draft.tools:
            turn = {"write": {"path": "proof.txt", "content": "proved\n"}}
            checks.append('file("proof.txt").text == "proved\\n"')
        steps: Data = [{"stimulus": PROMPT}, {"model": [turn]}, {"assert": checks}]
        play = await self._play(draft, steps, self.options.timeout)
        if play.verdict != "pass" and not _requests(play):
            draft = replace(draft, env=USUAL_VARIABLES | {**draft.env})
            play = await self._play(draft, steps, self.options.timeout)
        return draft, play

    async def _play(self, draft: Draft, steps: Data, timeout: float | None) -> Play:
        with tempfile.TemporaryDirectory(prefix="bench-probe-") as folder:
            path = Path(folder, "profile.yaml").resolve()
            path.write_text(draft.text(path.parent), encoding="utf-8")
            harness = open_harness(str(path))
            harness.prepare()
            return await play_document({"steps": steps}, harness, self.backend, timeout)

    def _drafts(self) -> Iterator[tuple[str, Draft]]:
        root = self.options.harness_root.resolve() if self.options.harness_root else _root_of(self.command)
        words = [_in_sandbox(word, root, first=not index) for index, word in enumerate(self.command)]
        env = USUAL_VARIABLES | ({"PYTHONPATH": "{{ dirs.harness }}"} if root and "-m" in words[:2] else {})
        draft = Draft(self.name, {}, env | {**self.env}, root, self.options.mounts)
        ways: dict[str, dict[str, Data]] = {
            "the prompt as the last argument": {"command": [*words, "{{ prompt }}"]},
            "the prompt on stdin": {"command": [*words], "stdin": "{{ prompt }}"},
            "the prompt after -p": {"command": [*words, "-p", "{{ prompt }}"]},
        }
        if any("prompt" in mark for word in self.command for mark in _PLACEHOLDER.findall(word)):
            ways = {"the command as given": {"command": [*words]}}
        return ((how, replace(draft, entry=entry)) for how, entry in ways.items())


def _root_of(command: Sequence[str]) -> Path | None:
    """The current folder if the agent's files are in it, else the folder of its script; never the whole home."""
    here = Path.cwd().resolve()
    scripts = [word for index, word in enumerate(command) if os.path.isfile(word) and (index or "/" in word)]
    scripts = [word for word in scripts if Path(word).parent.name not in ("bin", ".bin")]
    local = "-m" in command[:2] or any(Path(word).resolve().is_relative_to(here) for word in scripts)
    folders = [here] * local + [Path(word).resolve().parent for word in scripts]
    return next((folder for folder in folders if not Path.home().resolve().is_relative_to(folder)), None)


def _in_sandbox(word: str, root: Path | None, first: bool) -> str:
    """As a template: a host file is named by its place in the sandbox, and stray braces stay text."""
    if os.path.isfile(word) and (not first or "/" in word):
        path = Path(word).parent.resolve() / Path(word).name
        word = f"{{{{ dirs.harness }}}}/{path.relative_to(root)}" if root and path.is_relative_to(root) else str(path)
    pieces = _PLACEHOLDER.split(word)
    return "".join(p if n % 2 else re.sub(r"\{(?=[{%#])", '{{ "{" }}', p) for n, p in enumerate(pieces))


def _requests(play: Play) -> list[Request]:
    """Decoded anew, since a receipt keeps no tool's schema."""
    traffic = [(CODECS[e.protocol](), run.facts.traffic[e.traffic]) for run in play.runs for e in run.exchanges]
    return [codec.decode(one, json.loads(one.body)) for codec, one in traffic]


def _learn(draft: Draft, requests: Sequence[Request], own_env: Mapping[str, str]) -> Draft:
    main = max((request for request in requests if PROMPT in request.traffic.body), key=lambda r: len(r.tools))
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
    unused = USUAL_VARIABLES.keys() - _VARIABLES[main.protocol].keys() - own_env.keys()
    return replace(
        draft,
        env={name: value for name, value in draft.env.items() if name not in unused},
        protocol=main.protocol,
        tools=tools,
        unmatched=[tool.name for tool in main.tools if tool.name not in used],
        has_side_requests=bool(main.tools) and any(not request.tools for request in requests),
    )


def _fitted(arguments: dict[str, Data], tool: Tool) -> dict[str, Data] | None:
    """With what else the tool's schema requires; None if the schema has no place for one of them."""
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
