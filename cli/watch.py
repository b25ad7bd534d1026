"""`bench exec --watch`: runs again whenever a scenario, a fixture, a profile or the harness's source is saved."""

import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from ..common.errors import UsageError
from ..dsl.catalog import load
from ..dsl.diagnostics import LoadError
from ..interpreter.run.options import Options
from ..reports.style import one_line
from .errors import FORESEEN, INTERRUPTED, as_refusal, tell
from .options import location

PAUSE = 0.2
_NOT_SOURCE = ("__pycache__", "node_modules")


def watch(paths: Sequence[str], options: Options, run: Callable[[], int]) -> int:
    """Runs again after each change, until interrupted. A file that does not load is reported and still watched."""
    roots: set[Path] = set()
    while True:
        roots.update(_roots(paths, options))
        seen = _survey(roots)
        try:
            if run() == INTERRUPTED:
                return INTERRUPTED
        except BrokenPipeError:
            raise
        except FORESEEN as problem:
            as_refusal(problem).show()
        tell("watching for changes; Ctrl+C ends it")
        while (latest := _survey(roots)) == seen:
            time.sleep(PAUSE)
        # Wait a little more, because an editor may save in several steps.
        time.sleep(PAUSE)
        changed = min(path for path, _ in latest.items() ^ seen.items())
        print(f"\n{one_line(os.path.relpath(changed))} has changed\n", file=sys.stderr)


def _roots(paths: Sequence[str], options: Options) -> Iterator[Path]:
    yield from map(location, paths)
    yield from (Path(name) for name in options.harnesses if os.path.isfile(name))
    catalog = load(paths)
    for scenario in (*catalog.scenarios, *catalog.supporting):
        yield from (Path(scenario.span.path), scenario.pack.folder / "pack.yaml", *scenario.fixtures)
    with suppress(LoadError, UsageError):
        for harness in options.open_harnesses().values():
            yield from (*harness.profile.files, *filter(None, [harness.source]))


def _survey(roots: set[Path]) -> dict[str, tuple[int, int]]:
    """The modification time and size of each watched file.

    Hidden files are skipped. So is a file that bench's own stdout or stderr is redirected to.
    """
    files = [str(root) for root in roots if not root.is_dir()]
    for folder, inner, names in (step for root in roots for step in os.walk(root)):
        inner[:] = [name for name in inner if not name.startswith(".") and name not in _NOT_SOURCE]
        files += [os.path.join(folder, name) for name in names if not name.startswith(".") and not name.endswith("~")]
    own = {os.fstat(stream).st_ino for stream in (1, 2)}
    found: dict[str, tuple[int, int]] = {}
    for file in files:
        with suppress(OSError):
            status = os.stat(file)
            found |= {} if status.st_ino in own else {file: (status.st_mtime_ns, status.st_size)}
    return found
