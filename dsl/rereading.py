"""Keeps a large pack small: a scenario holds its file's text, and reads its steps from that whenever they are needed.

The steps take ten times the memory of the text. The file itself is never opened again, since it may have been edited.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import overload

from .loader import parse_documents
from .model import Scenario, Step, is_task
from .nodes import Source
from .reading.packs import PackFile
from .reading.scenarios import read_scenario

_LONGEST = 20_000
"""Characters. To read more again would hold up the scenarios that are running."""


def lightened(scenario: Scenario, source: Source, path: Path, pack: PackFile) -> Scenario:
    """For a sound scenario that is alone in its file. One with fixtures stays whole: they could be gone by then."""
    if len(source.text) > _LONGEST or is_task(scenario) or scenario.fixtures:
        return scenario
    origin = source.path, source.text, str(path), pack
    twin = scenario.twin and replace(scenario.twin, steps=_Steps(origin, of_twin=True))
    return replace(scenario, steps=_Steps(origin, of_twin=False), twin=twin)


class _Steps(Sequence[Step]):
    __slots__ = ("_of_twin", "_origin")

    def __init__(self, origin: tuple[str, str, str, PackFile], of_twin: bool) -> None:
        self._origin, self._of_twin = origin, of_twin

    def _read(self) -> Sequence[Step]:
        scenario = _read_again(*self._origin)
        return scenario.twin.steps if self._of_twin and scenario.twin else scenario.steps

    @overload
    def __getitem__(self, index: int) -> Step: ...

    @overload
    def __getitem__(self, index: slice) -> Sequence[Step]: ...

    def __getitem__(self, index: int | slice) -> Step | Sequence[Step]:
        return self._read()[index]

    def __iter__(self) -> Iterator[Step]:
        return iter(self._read())

    def __len__(self) -> int:
        return len(self._read())


@lru_cache(maxsize=16)
def _read_again(shown: str, text: str, path: str, pack: PackFile) -> Scenario:
    (document,), _ = parse_documents(Source(shown, text))
    return read_scenario(document, Path(path), pack).scenario
