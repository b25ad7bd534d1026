"""Implements the functions that `dsl.expressions.builtins` declares. `all`, `any` and `has` are in the evaluator."""

import json
import re
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from ..common.text import quoted
from ..dsl.expressions import traps
from ..dsl.expressions.types import spoken
from ..records.evidence import Unreadable
from . import formats
from .budget import StepBudget, check_size
from .channels import Sources
from .operators import check_absence, equal, every, orderable, pattern_of, some
from .values import (
    Digits,
    Gapped,
    Told,
    Undecided,
    Value,
    as_list,
    as_map,
    as_number,
    as_text,
    as_whole,
    kind_of,
    mismatch,
    never_absent,
    refuse,
    to_data,
)

_STEPS_PER_COMMAND = 10_000
_STEPS_PER_FILE = 10
_MOST_PLACES = 400
_NUMBER = re.compile(r"[+-]?(?:[0-9]++(\.[0-9]*+)?|(\.[0-9]++))([eE][+-]?[0-9]++)?")


@dataclass(frozen=True, slots=True)
class Means:
    """What a function works with, besides its arguments."""

    sources: Sources
    budget: StepBudget


def _len(_: Means, value: Value) -> Value:
    if kind_of(value) not in ("text", "list", "map"):
        raise mismatch("text, a list or a map", value)
    return len(value if isinstance(value, list | dict) else as_text(value))


def _sum(_: Means, items: Value) -> Value:
    numbers = [as_number(item) for item in as_list(items)]
    if all(isinstance(number, int) for number in numbers):
        return as_number(sum(numbers))
    total = sum(map(_as_written, numbers))
    as_number(int(total))
    return float(total)


def _as_written(number: Value) -> Fraction:
    """The decimal that a number prints as, so that 0.1 and 0.2 make 0.3."""
    return Fraction(repr(as_number(number)))


def _ordered(function: str, items: Iterable[Value]) -> list[Any]:
    values = [orderable(item) for item in items]
    if len({isinstance(value, str) for value in values}) > 1:
        raise Undecided("numbers and text cannot be ordered together")
    refuse(traps.in_order(function, [value for value in values if isinstance(value, str)]))
    return values


def _candidates(function: str, values: tuple[Value, ...]) -> list[Any]:
    found = _ordered(function, as_list(values[0]) if len(values) == 1 else values)
    if not found:
        raise Unreadable("the list is empty")
    return found


def _min(_: Means, *values: Value) -> Value:
    return min(_candidates("min", values))


def _max(_: Means, *values: Value) -> Value:
    return max(_candidates("max", values))


def _sorted(_: Means, items: Value) -> Value:
    return sorted(_ordered("sorted", as_list(items)))


def _abs(_: Means, number: Value) -> Value:
    return abs(as_number(number))


def _round(_: Means, number: Value, places: Value = 0) -> Value:
    digits = max(-_MOST_PLACES, min(as_whole(places), _MOST_PLACES))
    return as_number(round(as_number(number), digits) if digits > 0 else round(round(_as_written(number), digits)))


