"""The live run that `bench record` makes."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from ...dsl.actions import Data
from ...gateway import check_upstream
from ...harnesses.harness import Harness
from ...harnesses.launch import HarnessError
from ...interpreter.baseline import KEPT_FILE_BYTES, KEPT_FILES
from ...interpreter.errors import UsageError
from ...interpreter.live import live_models
from ...interpreter.options import Options
from ...interpreter.receipt import Play
from ...sandbox import choose_backend
from ..adhoc import play_document
from ..writing import file_content, literal


async def run_live(harness: Harness, prompt: str, mode: str | None, files: Sequence[Path], options: Options) -> Play:
    """Raises UsageError, SandboxError, or HarnessError if the harness or the endpoint cannot be used."""
    (live,) = live_models(options).values()
    seeds = dict(_seeds(files))
    if len(seeds) > KEPT_FILES // 2:
        raise UsageError(f"--file names {len(seeds)} files, and a recording holds at most {KEPT_FILES // 2}")
    steps: list[Data] = [{"seed": {"files": seeds}}] if seeds else []
    steps.append({"stimulus": {"prompt": prompt, **({"mode": mode} if mode else {})}})
    if live.upstream.key and len(live.upstream.key) >= 8 and live.upstream.key in str(steps):
        raise UsageError("the prompt or a --file holds the model's key, which would end up in the scenario")
    harness.prepare()
    backend = await choose_backend(options.sandbox, options.image)
    if problem := await check_upstream(live.upstream, harness.protocol):
        raise HarnessError(problem)
    document: Data = {"steps": literal([*steps, {"assert": "not running"}])}
    play = await play_document(document, harness, backend, options.timeout, live)
    if play.verdict in ("error", "skipped"):
        raise HarnessError(play.reason or play.verdict)
    return play


def _seeds(paths: Sequence[Path]) -> Iterator[tuple[str, Data]]:
    """A path under the current folder keeps its place in the workspace; any other goes in by its name."""
    for given in paths:
        top = Path(os.path.abspath(given))
        base = Path.cwd() if top.is_relative_to(Path.cwd()) else top.parent
        found = [top] if top.is_file() else sorted(path for path in top.rglob("*") if not path.is_symlink())
        for path in found:
            if path.is_file() and not {".git", ".bench"} & set(path.relative_to(top).parts):
                if path.stat().st_size > KEPT_FILE_BYTES:
                    raise UsageError(f"{path} is over {KEPT_FILE_BYTES // 1024} KiB, too big to stand in a scenario")
                mode: dict[str, Data] = {"mode": "755"} if os.access(path, os.X_OK) else {}
                yield path.relative_to(base).as_posix(), file_content(path.read_bytes()) | mode
