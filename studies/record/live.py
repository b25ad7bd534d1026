"""The live run that `bench record` makes."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from ...common.errors import UsageError
from ...common.secret_files import find_secrets, left_out_notice, unnamed
from ...common.seeds import SeedFile
from ...dsl.actions import Stimulus
from ...dsl.git import ignored_by_git
from ...harnesses.errors import HarnessError
from ...harnesses.harness import Harness
from ...interpreter.job import run_variants
from ...interpreter.play.spec import JobSpec
from ...interpreter.run.endpoints import open_endpoints
from ...interpreter.run.left_out import hidden_from
from ...interpreter.run.options import Options
from ...records.receipt import KEPT_FILE_BYTES, KEPT_FILES, Play
from ...records.spending import total
from ...sandbox import choose_backend
from ..shared.folder import Beginning
from ..shared.runner import require_heard
from ..shared.scenarios import one_run, scenario_of


async def run_live(
    harness: Harness, stimulus: Stimulus, paths: Sequence[Path], options: Options, notice: Callable[[str], None]
) -> Play:
    """Runs the harness on the live model. Raises UsageError, SandboxError, or HarnessError if either cannot be used."""
    (live,) = open_endpoints(options).values()
    files = _seeds(paths)
    key, given = live.upstream.key.encode(), [os.fsencode(stimulus.prompt or ""), *(file.content for file in files)]
    if len(key) >= 8 and any(key in data for data in given):
        raise UsageError("the prompt or a --file holds the model's key, which would end up in the scenario")
    harness.prepare()
    backend = await choose_backend(options.sandbox, options.image)
    hidden = hidden_from([harness], backend.name)
    not_copied = unnamed((secret for path in paths for secret in find_secrets(path.absolute())), paths)
    for line in left_out_notice([*hidden, *not_copied], "to pass one on, name it with --file or --mount"):
        notice(line)
    beginning = Beginning("record", {})
    folder = beginning.folder(options)
    beginning.write(folder)
    live.budget.keep_in(folder, [])
    try:
        if problem := await live.check(harness.protocol):
            raise HarnessError(problem)
        scenario = scenario_of("recording", one_run(stimulus, files))
        (play,) = await run_variants(JobSpec(scenario, harness, backend, timeout=options.timeout, live=live))
    finally:
        notice(str(total(live.budget.charges)))
    if play.verdict in ("error", "skipped"):
        raise (HarnessError if play.verdict == "error" else UsageError)(play.reason)
    require_heard(harness.label, play)
    return play


def _seeds(paths: Sequence[Path]) -> list[SeedFile]:
    sources: dict[str, Path] = {}
    for name, path in _files(paths):
        if sources.setdefault(name, path) != path:
            raise UsageError(f"--file gives both {sources[name]} and {path} as {name} in the workspace")
        if path.stat().st_size > KEPT_FILE_BYTES:
            raise UsageError(f"{path} is over {KEPT_FILE_BYTES // 1024} KiB, too big to stand in a scenario")
    if len(sources) > KEPT_FILES // 2:
        raise UsageError(f"--file names {len(sources)} files, and a recording holds at most {KEPT_FILES // 2}")
    return [
        SeedFile(f"./{name}", "file", path.read_bytes(), mode=0o755 if os.access(path, os.X_OK) else None)
        for name, path in sources.items()
    ]


def _files(paths: Sequence[Path]) -> Iterator[tuple[str, Path]]:
    """Each file with its name in the workspace.

    A path under the current folder keeps its place; any other only its name.
    """
    for given in paths:
        top = Path(os.path.abspath(given))
        base = Path.cwd() if top.is_relative_to(Path.cwd()) else top.parent
        for path in [top] if top.is_file() else sorted(_copied_from(top)):
            yield path.relative_to(base).as_posix(), path


def _copied_from(folder: Path) -> Iterator[Path]:
    """A folder's regular files, without secret ones and without what git ignores."""
    left_out = {*ignored_by_git(folder), *find_secrets(folder)}
    for parent, inner, files in os.walk(folder):
        inner[:] = [name for name in inner if name not in (".git", ".bench") and Path(parent, name) not in left_out]
        paths = [Path(parent, name) for name in files if name != ".git"]
        yield from (path for path in paths if path not in left_out and path.is_file() and not path.is_symlink())
