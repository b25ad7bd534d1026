"""Operators on values. No operator converts a type: if the types do not fit, it raises Undecided."""

import operator as python
import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from ..common.text import quoted
from ..dsl.expressions import traps
from ..dsl.expressions.operators import Mismatch, arithmetic_result, check_comparison
from ..dsl.expressions.patterns import BadPattern, Pattern, compile_pattern
from ..dsl.expressions.types import Type, spoken
from ..records.evidence import Unreadable
from .budget import StepBudget, check_size
from .commands import NOT_STARTED
from .values import (
    Complaint,
    Digits,
    Doubt,
    Gapped,
    NotRun,
    Record,
    Told,
    Undecided,
    Value,
    as_list,
    as_number,
    as_text,
    as_whole,
    digits,
    kind_of,
    mismatch,
    refuse,
)

_HOLDS_NUL = (
    "the text holds a NUL, so it may be UTF-16 or binary, and cannot show that something is absent; "
    "search the file's `.hex`, or convert it with `sh`"
)
_SUMS: dict[str, Callable[[Any, Any], int | float]] = {
    "+": python.add,
    "-": python.sub,
    "*": python.mul,
    "/": lambda left, right: left / right,
    "%": python.mod,
}


@cache
def _result_kind(operator: str, left: str, right: str) -> str:
    """The type of the result. Refuses the same pairs of types as the checker does."""
    try:
        if operator in _SUMS:
            return arithmetic_result(operator, Type(left), Type(right)).kind
        check_comparison(operator, Type(left), Type(right))
    except Mismatch as error:
        raise Undecided(str(error)) from None
    return "boolean"


def compare(operator: str, left: Value, right: Value, budget: StepBudget) -> bool:
    left, right = _tested(left, operator, right), _tested(right, operator, left)
    if operator in ("==", "!="):
        _check_digits(left, right)
        _check_digits(right, left)
        return equal(left, right, budget) == (operator == "==")
    _result_kind(operator, kind_of(left), kind_of(right))
    if operator in ("in", "not in"):
        return _contains(right, left, budget) == (operator == "in")
    if operator in ("contains", "lacks"):
        return _contains(left, right, budget) == (operator == "contains")
    budget.scan(left)
    if operator == "matches":
        if not (found := _matches(left, pattern_of(right))):
            check_absence(left, "matches", as_text(right))
        return found
    if isinstance(left, str) and isinstance(right, str):
        refuse(traps.in_order(operator, (left, right)))
    return traps.ORDERS[operator](orderable(left), orderable(right))


def _tested(value: Value, operator: str, other: Value) -> Value:
    """Makes a NotRun exit code a plain number, if the check compares it with a code that means "did not run"."""
    if isinstance(value, NotRun) and value.lacked_input and operator == "==" and value == other == 2:
        return int(value)
    if not isinstance(value, NotRun) or value not in NOT_STARTED:
        return value
    codes = (125, *NOT_STARTED) if operator in traps.ORDERS else NOT_STARTED
    asked = other if isinstance(other, list) else [other]
    return int(value) if any(code in codes and not isinstance(code, NotRun) for code in asked) else value


def _check_digits(value: Value, other: Value) -> None:
    if isinstance(value, Digits) and isinstance(other, str) and not isinstance(other, Digits):
        refuse(traps.in_notation(value.notation, "==", other))


def _check_listed_digits(items: list[Value], part: Value) -> None:
    """Refuses an item that has the same digits in another spelling. Other text in the list is fine."""
    for each in items:
        for value, other in ((each, part), (part, each)):
            if isinstance(value, Digits) and isinstance(other, str) and _bare(other) == _bare(value):
                _check_digits(value, other)


def _bare(spelt: str) -> str:
    return re.sub(r"0[xo]|sha256|[\s:]", "", spelt.lower()).lstrip("0")


def check_absence(text: Value, operator: str, sought: str) -> None:
    """Call this when a search found nothing. Raises Undecided if that does not prove that the text is absent."""
    if isinstance(text, Digits):
        refuse(traps.in_notation(text.notation, operator, sought))
    if isinstance(text, Complaint):
        raise Doubt(f"the command did not run: {quoted(text.strip(), 200)}; correct it, or install its program")
    if isinstance(text, Told):
        narrow = text.replace("\0", "")
        if pattern_of(sought).search(narrow) if operator == "matches" else sought in narrow:
            raise Doubt("it is there with NULs between its characters, as in UTF-16; look for it with those")
    elif isinstance(text, str) and "\0" in text and "\0" not in sought:
        raise Doubt(_HOLDS_NUL)


def orderable(value: Value) -> str | int | float:
    return as_text(value) if kind_of(value) == "text" else as_number(value)


def equal(left: Value, right: Value, budget: StepBudget) -> bool:
    """Compares two values. Null differs from everything else. Any other two different types raise Undecided."""
    budget.spend(1)
    if left is None or right is None:
        return left is right
    if isinstance(left, Record) or kind_of(left) != kind_of(right):
        mend = "; use `number(x)` or `text(x)`" if {kind_of(left), kind_of(right)} == {"text", "number"} else ""
        raise Undecided(f"cannot compare {spoken(kind_of(left))} with {spoken(kind_of(right))}{mend}")
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and every(zip(left, right, strict=True), equal, budget)
    if isinstance(left, dict) and isinstance(right, dict):
        budget.scan(left)
        same_keys = len(left) == len(right) and (all(key in right for key in left))
        return same_keys and every(((left[key], right[key]) for key in left), equal, budget)
    for gapped, other in ((left, right), (right, left)):
        if isinstance(gapped, Gapped):
            if isinstance(other, str) and not (other.startswith(gapped.head) and other.endswith(gapped.tail)):
                return False
            raise gapped.undecided()
    budget.scan(left)
    if isinstance(left, str) and isinstance(right, str) and left and right and ("\0" in left) != ("\0" in right):
        if isinstance(left, Told) or isinstance(right, Told):
            return False
        raise Doubt(_HOLDS_NUL)
    return as_number(left) == as_number(right) if kind_of(left) == "number" else left == right