def _range(means: Means, *bounds: Value) -> Value:
    numbers = [as_whole(bound) for bound in bounds]
    if numbers[2:] == [0]:
        raise Undecided("the step cannot be 0")
    span = range(*numbers)
    means.budget.spend(max(0, (span.stop - span.start) // span.step))
    return [*span]


def _unique(means: Means, items: Value) -> Value:
    means.budget.weigh(items)
    firsts: dict[Hashable, Value] = {}
    for item in as_list(items):
        firsts.setdefault(_identity(item), item)
    return list(firsts.values())


def _identity(value: Value) -> Hashable:
    if isinstance(value, list):
        return "list", tuple(map(_identity, value))
    if isinstance(value, dict):
        return "map", frozenset((key, _identity(item)) for key, item in value.items())
    plain: Any = to_data(value)
    return kind_of(value), plain


def _keys(_: Means, entries: Value) -> Value:
    return [*as_map(entries)]


def _values(_: Means, entries: Value) -> Value:
    return list(as_map(entries).values())


def _lower(_: Means, text: Value) -> Value:
    if isinstance(text, Gapped):
        return Gapped(text.head.lower(), text.dropped, text.tail.lower())
    if isinstance(text, Told):
        return Told(text.lower())
    return text if isinstance(text, Digits) else as_text(text).lower()


def _trim(_: Means, text: Value) -> Value:
    return Told(text.strip()) if isinstance(text, Told) else as_text(text).strip()


def _number(_: Means, text: Value) -> Value:
    if kind_of(text) == "number":
        return as_number(text)
    written = as_text(text).strip()
    found = _NUMBER.fullmatch(written)
    if not found:
        raise Unreadable(f"{quoted(written)} is not a number" if written else "empty text is not a number")
    rough = as_number(float(written))
    return rough if any(found.groups()) or len(written) > _MOST_PLACES else int(written)


def _text(means: Means, value: Value) -> Value:
    if kind_of(value) == "text":
        return value
    check_size(means.budget.weigh(value))
    try:
        return json.dumps(to_data(value), ensure_ascii=False, allow_nan=False)
    except ValueError:
        raise Undecided("a number is too large, infinite or NaN") from None


def _json(means: Means, text: Value) -> Value:
    means.budget.spend(as_text(text).count(","))
    return formats.read_json(as_text(text))


def _count(_: Means, text: Value, part: Value) -> Value:
    if not as_text(part):
        raise Undecided("empty text cannot be counted")
    if not (count := as_text(text).count(as_text(part))):
        check_absence(text, "contains", as_text(part))
    return count


def _join(means: Means, items: Value, separator: Value) -> Value:
    texts = [as_text(item) for item in as_list(items)]
    check_size(sum(map(len, texts)) + len(as_text(separator)) * (len(texts) - 1))
    means.budget.scan(joined := as_text(separator).join(texts))
    return joined


def _gathered(pieces: Iterable[Value], budget: StepBudget) -> list[Value]:
    size = 0
    gathered: list[Value] = []
    for piece in pieces:
        budget.spend(1)
        check_size(size := size + budget.weigh(piece))
        gathered.append(piece)
    return gathered


def _split(means: Means, text: Value, pattern: Value) -> Value:
    return _gathered(pattern_of(pattern).split(as_text(text)), means.budget)


def _findall(means: Means, text: Value, pattern: Value) -> Value:
    matches = pattern_of(pattern).findall(as_text(text))
    if not (found := _gathered((groups[0] if len(groups) == 1 else [*groups] for groups in matches), means.budget)):
        check_absence(text, "matches", as_text(pattern))
    return found


def _replace(means: Means, text: Value, pattern: Value, new: Value) -> Value:
    return _join(means, _split(means, text, pattern), new)


def _approx(_: Means, value: Value, target: Value, tolerance: Value) -> Value:
    if as_number(tolerance) < 0:
        raise Undecided("the tolerance cannot be negative")
    return abs(_as_written(value) - _as_written(target)) <= _as_written(tolerance)


def _subset(means: Means, part: Value, whole: Value) -> Value:
    if isinstance(part, list) and isinstance(whole, list):
        return every(((item, whole) for item in part), _fits_one, means.budget)
    if isinstance(part, dict) and isinstance(whole, dict):
        return _fits(part, whole, means.budget)
    raise Undecided(f"expected two maps or two lists, but found {spoken(kind_of(part))} and {spoken(kind_of(whole))}")


def _fits_one(part: Value, items: Value, budget: StepBudget) -> bool:
    return some(((part, item) for item in as_list(items)), _fits, budget)


def _fits(part: Value, whole: Value, budget: StepBudget) -> bool:
    """Whether `part` is a subset of `whole`, whose maps may have more keys.

    Its inner lists may not have more items, or `{"errors": []}` would fit any list of errors.
    """
    if isinstance(part, dict) and isinstance(whole, dict):
        budget.scan(part)
        return all(key in whole for key in part) and every(((part[key], whole[key]) for key in part), _fits, budget)
    if isinstance(part, list) and isinstance(whole, list):
        return len(part) == len(whole) and every(zip(part, whole, strict=True), _fits, budget)
    return equal(part, whole, budget)


def _file(means: Means, path: Value) -> Value:
    means.budget.spend(_STEPS_PER_FILE)
    files, written = means.sources.files, as_text(path)
    if (trap := traps.in_path(written)) and not (files.ever_held(written) or _is_scripted(means, written)):
        refuse(trap)
    return files.at(written)


def _is_scripted(means: Means, path: str) -> bool:
    """Whether a scripted call gave a tool this very path, which the harness may then have refused to write."""
    calls = (each.call for run in means.sources.evidence.runs for each in run.calls)
    given = (value for call in calls if isinstance(call.arguments, dict) for value in call.arguments.values())
    return any(isinstance(value, str) and f"/{value}".endswith(f"/{path}") for value in given)


def _files(means: Means, glob: Value) -> Value:
    means.budget.spend(_STEPS_PER_COMMAND)
    if not as_text(glob):
        raise Undecided("an empty glob matches nothing")
    with never_absent():
        paths = sorted(means.sources.sandbox_view.glob(as_text(glob)))
    if not paths:
        refuse(traps.in_glob(as_text(glob)))
    means.budget.spend(_STEPS_PER_FILE * len(paths))
    return [means.sources.files.at(path) for path in paths]


def _sh(means: Means, command: Value) -> Value:
    means.budget.spend(_STEPS_PER_COMMAND)
    return means.sources.shell(as_text(command))


IMPLEMENTATIONS: Mapping[str, Callable[..., Value]] = {
    "len": _len,
    "sum": _sum,
    "min": _min,
    "max": _max,
    "abs": _abs,
    "round": _round,
    "range": _range,
    "sorted": _sorted,
    "unique": _unique,
    "keys": _keys,
    "values": _values,
    "lower": _lower,
    "trim": _trim,
    "number": _number,
    "text": _text,
    "json": _json,
    "count": _count,
    "join": _join,
    "split": _split,
    "findall": _findall,
    "replace": _replace,
    "approx": _approx,
    "subset": _subset,
    "file": _file,
    "files": _files,
    "sh": _sh,
}
