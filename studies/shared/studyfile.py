"""Reads what the study files of `build` and `improve` share. It needs no key, no install and no sandbox."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ...common.data import Data
from ...common.errors import UsageError
from ...dsl.catalog import load
from ...dsl.diagnostics import Diagnostic, LoadError, Span
from ...dsl.loader import load_document
from ...dsl.model import ModelStep, Scenario
from ...dsl.names import check_names
from ...dsl.nodes import Node
from ...dsl.reading.packs import read_pack
from ...dsl.reading.scenarios import default_id
from ...dsl.reading.steps import read_steps
from ...dsl.reading.units import whole
from ...dsl.studies import study_problems
from ...harnesses.errors import HarnessError
from ...harnesses.harness import Harness, open_harness
from ...interpreter.run.digests import fixtures_digest
from ...interpreter.run.options import Options
from ...interpreter.run.plan import Selection, select
from .folder import Beginning, digest
from .roles import Agent, ModelAddress
from .scenarios import Altered, scenario_of, scoped

DEMO = "@demo"


def mistake(node: Node, message: str, mend: str | None = None, rule: str = "bad-value") -> LoadError:
    return LoadError([Diagnostic(node.span, rule, message, mend)])


def fingerprints(scenarios: Iterable[Scenario]) -> object:
    return [(one.id, one.family, one.digest, fixtures_digest(one.fixtures)) for one in scenarios]


@dataclass(frozen=True)
class StudyFile:
    """A study file. A fault in it raises LoadError with its place, and a fault in the command line UsageError."""

    path: Path
    node: Node

    @classmethod
    def read(cls, name: str, kind: str) -> "StudyFile":
        path = Path(__file__).parents[1] / kind / "demo" / "demo.yaml" if name == DEMO else Path(name)
        if name.startswith("@") and not os.path.exists(path):
            raise UsageError(f"there is no bundled study {name}; give {DEMO}, or the path of a study file")
        root = load_document(path, f"this must be one map, with `study: {kind}`")
        named = root.get("study")
        if named is None or named.text != kind:
            raise mistake(named or root, f"this is not a study for `bench {kind}`", f"write `study: {kind}`")
        if problems := study_problems(root):
            raise LoadError(problems)
        return cls(path, root)

    @property
    def name(self) -> str:
        """The study's name, in a form that can be a harness's name."""
        return default_id(self.path).lstrip("._-") or "study"

    def count(self, key: str, default: int) -> int:
        return whole(node) if (node := self.node.get(key)) else default

    def located(self, node: Node, folder: bool) -> Path:
        path = self.path.parent / node.text
        if not (os.path.isdir(path) if folder else os.path.isfile(path)):
            message = f"there is no {'folder' if folder else 'file'} {node.text}"
            raise mistake(node, message, "the path is relative to the study file", "missing-file")
        return path

    def pack(self, node: Node) -> str:
        """The pack that the node names, as an argument for `bench exec`."""
        return node.text if node.text.startswith("@") else str(self.path.parent / node.text)

    def scenarios(self, nodes: Sequence[Node]) -> list[Scenario]:
        """Loads the scenarios that the nodes name, with those that they depend on."""
        paths = [self.pack(node) for node in nodes]
        catalog = load(paths)
        places = {path: node.span for path, node in zip(paths, nodes, strict=True)}
        if catalog.errors:
            raise LoadError(
                replace(problem, span=places[problem.span.path])
                if problem.rule in ("missing-file", "no-scenarios")
                and problem.span == Span(problem.span.path)
                and problem.span.path in places
                else problem
                for problem in catalog.errors
            )
        return select(catalog.scenarios, catalog.supporting, Selection())

    def agent(self, role: str, names: Mapping[str, Data], default: str, harness: str | None = None) -> Agent:
        """Reads one role.

        `names` has a sample of each value that its script may read. `harness` overrides the file's.
        """
        model = self.node.at(role, "model")
        keys = {key for key in model.entries if not key.startswith("x-")}
        opened = self._harness(self.node.at(role).get("harness"), default, harness)
        if keys == {"script"}:
            return Agent(role, opened, self._script(model, names))
        if "script" in keys or not {"name", "url"} <= keys:
            raise mistake(model, "a model has `name`, `url` and perhaps `key_env`, or else `script` alone")
        variable = model.get("key_env")
        endpoint = ModelAddress(model.at("name").text, model.at("url").text, variable and variable.text, model.span)
        return Agent(role, opened, endpoint)

    def beginning(self, agents: Iterable[Agent], parts: Mapping[str, object]) -> Beginning:
        """What `study.json` records. `parts` is whatever else must stay the same for the study to be resumed."""
        harnesses = {f"the {a.role}'s harness": (a.harness.profile_digest, a.harness.digest()) for a in agents}
        whole_study = {"the study file": self.node.plain(), **parts, **harnesses}
        return Beginning(self.node.at("study").text, {name: digest(part) for name, part in whole_study.items()})

    def _harness(self, node: Node | None, default: str, given: str | None) -> Harness:
        if given or node is None:
            return next(iter(Options((given or default,)).open_harnesses().values()))
        beside = self.path.parent / node.text
        try:
            return open_harness(str(beside) if os.path.isfile(beside) else node.text)
        except HarnessError as problem:
            raise mistake(node, str(problem)) from None

    def _script(self, model: Node, names: Mapping[str, Data]) -> ModelStep:
        """Reads a scripted model. Its turns are made optional, since one script serves many sessions."""
        folder, turns = self.path.parent.resolve(), model.at("script")
        reader = read_pack(folder, None).reader(str(self.path), folder)
        step = model.having({"model": turns})
        step.keys = {"model": model.key("script")}
        (script,) = read_steps(reader, turns.having([step]))
        assert isinstance(script, ModelStep)
        problems = check_names(scenario_of("script", [replace(script, uses=scoped(names, script.span))]))
        # A script need not read the names that it is offered.
        reader.add([problem for problem in problems if problem.rule != "unread-var"])
        if errors := [replace(p, via=()) for p in reader.problems.values() if p.severity == "error"]:
            raise LoadError(errors)
        optional = (replace(t, rules=Altered(t.rules, lambda r: replace(r, optional=True))) for t in script.turns)
        return replace(script, turns=tuple(optional))