_Pairs = Iterable[tuple[Value, Value]]
_Test = Callable[[Value, Value, StepBudget], bool]


def every(pairs: _Pairs, test: _Test, budget: StepBudget) -> bool:
    return not _reaches(False, pairs, test, budget)


def some(pairs: _Pairs, test: _Test, budget: StepBudget) -> bool:
    return _reaches(True, pairs, test, budget)


def _reaches(outcome: bool, pairs: _Pairs, test: _Test, budget: StepBudget) -> bool:
    """Whether one pair has this outcome. A pair that is undecided only matters if none does."""
    doubt = None
    for left, right in pairs:
        budget.spend(1)
        try:
            if test(left, right, budget) == outcome:
                return True
        except Undecided as error:
            doubt = doubt or error
    if doubt:
        raise doubt
    return False


def _contains(whole: Value, part: Value, budget: StepBudget) -> bool:
    if isinstance(whole, list):
        if not (found := some(((item, part) for item in whole), equal, budget)):
            _check_listed_digits(whole, part)
        return found
    if isinstance(whole, dict):
        return as_text(part) in whole
    budget.scan(whole)
    if isinstance(whole, Gapped) and (as_text(part) in whole.head or as_text(part) in whole.tail):
        return True
    if not (found := as_text(part) in as_text(whole)):
        check_absence(whole, "contains", as_text(part))
    return found


def _matches(text: Value, pattern: Pattern) -> bool:
    if isinstance(text, Gapped):
        # Do not trust a match that touches the gap: `$`, `^` or `\b` may have matched only because the text was cut.
        found = pattern.search(text.head)
        if (found and found[1] < len(text.head)) or (text.tail and pattern.search(text.tail, skip=1)):
            return True
    return pattern.search(as_text(text)) is not None


def pattern_of(value: Value) -> Pattern:
    try:
        return compile_pattern(as_text(value))
    except BadPattern as error:
        raise Undecided(str(error)) from None


def calculate(operator: str, left: Value, right: Value, budget: StepBudget) -> Value:
    kind = _result_kind(operator, kind_of(left), kind_of(right))
    if kind == "list":
        check_size(budget.weigh(left) + budget.weigh(right))
        return as_list(left) + as_list(right)
    if kind == "text":
        text = _joined(left, right) if operator == "+" else _repeated(left, right)
        budget.scan(text)
        return text
    if operator in ("/", "%") and right == 0:
        raise Undecided("division by zero")
    return as_number(_SUMS[operator](as_number(left), as_number(right)))


def _joined(left: Value, right: Value) -> str:
    check_size(len(as_text(left)) + len(as_text(right)))
    return as_text(left) + as_text(right)


def _repeated(left: Value, right: Value) -> str:
    text, times = (as_text(left), as_whole(right)) if kind_of(left) == "text" else (as_text(right), as_whole(left))
    if times < 0:
        raise Undecided(f"text cannot be repeated {times} times")
    check_size(len(text) * times)
    return text and text * times


def member(subject: Value, name: str) -> Value:
    if isinstance(subject, Record):
        return subject.read(name)
    if not isinstance(subject, dict):
        mend = "; write `len(x)`" if name == "length" and isinstance(subject, str | list) else ""
        raise Unreadable(f"{spoken(kind_of(subject))} has no field {quoted(name)}{mend}")
    if name not in subject:
        raise Unreadable(f"the map has no key {quoted(name)}")
    return subject[name]


def item(subject: Value, index: Value) -> Value:
    if isinstance(subject, Record):
        raise mismatch("text, a list or a map", subject)
    if isinstance(subject, dict) or kind_of(index) == "text":
        return member(subject, as_text(index))
    position = as_whole(index)
    if isinstance(subject, Gapped):
        subject = _side(subject, position, position + 1 or None)
    if not isinstance(subject, str | list):
        raise Unreadable(f"{spoken(kind_of(subject))} has no items")
    if not -len(subject) <= position < len(subject):
        unit = "character" if isinstance(subject, str) else "item"
        raise Unreadable(f"the {kind_of(subject)} has {len(subject):,} {unit}{'' if len(subject) == 1 else 's'}")
    return subject[position]


def stretch(subject: Value, low: int | None, high: int | None, budget: StepBudget) -> Value:
    if isinstance(subject, Gapped):
        subject = _side(subject, low, high)
    if not isinstance(subject, str | list):
        raise mismatch("text or a list", subject)
    part = subject[low:high]
    budget.scan(part)
    if isinstance(subject, Told):
        return Told(part)
    return digits(as_text(part), traps.part_of(subject.notation)) if isinstance(subject, Digits) else part


def _side(text: Gapped, low: int | None, high: int | None) -> str:
    """The head or the tail, if the whole stretch lies in it."""
    if (low or 0) >= 0 and high is not None and 0 <= high <= len(text.head):
        return text.head
    if low is not None and -len(text.tail) <= low < 0 and (high is None or high < 0):
        return text.tail
    raise text.undecided()
