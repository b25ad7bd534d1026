"""A session through a driver."""

import json
from dataclasses import replace
from typing import assert_never

from ...common.data import Data
from ...common.text import quoted
from ...dsl.actions import Send
from ...records.evidence import Output
from ..context.wakeup import Stop
from .base import Session


class LinesSession(Session):
    """A driver that answers one JSON line with another."""

    _calls = 0
    _checked = 0
    _closing = False

    def notice(self) -> None:
        """Ends the play if the driver writes a stray line.

        It would be taken for an answer, and the checks would run while the harness is still working.
        """
        super().notice()
        answers = self.process.answers
        for index, line in enumerate(answers[self._checked :], self._checked):
            if index >= self._calls or not (_field(line, "answer") or _field(line, "error")):
                rule = 'it must write one {"answer": ...} or {"error": ...} for each call, and no other JSON'
                self._wakeup.fail(Stop("error", f"the driver wrote {quoted(json.dumps(line))} to stdout; {rule}"))
        self._checked = len(answers)

    @property
    def ready(self) -> bool:
        return not self._closing and len(self.process.answers) >= self._calls

    async def begin(self) -> None:
        for call in self.launch.opening:
            await self._call({"call": call})
            await self.rest()
            if self.exited or (self.ready and _field(self.process.answers[-1], "error")):
                self._closing = True
                await self.process.close_stdin()
                return

    async def await_turn(self, send: Send) -> None:
        if send.kind != "signal":
            await self.rest()

    async def _deliver(self, send: Send) -> None:
        self._require_running("the call")
        match send.kind:
            case "text":
                await self._call({"text": send.text})
            case "call":
                await self._call({"call": send.call})
            case "close":
                await self._call({"close": True})
            case "approve" | "interrupt" | "keys" | "paste" | "resize" | "signal":
                raise AssertionError(f"this session takes no `send` of {send.kind}")
            case _:
                assert_never(send.kind)

    async def _call(self, line: Data) -> None:
        self._calls += 1
        await self._write(json.dumps(line) + "\n")

    async def _leave(self) -> None:
        await self._call({"close": True})
        await super()._leave()

    async def refresh(self) -> None:
        answers = self.process.answers[:]
        await super().refresh()
        last = _field(answers[-1], "answer") if answers and len(answers) == self._calls else []
        self.run.answered, self.run.answer = bool(last), last[0] if last else None
        # Add the errors in the driver's answers to stderr, unless it has printed them there itself.
        stderr = self.run.stderr
        errors = [str(error) for answer in answers for error in _field(answer, "error")]
        self.run.failed_sends = len(errors)
        unseen = "".join(f"{error}\n" for error in errors if error not in stderr.head and error not in stderr.tail)
        self.run.stderr, self.run.output = _ending_in(stderr, unseen), _ending_in(self.run.output, unseen)


def _ending_in(output: Output, text: str) -> Output:
    return replace(output, tail=output.tail + text) if output.dropped else replace(output, head=output.head + text)


def _field(answer: Data, key: str) -> list[Data]:
    """The value under `key` as a list of one, or an empty list."""
    return [answer[key]] if isinstance(answer, dict) and key in answer else []
