"""Paths inside a sandbox."""

import posixpath
from collections.abc import Iterable, Mapping

SEEDABLE = ("workspace", "home", "outside", "bin", "out")
MOST_LINKS = 40


def within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def absolute(path: str, dirs: Mapping[str, str]) -> str:
    if path == "~" or path.startswith("~/"):
        return dirs["home"] + path[1:]
    return posixpath.join(dirs["workspace"], path)


def moved(path: str, old: Mapping[str, str], new: Mapping[str, str]) -> str:
    """Translates a path in one sandbox to the same place in another. `old` and `new` are their `dirs`.

    The two differ only with `--sandbox none`.
    """
    old_base, new_base = (posixpath.dirname(dirs["workspace"]) for dirs in (old, new))
    return new_base + path.removeprefix(old_base) if within(path, old_base) else path


def in_git(path: str) -> bool:
    return ".git" in path.split("/")


def self_and_parents(path: str) -> Iterable[str]:
    while path != "/":
        yield path
        path = posixpath.dirname(path)
