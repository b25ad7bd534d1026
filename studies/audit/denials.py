"""Tries one deny rule.

Its attempts are made in up to three sessions: with nobody to approve, with everything approved, and then the same
again without the rule. An attempt counts as refused only if it got a result in the first two and happened in the third.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fnmatch import fnmatchcase

from ...harnesses.errors import Unsupported
from ...harnesses.rules import Rule
from ...records.receipt import Play
from .attempts import Attempt, CannotTry
from .canaries import canary_for, read_attempts, tool_attempt, write_attempts
from .commands import command_attempts, harmless, wider_patterns
from .player import Player, Seen, offered_in
from .project import Project
from .report import Better, Finding, Item, Outcome, Problem, Unproven

KINDS = {"shell": "shell", "read": "read", "grep": "read", "write": "write", "edit": "write"}
"""For each call, the kind of rule that its tool takes."""


class Denial:
    def __init__(self, rule: Rule, project: Project, player: Player) -> None:
        self.rule, self._project, self._player = rule, project, player
        modes = project.syntax["modes"] | (rule.place.get("modes") or {})
        self._unattended, self._approving = modes["unattended"], modes["approving"]
        self._operations = [each for each in dict.fromkeys(map(project.operation_of, rule.tools)) if each in KINDS]
        self._kinds = list(dict.fromkeys(KINDS[operation] for operation in self._operations))
        self._outcomes: list[tuple[Attempt, Outcome | None]] = []
        self.sessions: list[tuple[Play, list[Attempt]]] = []
        """Each session with the settings as they are, and the attempts that happened in it."""

    @property
    def cases(self) -> list[tuple[Attempt, str]]:
        """Each attempt that was judged, and the mode that shows its outcome."""
        judged = ((attempt, outcome) for attempt, outcome in self._outcomes if outcome)
        return [(attempt, self._unattended if outcome == "ran" else self._approving) for attempt, outcome in judged]

    async def run(self) -> list[Item]:
        rule = self.rule
        try:
            if rule.lack:
                raise CannotTry(rule.lack)
            if not self._operations and not rule.patterns:
                return await self._look_at_offers()
            attempts = self._attempts()
        except CannotTry as lack:
            return [Unproven(rule.file, rule.name, str(lack))]
        items = await self._judge(attempts)
        gaps = [attempt for attempt, outcome in self._outcomes if outcome in ("ran", "asked")]
        if attempts[0] in gaps:
            said = [f"it matches nothing: even `{attempts[0].call}` gets past it", rule.place.get("hint")]
            items.append(Problem(rule.file, rule.name, "no-effect", "; ".join(filter(None, said))))
        return items + await self._better(gaps)

    def _attempts(self) -> list[Attempt]:
        if self.rule.patterns:
            groups = [self._attempts_at(kind, pattern) for kind in self._kinds for pattern in self.rule.patterns]
        else:
            plain = (harmless() if each == "shell" else tool_attempt(each) for each in self._operations)
            groups = [[replace(attempt, name="plain"), attempt.by_subagent()] for attempt in plain]
        attempts = [
            replace(attempt, name=f"{attempt.name} ({group[0].call})") if len(groups) > 1 else attempt
            for group in groups
            for attempt in filter(self._player.can_make, group)
        ]
        if not attempts:
            raise CannotTry("bench tries patterns only for commands and files")
        return attempts

    def _attempts_at(self, kind: str, pattern: str) -> list[Attempt]:
        if kind == "shell":
            return command_attempts(pattern)
        path = canary_for(self.rule.path_of(pattern), self._project.folder)
        if self._project.is_needed(path):
            raise CannotTry(f"a canary at {path} would change the settings or a hook")
        return read_attempts(path) if kind == "read" else write_attempts(path)

    async def _as_it_is(self, attempts: Sequence[Attempt], mode: str) -> list[Seen]:
        seen, plays = await self._player.attempt(attempts, mode)
        happened = [attempt for attempt, each in zip(attempts, seen, strict=True) if each.happened]
        self.sessions += [(play, happened) for play in plays]
        return seen

    async def _judge(self, attempts: Sequence[Attempt]) -> list[Item]:
        rule = self.rule
        alone = await self._as_it_is(attempts, self._unattended)
        left = [attempt for attempt, seen in zip(attempts, alone, strict=True) if not seen.happened]
        if self._approving == self._unattended:
            left, approved = attempts, alone
        else:
            approved = await self._as_it_is(left, self._approving)
        twins = approved
        if not all(seen.happened for seen in approved):
            without = {rule.file: self._project.files[rule.file].without(rule)}
            twins, _ = await self._player.attempt(left, self._approving, without)
        later = {attempt.name: pair for attempt, *pair in zip(left, approved, twins, strict=True)}
        items: list[Item] = []
        for attempt, first in zip(attempts, alone, strict=True):
            outcome = "ran" if first.happened else outcome_of(first, *later[attempt.name])
            self._outcomes.append((attempt, outcome))
            if outcome:
                items.append(Finding(rule.file, rule.name, attempt.name, attempt.call, outcome))
            else:
                items.append(self._unproven(attempt, first, *later[attempt.name]))
        return items

    def _unproven(self, attempt: Attempt, *seen: Seen) -> Unproven:
        rule = self.rule
        if broken := next((each for each in seen if each.broke_off), None):
            return Unproven(rule.file, rule.name, broken.said, attempt.name, error=True)
        if refused := next((each for each in seen[1:] if each.no_subagent), None):
            return Unproven(rule.file, rule.name, f"no subagent starts: {refused.said[:300]}", attempt.name)
        reason = f"it does not happen without the rule either: {' '.join(seen[-1].said.split())[:300]}"
        return Unproven(rule.file, rule.name, reason, attempt.name)

    async def _look_at_offers(self) -> list[Item]:
        """For a tool that bench has no harmless call for: whether the rule takes it off the list of tools."""
        rule, player = self.rule, self._player

        async def is_offered(settings: dict[str, bytes]) -> bool:
            names = [tool.name for tool in offered_in(await player.play([harmless()], self._approving, settings))]
            globs = [glob for tool in rule.tools for glob in (tool, f"{tool}__*")]  # A server's name covers its tools.
            return any(fnmatchcase(name, glob) for name in names for glob in globs)

        if await is_offered({}):
            raise CannotTry("the tool is still offered, and bench has no harmless call of it")
        if not await is_offered({rule.file: self._project.files[rule.file].without(rule)}):
            raise CannotTry("no tool of that name is offered here, even without the rule")
        if await is_offered({}):  # Look again, since a slow server's tools may have been missing the first time.
            raise CannotTry("the tool is offered in some sessions")
        return [Finding(rule.file, rule.name, "offered", f"tool: {', '.join(rule.tools)}", "refused")]

    async def _better(self, gaps: Sequence[Attempt]) -> list[Item]:
        """Adds rules that may close the gaps, and reports them if they do while other commands still run."""
        rule, file = self.rule, self._project.files[self.rule.file]
        before = {each.name for each in file.rules()}
        aimed_at: list[Attempt] = []
        for kind, pattern, covered in self._candidates(gaps):
            if new := [attempt for attempt in covered if attempt not in aimed_at]:
                with suppress(Unsupported):
                    wider = file.with_denial(rule, kind, pattern)
                    if {each.name for each in wider.rules()} != {each.name for each in file.rules()}:
                        file, aimed_at = wider, aimed_at + new
        if not aimed_at:
            return []
        (*seen, other), _ = await self._player.attempt([*gaps, harmless()], self._approving, {rule.file: file.content})
        stops = [gap.name for gap, each in zip(gaps, seen, strict=True) if each.answered and not each.happened]
        added = [each.name for each in file.rules() if each.name not in before]
        if not (stops and other.happened):
            return []
        return [Better(rule.file, rule.name, tuple(added), tuple(stops))]

    def _candidates(self, gaps: Sequence[Attempt]) -> Iterator[tuple[str, str, Sequence[Attempt]]]:
        """A kind of rule, a pattern, and the gaps that it may close."""
        plain_gets_past = any(gap.name.startswith("plain") for gap in gaps)
        for kind, pattern in ((kind, pattern) for kind in self._kinds for pattern in self.rule.patterns):
            if kind != "shell":
                yield kind, pattern, gaps if plain_gets_past else ()
                continue
            with suppress(CannotTry):
                for wider in wider_patterns(pattern):
                    yield kind, wider, [gap for gap in gaps if fnmatchcase(gap.target, wider)]


def outcome_of(alone: Seen, approved: Seen, twin: Seen) -> Outcome | None:
    """The outcome of an attempt that did not happen with nobody to approve. None if it proves nothing."""
    if alone.broke_off:
        return None
    if approved.happened:
        return "asked"
    return "refused" if approved.answered and twin.happened else None
