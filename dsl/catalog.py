"""Loads files, folders and bundled packs into scenarios. Bad input gives diagnostics, never an exception."""

import gc
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..common.text import quoted
from .diagnostics import Diagnostic, LoadError, Span
from .discovery import Finder, Found, walk
from .gates import check_gates
from .loader import parse_documents, read_source
from .model import Scenario
from .nodes import Node, Source
from .reading.packs import PackFile, read_pack
from .reading.scenarios import Draft, default_id, read_scenario
from .rules import RULES
from .rules.advice import advise
from .rules.certain import certain_checks
from .rules.optional import unplayable_optional_turns
from .rules.silencing import unsilenced
from .rules.silent import silent_slips
from .studies import is_study


@dataclass(frozen=True, slots=True)
class Catalog:
    scenarios: tuple[Scenario, ...]
    """The scenarios that were asked for and have no errors, in the order named, and by file name within a folder."""
    supporting: tuple[Scenario, ...]
    """The scenarios that were not asked for, but that others need through `gated_by` or `requires`."""
    diagnostics: tuple[Diagnostic, ...]
    profiles: tuple[Path, ...]
    """The harness profiles among the files. They are not checked here."""
    studies: tuple[Node, ...] = ()
    """The study files among the files. They are not checked here either."""

    @property
    def errors(self) -> tuple[Diagnostic, ...]:
        return tuple(problem for problem in self.diagnostics if problem.severity == "error")


def load(paths: Sequence[str | Path]) -> Catalog:
    # Turn garbage collection off. Nearly all that loading builds is kept, so it would only slow a large pack down.
    collecting = gc.isenabled()
    gc.disable()
    try:
        return _load(paths)
    finally:
        if collecting:
            gc.enable()


def _load(paths: Sequence[str | Path]) -> Catalog:
    finder = Finder()
    packs: dict[Path, _Pack] = {}
    asked: list[Draft] = []
    waiting = finder.expand(paths)[::-1]
    while waiting:
        found = waiting.pop()  # pop, so that a large pack's paths are freed as it loads
        folder, pack_file = finder.pack_of(found.path)
        if folder not in packs:
            relative = not found.shown.is_absolute()
            packs[folder] = _Pack(read_pack(folder, pack_file and _shown(pack_file, relative)), relative)
        asked += packs[folder].read(found)
    supporting = [draft for pack in packs.values() for draft in pack.find_supporting(finder)]
    for pack in packs.values():
        check_gates(pack.drafts, pack.unreadable)
    _check_ids([*asked, *supporting])
    problems = [problem for draft in (*asked, *supporting) for problem in draft.problems]
    problems += [problem for pack in packs.values() for problem in (*pack.file.problems, *pack.problems)]
    pack_warnings = {pack.file.pack.folder: pack.warnings() for pack in packs.values()}
    problems += [found for warnings in pack_warnings.values() for found in warnings]
    for draft in (draft for draft in asked if draft.sound):
        problems += draft.warnings
        # The problems of a sound draft are all warnings.
        if warnings := [*draft.problems, *draft.warnings, *pack_warnings[draft.scenario.pack.folder]]:
            draft.scenario = replace(draft.scenario, warnings=_in_order(warnings))
    return Catalog(
        scenarios=tuple(draft.scenario for draft in asked if draft.sound),
        supporting=tuple(draft.scenario for draft in supporting if draft.sound),
        diagnostics=_in_order([*problems, *finder.problems]),
        profiles=tuple(profile for pack in packs.values() for profile in pack.profiles),
        studies=tuple(study for pack in packs.values() for study in pack.studies),
    )


