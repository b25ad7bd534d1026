"""Frozen dataclasses that are quick to define and to make.

`dataclass(frozen=True)` compiles six methods for each class, which was half of the time that importing took. Here only
`__init__` is compiled, and it is the type checker that refuses an assignment.
"""

from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(cls: type[T]) -> type[T]:
    """Stands for `@dataclass(frozen=True, slots=True)`."""
    cls.__doc__ = cls.__doc__ or cls.__name__  # else one is worked out from the signature, slowly
    made: Any = dataclass(eq=False, repr=False, slots=True)(cls)
    compared = attrgetter("__class__", *(each.name for each in fields(made) if each.compare))

    def equals(self: object, other: object) -> bool:
        return self is other or (type(self) is type(other) and compared(self) == compared(other))

    def hashed(self: object) -> int:
        return hash(compared(self))

    made.__eq__, made.__hash__, made.__repr__ = equals, hashed, _shown
    return made


def _shown(self: Any) -> str:
    parts = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__name__}({', '.join(parts)})"
