"""The digests by which a later run knows whether it plays the same thing."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from ...dsl.model import Scenario
from ...harnesses.harness import Harness
from ...harnesses.launch import HarnessError
from ...harnesses.roots import digest_of
from ...records.run_folder import HarnessRecord, ScenarioRecord

MOUNT_BYTES = 100 * 10**6
"""A larger mount is only listed: reading it would delay every run."""


def scenario_record(scenario: Scenario) -> ScenarioRecord:
    return ScenarioRecord(scenario.pack.name, scenario.id, scenario.digest, fixtures_digest(scenario.fixtures))


def harness_record(harness: Harness) -> HarnessRecord:
    try:
        digest = harness.digest()
    except HarnessError:
        digest = None  # The harness's results will report this error.
    mounts = {str(mount): found for mount in harness.given_mounts if (found := _mount_digest(mount))}
    return HarnessRecord(harness.name, harness.version, harness.profile_digest, digest, mounts=mounts)


def fixtures_digest(paths: Sequence[Path]) -> str | None:
    try:
        digests = [digest_of(path, ("__pycache__",)) for path in paths]
    except HarnessError:
        return None  # Seeding the fixture will fail too, with a message that names it.
    return hashlib.sha256(" ".join(digests).encode()).hexdigest() if digests else None


def _mount_digest(mount: Path) -> str | None:
    try:
        return digest_of(mount, most_bytes=MOUNT_BYTES)
    except HarnessError:
        return None
