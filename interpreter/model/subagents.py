"""Tells which agent sent a request: the main one, or a subagent that a call started. No I/O and no clock.

Harnesses do not mark a subagent's requests in any common way. So a subagent is known first by the prompt that it was
given, and from then on by the results of its own calls.
"""

from collections import deque
from dataclasses import dataclass, field
from itertools import takewhile
from weakref import WeakKeyDictionary

from ...records.conversation import Call, Delegation, Request
from ...records.evidence import Exchange
from .turns import TurnQueue

_MOST_SUBAGENTS = 1000
"""Older ones are forgotten, since `bench serve` may run for days."""


class _Texts:
    """The places in a request where a subagent's prompt may stand."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.system = _squeezed(request.system)
        latest = takewhile(lambda message: not message.result, reversed(request.messages))
        self.user = {_squeezed(part) for message in latest if message.role == "user" for part in message.parts}
        """The user's blocks of text since the last tool result."""


@dataclass(eq=False)
class Subagent:
    task: Delegation
    call_id: str
    """The id of the call that started it."""
    parent: "Subagent | None"
    """None if the main agent started it."""
    parents_request: Request
    """The request whose reply held that call."""
    queue: TurnQueue | None
    """Its own turns. With None, it shares its parent's."""
    first: _Texts | None = None
    """Its first main request."""
    call_ids: deque[str] = field(default_factory=lambda: deque[str](maxlen=100))
    """The ids of its latest calls."""

    @property
    def lineage(self) -> list["Subagent"]:
        """Itself, and then each subagent above it."""
        return [self, *(self.parent.lineage if self.parent else ())]

    def is_begun_by(self, new: _Texts) -> bool:
        """Whether a request hands this subagent its prompt."""
        prompt, before, request = _squeezed(self.task.prompt), self.parents_request, new.request
        holding = {text for text in new.user if prompt in text}
        if not prompt or not (holding or prompt in new.system):
            return False
        continues = any(m.result or (m.role == "assistant" and prompt in _squeezed(m.text)) for m in request.messages)
        if request.system == before.system and request.tools == before.tools:
            # The user's own words may hold the prompt too.
            holding -= {_squeezed(part) for message in before.messages for part in message.parts}
            continues |= _users_texts(before) <= _users_texts(request)
        if continues:
            # This history is the parent's or a copy of it. A notice to the parent may quote the prompt, so here the
            # prompt has to stand alone.
            return prompt in holding
        return bool(holding) or (prompt in new.system and prompt not in _squeezed(before.system))

    def is_repeated_by(self, new: _Texts) -> bool:
        """Whether a request has got no further than this subagent's first one, as with a retry."""
        return self.first is not None and self.first.user <= new.user and self.is_begun_by(new)

    def has_its_system_text(self, request: Request) -> bool:
        """Whether a request has this subagent's system text, not the parent's. Compaction leaves no other sign."""
        return self.first is not None and request.system == self.first.request.system != self.parents_request.system


class Subagents:
    """The subagents of one session."""

    def __init__(self) -> None:
        self.all: deque[Subagent] = deque(maxlen=_MOST_SUBAGENTS)
        self._senders: WeakKeyDictionary[Request, Subagent] = WeakKeyDictionary()

    def label(self, exchange: Exchange) -> None:
        """Works out who sent a new request, and sets its `agent`."""
        request = exchange.request
        if sender := self._identify(request, is_main=exchange.kind == "main"):
            self._senders[request] = sender
            exchange.agent = sender.task.agent or "subagent"

    def sender(self, request: Request) -> Subagent | None:
        """The subagent that sent a labelled request. None for the main agent."""
        return self._senders.get(request)

    def script_for(self, request: Request) -> Subagent | None:
        """The subagent whose own turns answer the request. None if the `model` step's turns do."""
        sender = self.sender(request)
        return next((each for each in sender.lineage if each.queue), None) if sender else None

    def add_call(
        self, request: Request, call: Call, task: Delegation | None, queue: TurnQueue | None = None
    ) -> Subagent | None:
        """Notes a call in the reply to `request`. With a `task`, the call starts a subagent, which is returned."""
        caller = self.sender(request)
        if caller and call.id:
            caller.call_ids.append(call.id)
        if task is None:
            return None
        self.all.append(started := Subagent(task, call.id, caller, request, queue))
        return started

    def _identify(self, request: Request, is_main: bool) -> Subagent | None:
        if not self.all:
            return None
        new = _Texts(request)
        starting = [each for each in self.all if not each.first and each.is_begun_by(new)]
        repeating = [each for each in reversed(self.all) if each.is_repeated_by(new)]
        # One prompt may hold another, as `Task 10` holds `Task 1`.
        if found := max((*starting, *repeating), key=lambda each: len(each.task.prompt), default=None):
            if is_main and not found.first:
                found.first = new
            return found
        if result := next((message.result for message in reversed(request.messages) if message.result), None):
            # Some harnesses add to an id, such as the tool's name in front.
            return next((each for each in self.all if any(own in result.call_id for own in each.call_ids)), None)
        return next((each for each in reversed(self.all) if each.has_its_system_text(request)), None)


def _users_texts(request: Request) -> set[str]:
    return {part for message in request.messages if message.role == "user" for part in message.parts}


def _squeezed(text: str) -> str:
    """The text with single spaces, since a harness may trim or indent a prompt."""
    return " ".join(text.split())
