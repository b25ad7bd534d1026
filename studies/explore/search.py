"""Generates and shrinks cases. Only this module imports Hypothesis, which is an optional extra."""

from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from itertools import compress
from pathlib import Path
from random import Random

from hypothesis import Phase, Verbosity, find, settings
from hypothesis import strategies as st
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.errors import NoSuchExample

from .cases import Case, Deck, Property, Trait, case_of

_SETTINGS = settings(database=None, deadline=None, derandomize=False, verbosity=Verbosity.quiet)


def keep_files_in(folder: Path) -> None:
    """Hypothesis would otherwise leave a `.hypothesis` in the user's folder."""
    set_hypothesis_home_dir(folder)


def generate(subject: Property, seed: int) -> Iterator[Case]:
    """Yields cases without end.

    A play is slow, so there are few cases. Dealing from shuffled decks tries each trait once before any comes again.
    """
    hands = (_dealt(deck, Random(f"{seed} {subject.name} {number}")) for number, deck in enumerate(subject.decks))
    return map(case_of, zip(*hands, strict=True))


def _dealt(deck: Deck, random: Random) -> Iterator[Trait | None]:
    only_generate = settings(_SETTINGS, phases=[Phase.generate], max_examples=9)
    while True:
        # Pass over the first order, since Hypothesis always begins with the deck as it is.
        orders = st.permutations(range(len(deck)))
        order = find(orders, lambda order: order != sorted(order), settings=only_generate, random=random)
        yield from (deck[place] for place in order)


class _Unplayed(BaseException):
    """Stops Hypothesis at a case that has to be played first. It would take an Exception for a failure to shrink."""

    def __init__(self, case: Case) -> None:
        self.case = case


async def shrink(case: Case, fails: Callable[[Case], Awaitable[bool]]) -> Case | None:
    """A part of the case that fails, and that needs each of its traits to do so. None if no part fails.

    Hypothesis cannot await a play. So its search, which is the same each time, starts again after each new verdict.
    """
    known: dict[Case, bool] = {}
    smallest = case

    def is_failing(part: Case) -> bool:
        if part not in known and Counter(part) <= Counter(smallest):
            raise _Unplayed(part)
        return known.setdefault(part, False)  # Spend no play outside the smallest failure so far.

    parts = st.tuples(*(st.booleans() for _ in case)).map(lambda kept: tuple(compress(case, kept)))
    exhaustive = settings(_SETTINGS, phases=[Phase.generate, Phase.shrink], max_examples=2 ** (len(case) + 1))
    while True:
        try:
            return find(parts, is_failing, settings=exhaustive, random=Random(0))
        except _Unplayed as unplayed:
            part = unplayed.case
        except NoSuchExample:
            return None
        known[part] = await fails(part)
        smallest = part if known[part] else smallest
