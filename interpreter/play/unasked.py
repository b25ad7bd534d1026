"""Tells when a `wait` for a question has become hopeless, so that it need not last until the timeout."""

from collections.abc import Sequence

from ...common.concurrency import now
from ...dsl.expressions import Expression, tree
from ...dsl.model import Use
from ..context.context import PlayContext
from ..model.scripted import ScriptedModel
from ..sessions import AT_REST, Session


def waits_for_a_question(until: Expression, uses: Sequence[Use], context: PlayContext) -> bool:
    """Whether nothing but a question for permission can change the expression's value."""
    nodes = list(tree.walk(until.tree))
    read = {node.name for node in nodes if isinstance(node, tree.Name)}
    called = {node.function.name for node in nodes if isinstance(node, tree.FunctionCall)}
    names, sessions = context.names, (run.name for run in context.evidence.runs)
    own = (names.vars, names.kept, names.call_names, sessions, *(use.vars for use in uses))
    channels = {"asking", "approvals"}.difference(*own)
    return bool(read) and read <= channels and called <= {"len"}


class Unasked:
    """Measures how long a session has been at rest without asking."""

    def __init__(self, session: Session, script: ScriptedModel) -> None:
        self._session, self._script, self._busy_at = session, script, now()

    async def seconds(self) -> float:
        state = await self._session.state()
        subagent_works = state == "idle" and self._script.awaits_subagent()
        if state not in AT_REST or subagent_works or await self._session.question():
            self._busy_at = now()
        return now() - self._busy_at
