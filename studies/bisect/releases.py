"""Finds the releases of a harness that lie between two versions."""

from pathlib import Path

from ...common.errors import UsageError
from ...harnesses.errors import HarnessError
from ...harnesses.install import Package, package_of
from ...harnesses.profile import load_profile
from ...harnesses.registry import published_versions
from ...harnesses.versions import is_release, release_order


def package_at(harness: str, version: str) -> Package:
    """The package that holds this release. Raises UsageError."""
    try:
        package = package_of(load_profile(f"{harness}@{version}"))
    except HarnessError as problem:
        raise UsageError(str(problem)) from None
    assert package  # `load_profile` refuses a version for a harness that has no package.
    return package


def releases_between(harness: str, first: str, last: str, cwd: Path) -> list[str]:
    """The two versions and the releases between them, oldest first. Raises UsageError or HarnessError.

    The two may be in different packages, if the harness was renamed. Pre-releases between them are left out.
    """
    ends = [package_at(harness, first), package_at(harness, last)]
    if release_order(first) >= release_order(last):
        raise UsageError(f"--from must be older than --to, and {first} is not older than {last}")
    published = {name: published_versions(end, cwd) for name, end in {end.name: end for end in ends}.items()}
    for end in ends:
        if end.version not in published[end.name]:
            nearest = ", ".join(_nearest(end.version, published[end.name])) or "none"
            raise UsageError(f"{end.name} has no release {end.version}; the nearest: {nearest}")
    releases = {version for versions in published.values() for version in versions if is_release(version)}
    between = [version for version in releases if release_order(first) < release_order(version) < release_order(last)]
    return [first, *sorted(between, key=release_order), last]


def _nearest(version: str, published: list[str]) -> list[str]:
    releases = sorted(filter(is_release, published), key=release_order)
    older = sum(release_order(release) < release_order(version) for release in releases)
    return releases[max(older - 1, 0) : older + 1]
