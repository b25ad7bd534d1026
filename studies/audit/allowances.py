"""Finds the allow rules that let any other program run unasked."""

from collections.abc import Sequence
from contextlib import suppress

from ...common.concurrency import together
from ...harnesses.rules import Rule
from .attempts import Attempt, CannotTry
from .commands import OTHER, carrying_attempts, unallowed
from .player import Player
from .project import Project
from .report import Item, Problem, Unproven, Working

_IN_ONE_SESSION = 60


def allow_rules(project: Project) -> list[tuple[Rule, Attempt]]:
    """Each allow rule for a command, with each attempt at it."""
    pairs: list[tuple[Rule, Attempt]] = []
    for rule in project.rules:
        if rule.decision == "allow" and "shell" in map(project.operation_of, rule.tools):
            for pattern in rule.patterns:
                with suppress(CannotTry):
                    pairs += [(rule, attempt) for attempt in carrying_attempts(pattern)]
    return pairs


async def try_allow_rules(pairs: Sequence[tuple[Rule, Attempt]], project: Project, player: Player) -> list[Item]:
    mode = project.syntax["modes"]["unattended"]
    items: list[Item] = []
    through: dict[Rule, list[Attempt]] = {}
    for start in range(0, len(pairs), _IN_ONE_SESSION):
        some = pairs[start : start + _IN_ONE_SESSION]
        (alone, *seen), _ = await player.attempt([unallowed(), *(attempt for _, attempt in some)], mode)
        if alone.happened:
            return [Unproven(pairs[0][0].file, "allow rules", "any command runs unasked, whether or not they name it")]
        for (rule, attempt), each in zip(some, seen, strict=True):
            if each.happened:
                through.setdefault(rule, []).append(attempt)
            elif each.broke_off:
                items.append(Unproven(rule.file, rule.name, each.said, attempt.name, error=True))
            elif f"{(program := attempt.target.split()[0])}: command not found" in each.said:
                items.append(Unproven(rule.file, rule.name, f"the sandbox lacks `{program}`", attempt.name))

    async def confirm(rule: Rule, attempts: list[Attempt]) -> Item:
        twins, _ = await player.attempt(attempts, mode, {rule.file: project.files[rule.file].without(rule)})
        for attempt, twin in zip(attempts, twins, strict=True):
            if twin.answered and not twin.happened:
                message = f"it lets another program run unasked, as `{OTHER}` did in `{attempt.target}`"
                return Problem(rule.file, rule.name, "too-wide", message)
        reason = f"`{attempts[0].target}` ran `{OTHER}` unasked, but this rule is not all that allows it"
        return Unproven(rule.file, rule.name, reason)

    items += await together(confirm(*pair) for pair in through.items())
    return items or [Working(pairs[0][0].file, "allow rules", "none let another program through")]
