"""Tells the user which secret files a run keeps from its harnesses."""

from collections.abc import Iterable
from pathlib import Path

from ...common.secret_files import find_secrets, left_out_notice, unnamed
from ...dsl.discovery import PACK_FILES
from ...dsl.model import Scenario
from ...harnesses.harness import Harness
from ...sandbox.mounts import secrets_in


def secrets_notice(
    harnesses: Iterable[Harness], scenarios: Iterable[Scenario], sandbox: str, *, sent: bool = False
) -> list[str]:
    """One line that names the secret files, or none.

    The harnesses must be prepared, unless they are `sent` to a cluster.
    """
    scenarios = list(scenarios)
    fixtures = {path for scenario in scenarios for path in scenario.fixtures}
    packs = {scenario.pack.folder.resolve() for scenario in scenarios if sent}
    whole = {pack for pack in packs if any((pack / name).exists() for name in PACK_FILES)}
    repositories = {path for scenario in scenarios for path in scenario.repositories}
    folders = {*fixtures, *repositories, *whole, *(pack / "fixtures" for pack in packs)}
    not_copied = unnamed((secret for folder in folders for secret in find_secrets(folder)), fixtures)
    mend = "to pass one on, name that file with --mount, or in `mounts` or `from`"
    return left_out_notice([*hidden_from(harnesses, "cluster" if sent else sandbox), *not_copied], mend)


def hidden_from(harnesses: Iterable[Harness], sandbox: str) -> list[Path]:
    """The secret files that these harnesses cannot see. With no sandbox, that is only those left out of a build."""
    hidden: list[Path] = []
    for harness in harnesses:
        mounts = [] if sandbox == "none" else [*harness.given_mounts, *harness.mounts]
        roots = [harness.source] if harness.source and (sandbox != "none" or harness.build_command) else []
        folders = {folder.resolve() for folder in (*roots, *mounts)}
        hidden += unnamed((secret for folder in folders for secret in secrets_in(folder)), harness.given_mounts)
    return hidden
