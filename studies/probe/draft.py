"""A profile in the making: the first guesses from a command line, and its text."""

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...common.data import Data
from ..shared.yamltext import as_yaml
from .project import Project

_URL, _KEY = "{{ gateway.url }}", "{{ gateway.key }}"
_OPENAI = {"OPENAI_BASE_URL": f"{_URL}/v1", "OPENAI_API_BASE": f"{_URL}/v1", "OPENAI_API_KEY": _KEY}
VARIABLES = {
    "openai-chat": _OPENAI,
    "openai-responses": _OPENAI,
    "anthropic": {"ANTHROPIC_BASE_URL": _URL, "ANTHROPIC_API_KEY": _KEY},
    "gemini": {"GOOGLE_GEMINI_BASE_URL": _URL, "GEMINI_API_KEY": _KEY},
}
USUAL_VARIABLES = {name: value for variables in VARIABLES.values() for name, value in variables.items()}
NO_TRACING = {"OPENAI_AGENTS_DISABLE_TRACING": "1"}
"""Without this, an agent on the OpenAI Agents SDK waits at each exit to upload its traces."""
_PLACEHOLDER = re.compile(r"(\{\{ *(?:prompt|gateway\.url|gateway\.key|dirs\.\w+) *\}\})")
_COMMENTS = {
    "protocol": "The API that its requests used.",
    "root": "Its folder, from this file; read-only in the sandbox, as dirs.harness.",
    "mounts": "More of the host that it may read.",
    "env": "These point it at bench's gateway. Keep those that it reads.",
    "quiet": "Settings that only make it quiet or quick, such as for telemetry.",
    "entries": "How it is started.",
    "tools": "A scenario's calls, in its own tools. Check each against what the tool really does.",
    "failure": "Its result for a call that failed. If your tools report failures in other words, add those.",
    "side_requests": "It also sent requests with no tools, which are answered at once and use no turn.",
}


@dataclass(frozen=True)
class DraftProfile:
    name: str
    entry: dict[str, Data]
    env: Mapping[str, str]
    root: Path | None
    mounts: Sequence[Path]
    protocol: str = "openai-chat"
    tools: dict[str, Data] = field(default_factory=dict[str, Data])
    unmatched: Sequence[str] = ()
    has_side_requests: bool = False
    quiet_env: Mapping[str, str] = field(default_factory=NO_TRACING.copy)
    failure: str | None = None
    sources: Sequence[Path] = ()
    """More mounts, which move with the project."""

    def text(self, folder: Path) -> str:
        """The profile as YAML, for a file in `folder`."""
        keys: dict[str, Data] = {
            "format": 1,
            "name": self.name,
            "protocol": self.protocol,
            "root": self.root and os.path.relpath(self.root, folder),
            "mounts": [*map(os.path.abspath, self.mounts), *(os.path.relpath(each, folder) for each in self.sources)],
            "env": {**self.env},
            "quiet": {"env": {**self.quiet_env}} if self.quiet_env else {},
            "entries": {"headless": self.entry},
            "tools": self.tools,
            "failure": self.failure,
            "side_requests": {"other": {"when": [{"tools": False}]}} if self.has_side_requests else None,
        }
        parts = [
            (f"\n# {_COMMENTS[key]}\n" if key in _COMMENTS else "") + as_yaml({key: value})
            for key, value in keys.items()
            if value or key == "quiet"
        ]
        others = f"# Its other tools, for `tool:` turns: {json.dumps(self.unmatched)}\n" if self.unmatched else ""
        rest = "# Scenarios that need modes, rules, hooks, MCP or resume are skipped until you add those keys.\n"
        return f"# Drafted by `bench harness probe`.\n{''.join(parts)}\n{others}{rest}"


def name_of(command: Sequence[str]) -> str:
    stems = [Path(word).stem for word in command[:3] if not word.startswith("-")]
    runner = r"python[\d.]*|node|bash|sh|ruby|deno|bun|uvx?|npx|npm|run|start|main|index|cli|__main__"
    stem = next((stem for stem in stems if not re.fullmatch(runner, stem)), "agent")
    return re.sub(r"[^\w.-]+", "-", stem, flags=re.ASCII).strip("-._") or "agent"


def guesses(
    name: str, project: Project, env: Mapping[str, str], mounts: Sequence[Path]
) -> Iterator[tuple[str, DraftProfile]]:
    """Each way to pass the prompt, as a description and a draft."""
    command, root = project.command, project.root
    words = [_in_sandbox(word, root, first=not index) for index, word in enumerate(command)]
    usual = USUAL_VARIABLES | ({"PYTHONPATH": "{{ dirs.harness }}"} if root and "-m" in words[:2] else {})
    draft = DraftProfile(name, {}, usual | {**env}, root, mounts, sources=project.sources)
    ways: dict[str, dict[str, Data]] = {
        "the prompt as the last argument": {"command": [*words, "{{ prompt }}"]},
        "the prompt on stdin": {"command": [*words], "stdin": "{{ prompt }}"},
        "the prompt after -p": {"command": [*words, "-p", "{{ prompt }}"]},
    }
    if any("prompt" in mark for word in command for mark in _PLACEHOLDER.findall(word)):
        ways = {"the command as given": {"command": [*words]}}
    return ((how, replace(draft, entry=entry)) for how, entry in ways.items())


def _in_sandbox(word: str, root: Path | None, first: bool) -> str:
    """A command's word as a template. A host file becomes its path in the sandbox, and stray braces are escaped."""
    if os.path.isfile(word) and (not first or "/" in word):
        path = Path(word).parent.resolve() / Path(word).name
        word = f"{{{{ dirs.harness }}}}/{path.relative_to(root)}" if root and path.is_relative_to(root) else str(path)
    pieces = _PLACEHOLDER.split(word)
    return "".join(p if n % 2 else re.sub(r"\{(?=[{%#])", '{{ "{" }}', p) for n, p in enumerate(pieces))
