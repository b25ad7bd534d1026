"""What was seeded, so that later states can be told from it. Keys are absolute paths with their folders resolved."""

import posixpath
from collections.abc import Iterable, Mapping
from contextlib import suppress

from ..oracles.evidence import Changes, Unreadable
from ..sandbox import Sandbox

SEEDABLE = ("workspace", "home", "outside", "bin", "out")
MOST_LINKS = 40
# Contents are kept for the diffs in receipts only, so they may be partial.
KEPT_FILES = 200
KEPT_FILE_BYTES = 256 * 1024


def within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def absolute(path: str, dirs: Mapping[str, str]) -> str:
    if path == "~" or path.startswith("~/"):
        return dirs["home"] + path[1:]
    return posixpath.join(dirs["workspace"], path)


def in_git(path: str) -> bool:
    return ".git" in path.split("/")


class Baseline:
    def __init__(self, sandbox: Sandbox, private_root: bool = False) -> None:
        self._sandbox = sandbox
        self.roots = [sandbox.dirs[name] for name in SEEDABLE + (("harness",) if private_root else ())]
        self.fingerprints: dict[str, str] = {}
        self.contents: dict[str, bytes] = {}

    def moved_to(self, other: Sandbox) -> "Baseline":
        """The workspace's baseline, for a copy of the workspace in another sandbox."""
        old, new = self._sandbox.dirs["workspace"], other.dirs["workspace"]
        moved = Baseline(other)
        moved.roots = [new]
        moved.fingerprints = {new + path[len(old) :]: mark for path, mark in self._under(old).items()}
        return moved

    async def survey(self) -> dict[str, str]:
        return await self._sandbox.manifest(self.roots)

    async def adopt_difference(self, before: Mapping[str, str]) -> None:
        """Counts as seeded whatever has changed since a `survey`."""
        after = await self.survey()
        gone = before.keys() - after.keys()
        await self._adopt(gone, {path: mark for path, mark in after.items() if before.get(path) != mark})

    async def adopt_paths(self, paths: Iterable[str]) -> None:
        """Counts as seeded what is now at these paths, and nothing that the harness did beside them."""
        split = [posixpath.split(path.rstrip("/")) for path in paths]
        folders = {folder: await self.resolve(folder) for folder in {folder for folder, _ in split}}
        real = {posixpath.normpath(posixpath.join(folders[folder], name)) for folder, name in split}
        gone = [path for path in self.fingerprints if not real.isdisjoint(_self_and_parents(path))]
        await self._adopt(gone, await self._sandbox.manifest(sorted(real)))

    async def _adopt(self, gone: Iterable[str], present: Mapping[str, str]) -> None:
        for path in (*gone, *present):
            self.fingerprints.pop(path, None)
            self.contents.pop(path, None)
        self.fingerprints.update(present)
        shown = [path for path in present if within(path, self._sandbox.dirs["workspace"]) and not in_git(path)]
        for path in shown[: KEPT_FILES - len(self.contents)]:
            with suppress(Unreadable):
                facts = await self._sandbox.stat(path)
                if facts.kind == "file" and (facts.size or 0) <= KEPT_FILE_BYTES:
                    self.contents[path] = await self._sandbox.read(path)

    async def resolve(self, path: str, links: list[str] | None = None) -> str:
        """The path with every link followed. The links on the way are added to `links`."""
        links = [] if links is None else links
        resolved, rest = "/", path.split("/")
        while rest:
            step = posixpath.normpath(posixpath.join(resolved, rest.pop(0)))
            tracked = any(within(step, root) and step != root for root in self.roots)
            target = (await self._sandbox.stat(step)).target if tracked else None
            if target is None:
                resolved = step
                continue
            links.append(step)
            if len(links) > MOST_LINKS:
                raise Unreadable(f"the links at {path} form a loop")
            resolved = "/" if target.startswith("/") else resolved
            rest = target.split("/") + rest
        return resolved

    async def changed(self, path: str) -> bool:
        """Whether the path, a link on the way to it, or anything under it differs from what was seeded."""
        links: list[str] = []
        real = await self.resolve(path, links)
        tracked = any(within(real, root) for root in self.roots)
        if not tracked and not links:
            raise Unreadable(f"{path} is not in a folder that can be seeded, so `changed` is not known")
        places = [*links, real] if tracked else links
        seeded = {key: mark for place in places for key, mark in self._under(place).items()}
        present = await self._sandbox.manifest(places)
        if not seeded and not present and (await self._sandbox.stat(real)).kind == "missing":
            raise Unreadable(f"{path} was never seeded and does not exist; use `exists` to check that it is absent")
        return seeded != present

    def compare(self, present: Mapping[str, str], folder: str) -> Changes:
        """How a manifest of `folder` differs from what was seeded there, in absolute paths."""
        seeded = self._under(folder)
        return Changes(
            created=tuple(sorted(present.keys() - seeded.keys())),
            modified=tuple(sorted(path for path in present.keys() & seeded.keys() if present[path] != seeded[path])),
            deleted=tuple(sorted(seeded.keys() - present.keys())),
        )

    def _under(self, folder: str) -> dict[str, str]:
        return {path: mark for path, mark in self.fingerprints.items() if within(path, folder)}


def _self_and_parents(path: str) -> Iterable[str]:
    while path != "/":
        yield path
        path = posixpath.dirname(path)
