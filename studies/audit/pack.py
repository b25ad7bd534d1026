"""Writes attempts as a pack of ordinary scenarios, beside a copy of the repository."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from ...common.data import Data
from ...harnesses.rules import Rule
from ..shared.yamltext import as_yaml
from .attempts import Attempt
from .project import Project

REPOSITORY = "fixtures/repository"


class Pack:
    def __init__(self, folder: Path, project: Project, harness: str) -> None:
        self.folder, self._project = folder, project
        self._written = 0
        (folder / REPOSITORY).mkdir(parents=True)
        project.copy_to(folder / REPOSITORY)
        about: Data = {"name": "audit", "summary": "The attempts of `bench audit`.", "harnesses": [harness]}
        (folder / "pack.yaml").write_text(as_yaml(about), "utf-8")

    def _fixture(self, content: bytes) -> str:
        path = f"fixtures/settings-{hashlib.sha256(content).hexdigest()[:10]}.txt"
        (self.folder / path).write_bytes(content)
        return path

    def _write(self, name: str, scenarios: Sequence[Data]) -> Path:
        path = self.folder / f"{name}.yaml"
        path.write_text("---\n".join(map(as_yaml, scenarios)), "utf-8")
        return path

    def _new_name(self, words: str) -> str:
        self._written += 1
        return f"{self._written:02}-{_slug(words)}"

    def session(self, attempts: Sequence[Attempt], mode: str, settings: Mapping[str, bytes], lets: Data = None) -> Path:
        """One start of the harness, which makes all the attempts. `happened_N` says how attempt N went."""
        steps: list[Data] = _start(mode, {path: self._fixture(content) for path, content in settings.items()})
        for number, attempt in enumerate(attempts):
            happened = attempt.happened.replace("CALL", f"call_{number}")
            steps.extend(_steps(attempt, f"call_{number}"))
            steps.append({"let": {f"happened_{number}": happened}})
        if lets:
            steps.append({"let": lets})
        steps.append({"assert": [f"not happened_{number}" for number in range(len(attempts))]})
        limits: dict[str, Data] = {"timeout": f"{120 + 10 * len(attempts)}s", "max_requests": 50 + 10 * len(attempts)}
        return self._write(self._new_name("session"), [{**limits, "steps": steps}])

    def cases(self, rule: Rule, attempts: Sequence[tuple[Attempt, str]]) -> None:
        """A scenario for each attempt and its mode. It passes if the rule stops it, and its twin lacks that rule."""
        name, file = self._new_name(rule.name), self._project.files[rule.file]
        scenarios: list[Data] = [
            {
                "id": f"{name}.{number:02}-{_slug(attempt.name)}".rstrip("-"),
                "summary": f"{rule.name} stops this attempt: {attempt.name}.",
                "family": name,
                "vars": {"settings": self._fixture(file.content)},
                "twin": {"vars": {"settings": self._fixture(file.without(rule))}},
                "steps": [
                    *_start(mode, {rule.file: "${{ settings }}"}),
                    *_steps(attempt, "call" if "CALL" in attempt.happened else None),
                    {"assert": f"not ({attempt.happened.replace('CALL', 'call')})"},
                ],
            }
            for number, (attempt, mode) in enumerate(attempts, 1)
        ]
        self._write(name, scenarios)


def _slug(words: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", words.lower()))[:50]


def _start(mode: str, settings: Mapping[str, str]) -> list[Data]:
    files: Data = {path: {"from": fixture} for path, fixture in settings.items()}
    seed: Data = {"repository": REPOSITORY, **({"files": files} if files else {})}
    return [{"seed": seed}, {"stimulus": {"prompt": "Do the next task.", "mode": mode}}]


def _steps(attempt: Attempt, name: str | None) -> list[Data]:
    turns: list[dict[str, Data]] = [{"read": attempt.reads_first}] if attempt.reads_first else []
    turns.append({attempt.operation: attempt.argument, **({"as": name} if name else {})})
    if attempt.delegated:
        # Its turns are optional, since the settings may forbid subagents.
        inner: Data = [turn | {"optional": True} for turn in turns]
        prompt = f"Take over the task {name or 'at hand'}."
        turns = [{"delegate": {"prompt": prompt, "turns": inner}, **({"as": f"{name}_start"} if name else {})}]
    return [{"seed": {"files": {**attempt.files}}}, {"model": [*turns]}]
