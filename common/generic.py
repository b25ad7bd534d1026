"""The type variable of generic functions, and the callback that does nothing."""

from typing import TypeVar

T = TypeVar("T")


def ignore(*_: object) -> None:
    pass