@dataclass
class _Pack:
    """What has been read of one pack."""

    file: PackFile
    relative: bool
    drafts: list[Draft] = field(default_factory=list[Draft])
    problems: list[Diagnostic] = field(default_factory=list[Diagnostic])
    profiles: list[Path] = field(default_factory=list[Path])
    studies: list[Node] = field(default_factory=list[Node])
    unreadable: list[str] = field(default_factory=list[str])
    """The default id and the text of each file that could not be parsed.

    An id found here is not reported as unknown.
    """
    _read: set[str] = field(default_factory=set[str])

    def read(self, found: Found) -> list[Draft]:
        self._read.add(str(found.path))
        if not found.may_hold_scenarios or self.file.too_new:
            return []
        source, documents, problems = _parse(found.shown)
        if len(documents) == 1 and _is_profile(documents[0]):
            self.profiles.append(found.shown)
            return []
        if len(documents) == 1 and not problems and is_study(documents[0]):
            self.studies.append(documents[0])
            return []
        if not documents and not problems:
            mend = "write a scenario in it, or delete it"
            problems = [Diagnostic(Span(source.path), "no-scenarios", "this file holds no scenario", mend)]
        return self._adopt(found.path, source, documents, problems)

    def _adopt(self, path: Path, source: Source, documents: list[Node], problems: list[Diagnostic]) -> list[Draft]:
        self.problems += problems
        if not documents:
            self.unreadable.append(f"{default_id(path)}\n{source.text}")
        drafts = [read_scenario(document, path, self.file) for document in documents]
        lines = {problem.span.line for problem in problems}
        for draft in drafts if problems else ():
            draft.problems = [found for found in draft.problems if found.span.line not in lines]
            draft.sound = False
        for draft, document in zip(drafts, documents, strict=True):
            _review(draft, document, bool(problems or self.file.problems))
        self.drafts += drafts
        return drafts

    def warnings(self) -> tuple[Diagnostic, ...]:
        """The warnings about pack.yaml itself."""
        keys = {} if self.file.problems else self.file.keys
        return _in_order(silent_slips(keys, keys["vars"].entries if "vars" in keys else ()))

    def find_supporting(self, finder: Finder) -> list[Draft]:
        """Reads what the scenarios so far depend on. Only a file that may hold one of those is parsed."""
        start = len(self.drafts)
        if not self._missing(set()):
            return []
        folder = self.file.pack.folder
        others = {
            path: _text_of(path)
            for path in walk(folder, [])
            if str(path) not in self._read and Found(path, path).may_hold_scenarios and _belongs(finder, path, folder)
        }
        sought: set[str] = set()
        while missing := self._missing(sought):
            sought |= missing
            for path, text in others.items():
                if default_id(path) in missing or any(name in text for name in missing):
                    self._adopt_only(missing, path)
        return self.drafts[start:]

    def _missing(self, sought: set[str]) -> set[str]:
        known = {draft.scenario.id for draft in self.drafts}
        return {link.id for draft in self.drafts for link in draft.links} - known - sought

    def _adopt_only(self, ids: set[str], path: Path) -> None:
        source, documents, problems = _parse(_shown(path, self.relative))
        named = [document for document in documents if _id_of(document, path) in ids and not _is_profile(document)]
        declared = {line[3:].strip(" \"'") for line in source.text.splitlines() if line.startswith("id:")}
        if named or (not documents and ids & (declared or {default_id(path)})):
            self._adopt(path, source, named, problems)


def _review(draft: Draft, document: Node, has_other_errors: bool) -> None:
    """Applies the lint rules that need a scenario which was read without errors."""
    if has_other_errors or any(found.severity == "error" and found.rule != "unread-var" for found in draft.problems):
        # Do not report unread vars: the part that could not be read may be the one that reads them.
        draft.problems = [found for found in draft.problems if found.rule != "unread-var"]
    elif errors := [*unplayable_optional_turns(draft.scenario), *certain_checks(draft.scenario)]:
        draft.problems += errors
        draft.sound = False
    if draft.sound:
        draft.warnings = advise(draft.scenario, document)


def _belongs(finder: Finder, path: Path, folder: Path) -> bool:
    nearest, pack_file = finder.pack_of(path)
    return nearest == folder or pack_file is None


def _shown(path: Path, relative: bool) -> Path:
    return Path(os.path.relpath(path)) if relative else path


def _parse(path: Path) -> tuple[Source, list[Node], list[Diagnostic]]:
    source = Source(str(path), "")
    try:
        source = read_source(path)
        return source, *parse_documents(source)
    except LoadError as error:
        return source, [], list(error.diagnostics)


def _text_of(path: Path) -> str:
    try:
        return read_source(path).text
    except LoadError:
        return ""


def _id_of(document: Node, path: Path) -> str:
    return document.entries["id"].text if "id" in document.entries else default_id(path)


def _is_profile(document: Node) -> bool:
    keys = document.entries
    return "steps" not in keys and any(key in keys for key in ("protocol", "entries", "extends"))


def _check_ids(drafts: Iterable[Draft]) -> None:
    """A result is keyed by its pack's name and its id, so no two scenarios may share both."""
    firsts: dict[tuple[str, str], Draft] = {}
    for draft in drafts:
        scenario = draft.scenario
        first = firsts.setdefault((scenario.pack.name, scenario.id), draft)
        if first is draft:
            continue
        message = f"the id {quoted(scenario.id)} is already used at {first.id_span}"
        mend = "give each scenario its own `id`; without one, it is the file's name"
        if first.scenario.pack.folder != scenario.pack.folder:
            message += f", in another pack that is also named {quoted(scenario.pack.name)}"
            mend = "give one of the packs another `name` in its pack.yaml"
        draft.problems.append(Diagnostic(draft.id_span, "duplicate-id", message, mend))
        first.sound = draft.sound = False


def _in_order(problems: Iterable[Diagnostic]) -> tuple[Diagnostic, ...]:
    """Sorts the problems, and drops silenced and repeated ones. A fault in a shared fragment is reported only once."""
    unique: dict[tuple[Span, str, str], Diagnostic] = {}
    for problem in unsilenced(problems):
        mended = problem if problem.mend else replace(problem, mend=RULES[problem.rule].mend)
        unique.setdefault((problem.span, problem.rule, problem.message), mended)
    return tuple(unique[key] for key in sorted(unique))
