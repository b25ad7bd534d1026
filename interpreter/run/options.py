"""The options of a run."""

import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from ...common.data import Data
from ...common.errors import UsageError
from ...common.pairs import written_pair
from ...dsl.discovery import BUNDLED
from ...dsl.model import Scenario
from ...gateway.redaction import shown_url

if TYPE_CHECKING:
    from ...harnesses.harness import Harness

DEFAULT_HARNESS = "reference"


def url_digest(url: str) -> str:
    """A digest of the whole URL. It tells two endpoints apart when the part that differs is not stored."""
    return hashlib.sha256(os.fsencode(url.strip().partition("#")[0].rstrip("/"))).hexdigest()[:16]


@dataclass(frozen=True, slots=True)
class Options:
    harnesses: tuple[str, ...] = (DEFAULT_HARNESS,)
    harness_root: Path | None = None
    mounts: tuple[Path, ...] = ()
    sandbox: str = "auto"
    image: str | None = None
    concurrency: int | None = None
    timeout: float | None = None
    repeat: int = 1
    models: tuple[str, ...] = ()
    model_url: str | None = None
    model_key_env: str | None = None
    prices: Path | None = None
    max_cost: float | None = None
    shard: tuple[int, int] | None = None
    """The shard's number, from 1, and how many shards there are."""
    cluster: str | None = None
    resume: bool = False
    out: Path | None = None
    keep: bool = False
    failed: bool = False
    """Whether to run only what did not pass in the latest run."""
    settings: Mapping[str, Data] = field(default_factory=dict[str, Data])
    """The `with` settings of every session, unless its `stimulus` has its own value."""
    model_params: Mapping[str, Data] = field(default_factory=dict[str, Data])

    def open_harnesses(self) -> "dict[str, Harness]":
        """Opens the harnesses, and returns them by label. Raises LoadError for a bad profile."""
        from ...harnesses.harness import open_harness
        from ...harnesses.launch import HarnessError

        harnesses: dict[str, Harness] = {}
        for reference in self.harnesses:
            try:
                harness = open_harness(reference, self.harness_root, self.mounts)
            except HarnessError as problem:
                raise UsageError(str(problem)) from None
            if harness.label in harnesses:
                raise UsageError(f"two harnesses are named {harness.label}; give each profile a `name` of its own")
            harness.settings = self.settings
            harnesses[harness.label] = harness
        return harnesses

    def stored(self) -> dict[str, Data]:
        url = {"model_url": self.shown_url, "model_url_digest": url_digest(self.model_url)} if self.model_url else {}
        return json.loads(json.dumps(asdict(self) | url, default=str))

    @property
    def shown_url(self) -> str | None:
        """The model's URL, without whatever may be a key."""
        return self.model_url and shown_url(self.model_url, os.environ.get(self.model_key_env or "", "").strip())

    def rerun(self, scenario: Scenario, harness: str, model: str | None) -> tuple[str, ...]:
        """The command that plays one scenario again under these options."""
        folder, file = scenario.pack.folder.resolve(), Path(scenario.span.path)
        if folder.is_relative_to(BUNDLED):
            target = [f"@{folder.relative_to(BUNDLED).as_posix()}", "--id", scenario.id]
        else:
            target = [str(file)] + ([] if file.stem == scenario.id else ["--id", scenario.id])
        return ("bench", "exec", *target, *self.rerun_flags(harness, model))

    def rerun_flags(self, harness: str, model: str | None = None) -> list[str]:
        flags = [
            ("-H", None if harness == DEFAULT_HARNESS else harness),
            ("--harness-root", self.harness_root),
            *(("--mount", mount) for mount in self.mounts),
            ("--sandbox", None if self.sandbox == "auto" else self.sandbox),
            ("--image", self.image),
            *(("--with", written_pair(*pair)) for pair in self.settings.items()),
            ("--model", model),
            *(("--model-param", model and written_pair(*pair)) for pair in self.model_params.items()),
            ("--model-url", model and self.shown_url),
            ("--model-key-env", model and self.model_key_env),
            ("--prices", model and self.prices),
            ("--max-cost", model and self.max_cost is not None and f"{self.max_cost:.15g}"),
            ("--timeout", self.timeout and f"{self.timeout:g}s"),
        ]
        return [word for flag, value in flags if value for word in (flag, str(value))]
