"""The history stays valid under any order of faults. The gateway's provider rules say what is valid."""

from dataclasses import dataclass
from typing import Any

from ..cases import Case, Property, Trait, blanks, setup_of, traits


@dataclass(frozen=True)
class _Setup:
    faults: tuple[dict[str, Any], ...] = ()
    """Turns. One with `reply` also holds all that a sound reply holds."""
    words: bool = False
    reasoning: bool = False
    calls: int = 1
    resume: bool = False

    def reply(self, number: int) -> dict[str, Any]:
        calls = [{"shell": f"echo step {number}{letter}"} for letter in "ab"[: self.calls]]
        return {
            **({"think": f"Step {number} is next."} if self.reasoning else {}),
            **({"say": "Let me look."} if self.words else {}),
            **({"calls": calls} if len(calls) > 1 else calls[0]),
        }


def _scenario(case: Case) -> dict[str, Any]:
    setup = setup_of(case, _Setup())
    turns = [setup.reply(1)]
    for number, fault in enumerate([*setup.faults, {"reply": True}], 2):
        turn = {**(setup.reply(number) if "reply" in fault else {}), **fault}
        turn.pop("reply", None)
        turns.append(turn | {"optional": True} if number > 2 else turn)  # After a fault, a harness may give up.
    steps: list[Any] = [{"stimulus": "Do the job."}, {"model": turns}]
    if setup.resume:
        steps += [{"stimulus": {"prompt": "Go on.", "resume": True}}, {"model": [{"say": "Going on."}]}]
    return {"timeout": "3m", "steps": [*steps, {"assert": "len(requests) > 0 and rejected == []"}]}


def _faults(kind: str, named: dict[str, dict[str, Any]]) -> list[Trait]:
    return [Trait(name, kind, {"faults": (turn,)}) for name, turn in named.items()]


_FAULTS = [
    *_faults(
        "broken stream",
        {
            "a reset": {"reply": True, "fault": "drop"},
            "a stream that ends early": {"reply": True, "fault": "truncate"},
            "a garbled event": {"reply": True, "fault": "garbage"},
            "an error inside the stream": {"reply": True, "error": {"status": 503, "midway": True}},
        },
    ),
    *_faults(
        "cut reply",
        {
            "arguments that stop part-way": {"reply": True, "fault": "cut-arguments"},
            "arguments cut at the output limit": {"reply": True, "fault": "cut-arguments", "finish": "length"},
            "the output limit after a call": {"reply": True, "finish": "length"},
            "a content filter after a call": {"reply": True, "finish": "filtered"},
        },
    ),
    *_faults("empty reply", {"an empty reply": {"fault": "empty"}}),
    *_faults("http error", {"a 500": {"error": 500}, "a 429": {"error": {"status": 429, "retry_after": 1}}}),
    *_faults("overflow", {"a full context window": {"error": "overflow"}}),
    *_faults("nearly full", {"a nearly full context window": {"reply": True, "usage": {"input": 990_000}}}),
    *_faults(
        "failed call",
        {
            "an unknown tool": {"tool": {"name": "frobnicate", "arguments": {"level": 3}}},
            "arguments that are a list": {"tool": {"name": "frobnicate", "arguments": "[3]"}},
            "a command that fails silently": {"shell": "false"},
        },
    ),
]

HISTORY = Property(
    "history",
    "The history stays valid",
    [
        _FAULTS,
        _FAULTS,
        [*_FAULTS, *blanks(8)],
        [Trait("reasoning", "reasoning", {"reasoning": True}), *blanks(2)],
        [*traits("shape of reply", {"words before a call": {"words": True}, "two calls": {"calls": 2}}), *blanks(2)],
        [*[Trait("a resume", "resume", {"resume": True})] * 2, *blanks(1)],
    ],
    _scenario,
)
