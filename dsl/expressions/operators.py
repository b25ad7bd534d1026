"""Which types each operator takes. The checker applies this before a run, and the evaluator to the actual values."""

from .builtins import RECORDS
from .types import ANY, NULL, NUMBER, TEXT, Type, common, fits, list_of, spoken


class Mismatch(Exception):
    def __init__(self, message: str, mend: str | None = None) -> None:
        super().__init__(message)
        self.mend = mend


def check_comparison(operator: str, left: Type, right: Type) -> None:
    """Raises Mismatch if the two types make the comparison meaningless, whatever the values."""
    match operator:
        case "==" | "!=":
            check_equality(left, right)
        case "in" | "not in":
            _check_membership(operator, right, left)
        case "contains" | "lacks":
            _check_membership(operator, left, right)
        case "matches":
            if not (fits(left, TEXT) and fits(right, TEXT)):
                wrong = right if fits(left, TEXT) else left
                raise Mismatch(f"`matches` takes text on both sides, not {spoken(wrong)}", conversion(wrong, TEXT))
        case _:
            if not any(fits(left, kind) and fits(right, kind) for kind in (NUMBER, TEXT)):
                message = f"`{operator}` orders two numbers or two texts, not {_pair(left, right)}"
                raise Mismatch(message, conversion(right if left == NUMBER else left, NUMBER))


def check_equality(left: Type, right: Type) -> None:
    for side in (left, right):
        if side.kind in RECORDS:
            raise Mismatch(f"{spoken(side)} cannot be compared as a whole", conversion(side, ANY))
    if fits(left, right):
        return
    if NULL in (left, right):
        raise Mismatch(f"{spoken(right if left == NULL else left)} is never null", "`has(x)` tells if `x` can be read")
    mend = "to look for one item, use `contains`; else put it in `[ ]`" if left == list_of(right) else None
    raise Mismatch(f"cannot compare {spoken(left)} with {spoken(right)}", mend or conversion(left, right))


def _check_membership(operator: str, whole: Type, part: Type) -> None:
    if whole.kind == "list":
        if whole.item.kind in RECORDS or part.kind in RECORDS or not fits(whole.item, part):
            mend = "test each item, as in `any(x.text contains part for x in list)`"
            message = f"`{operator}` cannot look for {spoken(part)} in {spoken(whole)}"
            raise Mismatch(message, mend if whole.item.kind in RECORDS else conversion(whole.item, part))
    elif whole.kind in ("text", "map"):
        if not fits(part, TEXT):
            raise Mismatch(f"`{operator}` cannot look for {spoken(part)} in {spoken(whole)}", conversion(part, TEXT))
    elif whole != ANY:
        raise Mismatch(f"`{operator}` looks in text, a list or a map, not in {spoken(whole)}", conversion(whole, TEXT))


def arithmetic_result(operator: str, left: Type, right: Type) -> Type:
    """The type of the result. Raises Mismatch if the operator does not take these types."""
    forms = [("number", "number", "number")]
    if operator == "+":
        forms += [("text", "text", "text"), ("list", "list", "list")]
    elif operator == "*":
        forms += [("text", "number", "text"), ("number", "text", "text")]
    results = [result for a, b, result in forms if left.kind in (a, "any") and right.kind in (b, "any")]
    if not results:
        mend = conversion(left, right) if left.kind != right.kind else conversion(left, NUMBER)
        raise Mismatch(f"`{operator}` does not take {_pair(left, right)}", mend)
    return common((left, right)) if results == ["list"] and left.kind == right.kind else common(map(Type, results))


def conversion(given: Type, wanted: Type) -> str | None:
    """How to get from what the author has to what is needed, if there is a usual way."""
    if given.kind in RECORDS:
        return f"read one of its fields: {', '.join(RECORDS[given.kind])}"
    if {given.kind, wanted.kind} == {"text", "number"}:
        return "nothing is converted for you: add or drop the quotes, or use `number(x)` or `text(x)`"
    if {given.kind, wanted.kind} == {"text", "boolean"}:
        return 'write `true` or `false` without quotes, or compare the text with something, as in `x != ""`'
    if wanted.kind == "boolean":
        example = {"number": "x != 0", "list": "len(x) > 0", "map": "len(x) > 0"}.get(given.kind)
        return example and f"compare it with something, as in `{example}`"
    if given.kind == "list":
        return {"number": "use `len(x)`", "text": 'use `join(x, "\\n")`, or take one item'}.get(wanted.kind)
    return None


def _pair(left: Type, right: Type) -> str:
    return " and ".join(spoken(side) for side in (left, right) if side != ANY)
