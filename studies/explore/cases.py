"""What a generated case is made of. No I/O.

Each property has a plain case. A trait is one way to depart from it, such as CRLF line ends, and a case is a few
traits. Any part of a case is a case too, so a failure can be shrunk to the traits that cause it.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Setup = TypeVar("Setup", bound="DataclassInstance")


@dataclass(frozen=True)
class Trait:
    name: str
    kind: str
    """Traits of one kind likely fail for one reason, so their findings are merged."""
    sets: Mapping[str, Any] = field(compare=False)
    """Fields of the property's setup. A tuple is added to the field, and any other value replaces it."""

    def clashes_with(self, other: "Trait") -> bool:
        return any(key in other.sets and not isinstance(value, tuple) for key, value in self.sets.items())


Case: TypeAlias = tuple[Trait, ...]
Deck: TypeAlias = Sequence[Trait | None]
"""A case gets one card of each deck. None is a blank, which leaves that part of the case plain."""


@dataclass(frozen=True)
class Property:
    name: str
    claim: str
    decks: Sequence[Deck]
    """If two cards clash, that of the earlier deck stays."""
    scenario: Callable[[Case], Mapping[str, Any]]
    """The case's scenario as data, without its summary."""
    wider: Callable[[Case], Mapping[str, Any]] | None = None
    """A scenario that tries parts of the case too, for a property in which one trait can hide another's fault."""


def traits(kind: str, named: Mapping[str, Mapping[str, Any]]) -> list[Trait]:
    return [Trait(name, kind, sets) for name, sets in named.items()]


def blanks(count: int) -> list[None]:
    return [None] * count


def case_of(cards: Iterable[Trait | None]) -> Case:
    case: Case = ()
    for card in cards:
        if card and not any(map(card.clashes_with, case)):
            case += (card,)
    return case


def setup_of(case: Case, plain: Setup) -> Setup:
    for trait in case:
        for key, value in trait.sets.items():
            plain = replace(plain, **{key: getattr(plain, key) + value if isinstance(value, tuple) else value})
    return plain


def without(case: Case, causes: Iterable[Case]) -> Case:
    """Takes a trait out for each cause that the case holds, so that a known fault does not hide the next one."""
    for cause in causes:
        if cause and Counter(cause) <= Counter(case):
            case = tuple(trait for trait in case if trait != cause[-1])
    return case


def described(case: Case) -> str:
    return " + ".join(trait.name for trait in case) or "the plain case"
