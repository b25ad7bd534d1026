"""A study's own folder. `study.json` is written first, and says what the study may be resumed with."""

import hashlib
import json
import os
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from ...common.errors import StoreError, UsageError
from ...interpreter.run.options import Options
from ...records.run_folder import hide_from_git, read_stored, write_whole
from ...records.serialize import dumps

STUDIES = Path(".bench", "studies")


@dataclass(frozen=True)
class Beginning:
    """The contents of `study.json`."""

    format: int = field(default=1, kw_only=True)
    study: str
    """The kind of study, such as `build`."""
    digests: Mapping[str, str]
    """A digest of each thing that must stay the same for a resume, by its name in messages."""

    def folder(self, options: Options) -> Path:
        """The folder to work in: the study to resume, or else an empty or new one, since a study overwrites files."""
        out = options.out or (self._latest() if options.resume else None)
        if out is None:
            return STUDIES / f"{self.study}-{datetime.now():%Y%m%d-%H%M%S}-{os.getpid()}"
        if not (out / "study.json").exists():
            if out.is_dir() and any(out.iterdir()):
                raise UsageError(f"{out} holds files and no study; name a new or empty folder")
        elif not options.resume:
            raise UsageError(f"{out} already holds a study; name another folder, or add --resume")
        elif (then := read_stored(out / "study.json", Beginning)).study != self.study:
            raise UsageError(f"cannot resume {out}: it holds a study of `bench {then.study}`")
        elif changed := [f"{name} has changed" for name, now in self.digests.items() if then.digests.get(name) != now]:
            raise UsageError(f"cannot resume {out}: {'; '.join(changed)}. Start a new study")
        return out

    def write(self, folder: Path) -> None:
        if folder.parent == STUDIES:
            hide_from_git(STUDIES.parent)
        write_whole(folder / "study.json", dumps(self, indent=1))

    def _latest(self) -> Path:
        if begun := sorted(STUDIES.glob(f"{self.study}-*/study.json"), key=lambda path: path.stat().st_mtime_ns):
            return begun[-1].parent
        raise UsageError(f"there is no study to resume under {STUDIES}; name its folder with --out")


def digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()


def renew(folder: Path) -> None:
    try:
        if folder.exists():
            shutil.rmtree(folder)
        folder.mkdir(parents=True)
    except OSError as error:
        raise StoreError(f"cannot write {folder}: {error.strerror}") from None
