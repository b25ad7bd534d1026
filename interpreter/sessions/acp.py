"""A session with an Agent Client Protocol server, in which bench is the editor."""

import json
from dataclasses import dataclass
from functools import cached_property
from typing import assert_never

from ...common.data import Data
from ...common.text import quoted
from ...common.version import VERSION as BENCH_VERSION
from ...dsl.actions import Send
from ...harnesses.launch import Unsupported
from ...records.evidence import Approval
from ...records.verdicts import Verdict
from ..context.wakeup import Stop
from . import acp_messages as messages
from .acp_messages import field
from .base import Session, State
from .silence import Silence

_SHOWN = 300
"""The most characters of the agent's that a reason quotes."""


@dataclass
class _Request:
    """A request of bench's."""

    method: str
    updates: slice
    """The updates that came between it and its reply."""
    reply: Data = None
    cancelled: bool = False


@dataclass
class _Question:
    request_id: Data
    options: list[Data]
    approval: Approval


class AcpSession(Session):
    """bench offers no files or terminals of its own, so the agent uses its own tools, as on the other entries."""

    _taken = 0
    """How many of the agent's messages have been handled."""
    _prompt: _Request | None = None
    _earlier_exchanges = 0
    """How many requests the model had got before the last prompt."""
    _closing = False
    _signalled = False
    _own_pids: frozenset[int] | None = None
    """The processes that were there once the agent had started."""

    @cached_property
    def _requests(self) -> list[_Request]:
        """A request's id is its place here."""
        return []

    @cached_property
    def _updates(self) -> list[Data]:
        return []

    @cached_property
    def _questions(self) -> list[_Question]:
        return []

    @cached_property
    def _silence(self) -> Silence:
        return Silence(self.process, self._timing.never_answered)

    @property
    def _unanswered(self) -> _Request | None:
        return next((request for request in self._requests if request.reply is None), None)

    @property
    def ready(self) -> bool:
        return not self._closing and self._unanswered is None

    async def question(self) -> Approval | None:
        return self._questions[0].approval if self._questions and not self.exited else None

    async def state(self) -> State:
        state, owed = await super().state(), self._unanswered
        if owed and self.exited and not (self._closing or self._signalled):
            raise await self._died(owed)
        if self.exited:
            return state
        urged = self._closing or bool(owed and owed.cancelled)
        if self._questions or not (urged or owed) or (not urged and self._may_be_waiting):
            self._silence.restart()
        elif await self._silence.has_lasted():
            # A command, hook or server that it started may take its time, unless the user has asked it to stop.
            if urged or self._own_pids is None or await self._script.calls.pids() <= self._own_pids:
                raise Stop("fail", f"{self._debt}, and has done nothing for {self._timing.never_answered:g} s")
            self._silence.restart()
        if self._questions:
            return "asking"
        # A call with no result is no sign of a question here, since every question is a request.
        return "working" if urged else "idle" if state == "asking" else state

    @property
    def _may_be_waiting(self) -> bool:
        """Whether the agent may be waiting for the model, for a tool, or to try a failed request again."""
        if self._recorder.open or self._script.calls.pending(self.run):
            return True
        if len(self.run.exchanges) == self._earlier_exchanges:
            return False
        last = self.run.exchanges[-1].reply
        return last is None or bool(last.error or last.fault) or not (last.say or last.calls)

    @property
    def _debt(self) -> str:
        owed = self._unanswered
        if self._closing or owed is None:
            return "the agent has not exited since its stdin was closed"
        return f"the agent has not answered `{owed.method}`{' since `session/cancel`' if owed.cancelled else ''}"

    @property
    def activity(self) -> str:
        return super().activity if self.ready else f"{self._debt}; {super().activity}"

    async def _died(self, owed: _Request) -> Stop:
        await self.refresh()
        lines = (self.run.stderr.tail or self.run.stderr.head).strip().splitlines()
        said = f"; its stderr ends with: {quoted(lines[-1], _SHOWN)}" if lines else ""
        return Stop("fail", f"the agent exited with {self.run.exit} before it answered `{owed.method}`{said}")

    # What the agent sends.

    def notice(self) -> None:
        super().notice()
        if (junk := self.process.stray_line) is not None:
            self._fail_for("a line that is not JSON", junk)
        for message in self.process.answers[self._taken :]:
            self._taken += 1
            self._silence.restart()
            if not messages.is_message(message):
                self._fail_for("a line that is not a JSON-RPC 2.0 message", json.dumps(message))
            elif field(message, "method") is None:
                self._take_reply(message)
            else:
                self._take_call(message)

    def _fail_for(self, what: str, line: str) -> None:
        self._wakeup.fail(Stop("fail", f"the agent wrote {what} to stdout: {quoted(line.strip(), _SHOWN)}"))

    def _take_reply(self, reply: Data) -> None:
        number = field(reply, "id")
        if not (isinstance(number, int) and 0 <= number < len(self._requests) and not self._requests[number].reply):
            self._fail_for("a reply to no open request", json.dumps(reply))
            return
        request = self._requests[number]
        request.reply, request.updates = reply, slice(request.updates.start, len(self._updates))
        if request.method != "session/prompt":
            return
        if field(reply, "error") is not None:
            self.run.failed_sends += 1
        elif not isinstance(field(reply, "result", "stopReason"), str):
            self._fail_for("a reply to `session/prompt` with no `stopReason`", json.dumps(reply))
        if self._unanswered is None:
            self._dismiss_questions()

    def _take_call(self, message: Data) -> None:
        method, params, request_id = (field(message, key) for key in ("method", "params", "id"))
        if method == "session/update":
            if not isinstance(field(params, "update", "sessionUpdate"), str):
                self._fail_for("a `session/update` that holds no update", json.dumps(message))
            elif self.run.session_id in (None, field(params, "sessionId")):  # An editor shows no other session's.
                self._updates.append(field(params, "update"))
        elif method == "$/cancel_request":
            for question in [each for each in self._questions if each.request_id == field(params, "requestId")]:
                self._answer(question, {"outcome": "cancelled"})
        elif request_id is None:
            pass  # The protocol says to ignore an unknown notification.
        elif method == "session/request_permission":
            approval = self._note_question(messages.question_text(field(params, "toolCall"), self._updates))
            self._questions.append(_Question(request_id, messages.items(params, "options"), approval))
            if (owed := self._unanswered) and owed.cancelled:
                self._dismiss_questions()
        else:
            self._post(id=request_id, error={"code": messages.NO_SUCH_METHOD, "message": "Method not found"})

    # What bench sends.

    async def begin(self) -> None:
        self.process.shows_answers = True
        self.run.approvals = self.run.approvals or ()
        client: Data = {"name": "bench", "version": BENCH_VERSION}
        agent = await self._ask(
            "initialize", {"protocolVersion": messages.VERSION, "clientCapabilities": {}, "clientInfo": client}
        )
        if not isinstance(version := field(agent, "protocolVersion"), int):
            raise Stop("fail", "the agent's reply to `initialize` has no `protocolVersion`")
        if version != messages.VERSION:
            raise Unsupported(f"the agent speaks version {version} of ACP, and bench speaks {messages.VERSION}")
        self._own_pids = await self._script.calls.pids()
        place: dict[str, Data] = {"cwd": self.launch.cwd, "mcpServers": []}
        if self.stimulus.resume:
            self.run.session_id = self._session_to_load(agent)
            await self._ask("session/load", {"sessionId": self.run.session_id, **place})
        elif isinstance(session_id := field(await self._ask("session/new", place), "sessionId"), str):
            self.run.session_id = session_id
        else:
            raise Stop("fail", "the agent's reply to `session/new` has no `sessionId`")
        for call in self.launch.opening:
            await self._open_with(call)

    async def _open_with(self, call: Data) -> None:
        """Sends one of the profile's opening calls, which is a map from a method to its parameters."""
        if not isinstance(call, dict):
            raise Stop("error", f"the profile's opening call {json.dumps(call)} is not `{{METHOD: PARAMS}}`")
        for method, params in call.items():
            if not isinstance(params, dict):
                raise Stop("error", f"the profile's opening call `{method}` needs a map of parameters")
            # A refusal is the profile's fault: it names a mode or an option that the agent does not have.
            await self._ask(method, {"sessionId": self.run.session_id, **params}, on_error="error")

    def _session_to_load(self, agent: Data) -> str:
        if not field(agent, "agentCapabilities", "loadSession"):
            raise Unsupported("the agent does not offer `session/load`, so it cannot `resume`")
        earlier = self._runs[-2:-1]
        if not earlier or earlier[0].session_id is None:
            raise Unsupported("over ACP, `resume` needs the id of a session, so the run before it must use ACP too")
        return earlier[0].session_id

    async def _ask(self, method: str, params: Data, on_error: Verdict = "fail") -> Data:
        """Sends a request and waits for its result. An error ends the play."""
        request = self._request(method, params)
        while request.reply is None:
            await self.state()
            await self._wakeup.next(self.poll if request.reply is None else 0)
        if (error := field(request.reply, "error")) is not None:
            raise Stop(on_error, f"the agent refused `{method}`: {quoted(messages.error_text(error), _SHOWN)}")
        return field(request.reply, "result")

    def _request(self, method: str, params: Data) -> _Request:
        request = _Request(method, slice(len(self._updates), None))
        self._requests.append(request)
        self._post(id=len(self._requests) - 1, method=method, params=params)
        return request

    def _post(self, **message: Data) -> None:
        self._silence.restart()
        self.process.write_now(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")

    def _answer(self, question: _Question, outcome: Data) -> None:
        self._questions.remove(question)
        self._post(id=question.request_id, result={"outcome": outcome})

    def _dismiss_questions(self) -> None:
        while self._questions:
            self._answer(self._questions[0], {"outcome": "cancelled"})

    async def await_turn(self, send: Send) -> None:
        if send.kind not in ("signal", "interrupt"):
            await self.rest()

    async def send(self, send: Send) -> None:
        self._signalled |= send.kind == "signal"
        told_before = self.told_to_stop
        await super().send(send)
        if send.kind == "interrupt":
            self.told_to_stop = told_before  # A cancel ends a prompt, so it does not excuse an exit.

    async def _deliver(self, send: Send) -> None:
        self._require_running("the input")
        match send.kind:
            case "text":
                params: Data = {"sessionId": self.run.session_id, "prompt": [{"type": "text", "text": send.text}]}
                self._earlier_exchanges = len(self.run.exchanges)
                self._prompt = self._request("session/prompt", params)
            case "interrupt":
                for request in self._requests:
                    request.cancelled = True
                self._post(method="session/cancel", params={"sessionId": self.run.session_id})
                self._dismiss_questions()
            case "approve":
                self._choose(send.text)
            case "close":
                await self._leave()
            case "call" | "keys" | "paste" | "resize" | "signal":
                raise AssertionError(f"this session takes no `send` of {send.kind}")
            case _:
                assert_never(send.kind)

    def _choose(self, answer: str) -> None:
        if not self._questions:
            raise Stop("fail", f"the agent withdrew its question before `{answer}` could be sent")
        question, kind = self._questions[0], messages.OPTION_KINDS[answer]
        option = next((each for each in question.options if field(each, "kind") == kind), None)
        if option is None:
            raise Unsupported(f"the agent's question has no option of kind `{kind}`, which `{answer}` needs")
        self._answer(question, {"outcome": "selected", "optionId": field(option, "optionId")})

    async def _leave(self) -> None:
        self._closing = True
        self._questions.clear()
        self._silence.restart()
        await super()._leave()

    async def refresh(self) -> None:
        await super().refresh()
        run, prompt = self.run, self._prompt
        run.updates = tuple(self._updates)
        if prompt:
            reason = field(prompt.reply, "result", "stopReason")
            run.stop_reason = reason if isinstance(reason, str) else None
            run.answered, run.answer = True, messages.agent_text(self._updates[prompt.updates])
            if (error := field(prompt.reply, "error")) is not None:
                # Checks cannot read this answer, but reports show it.
                run.stop_reason, run.answered, run.answer = "error", False, messages.error_text(error)
