"""Ranges of versions, such as `>=24.16,<25 || >=26.1`. Only a version's leading numbers are compared."""

import operator
import re

_NUMBERS = r"[0-9]{1,12}(?:\.[0-9]{1,12})*"
_CLAUSE = re.compile(rf"\s*(>=|<=|==|>|<)\s*({_NUMBERS})\s*")
_COMPARISONS = {">=": operator.ge, "<=": operator.le, "==": operator.eq, ">": operator.gt, "<": operator.lt}


def is_exact(version: str) -> bool:
    """Whether this names one version, and is safe in a folder's name and on an installer's command line."""
    return re.fullmatch(r"[0-9][0-9A-Za-z.+!_-]{0,63}", version) is not None


def is_release(version: str) -> bool:
    """False for a pre-release or a build for one platform, such as `1.2.0rc1` or `1.2.0-linux-x64`."""
    return re.fullmatch(rf"{_NUMBERS}(\.post[0-9]{{1,12}})?", version) is not None


def release_order(version: str) -> tuple[list[int], bool, list[int]]:
    """A key that sorts versions from old to new. A pre-release comes before its release."""
    return _numbers(version), is_release(version), _numbers(re.sub(_NUMBERS, "", version, count=1))


def in_range(version: str, wanted: str) -> bool:
    """Raises ValueError if `wanted` is not a range."""
    alternatives = [[_holds(version, clause) for clause in part.split(",")] for part in wanted.split("||")]
    return any(map(all, alternatives))


def _holds(version: str, clause: str) -> bool:
    parsed = _CLAUSE.fullmatch(clause)
    if not parsed:
        raise ValueError("it is not a range of versions, such as `>=22` or `>=24.16,<25 || >=26.1`")
    return _COMPARISONS[parsed[1]](_numbers(version), _numbers(parsed[2]))


def _numbers(version: str) -> list[int]:
    found = re.search(_NUMBERS, version)
    numbers = [int(part) for part in found[0].split(".")] if found else []
    while numbers and numbers[-1] == 0:
        numbers.pop()
    return numbers
