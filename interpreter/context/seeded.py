"""Remembers what was seeded, so that checks can tell what the harness changed.

Keys are absolute paths, with any links in their parent folders resolved.
"""

import posixpath
from collections.abc import Callable, Iterable, Mapping, Sequence

from ...common.paths import MOST_LINKS, SEEDABLE, in_git, moved, self_and_parents, within
from ...common.text import quoted
from ...oracles.values import Undecided
from ...records.evidence import Changes, Unreadable
from ...records.receipt import KEPT_FILE_BYTES
from ...sandbox import Sandbox

KEPT_SEED_BYTES = 256 * 1024 * 1024
_NEW_FOLDER = "dir 40755"


def is_folder(fingerprint: str) -> bool:
    return fingerprint.startswith(("dir", "closed"))


class SeededFiles:
    def __init__(self, sandbox: Sandbox, private_root: bool = False) -> None:
        self._sandbox = sandbox
        self.roots = [sandbox.dirs[name] for name in SEEDABLE + (("harness",) if private_root else ())]
        self.fingerprints = dict.fromkeys(self.roots, _NEW_FOLDER)
        self.contents: dict[str, bytes] = {}

    async def copy_to(self, other: "SeededFiles") -> None:
        """Copies this record to `other`, whose sandbox holds an exact copy of this one's folders."""
        old, new = self._sandbox.dirs, other._sandbox.dirs
        other.fingerprints = {moved(path, old, new): mark for path, mark in self.fingerprints.items()}
        await other.renew([moved(path, old, new) for path in await self.intact_but_fragile()])

    async def intact_but_fragile(self) -> list[str]:
        """The unchanged paths whose fingerprints hold a ctime or a link's target.

        Copying may alter those fingerprints.
        """
        fragile = [path for path, mark in self.fingerprints.items() if mark.startswith(("link", "closed", "unread"))]
        now = await self._sandbox.manifest(fragile, depth=0)
        return [path for path in fragile if now.get(path) == self.fingerprints[path]]

    async def renew(self, paths: Sequence[str]) -> None:
        self.fingerprints |= await self._sandbox.manifest(paths, depth=0)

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
        gone = [path for path in self.fingerprints if not real.isdisjoint(self_and_parents(path))]
        present = await self._sandbox.manifest(sorted(real))
        parents = {parent for path in real & present.keys() for parent in self_and_parents(posixpath.dirname(path))}
        made = [path for path in parents if self._tracks(path) and not is_folder(self.fingerprints.get(path, ""))]
        await self._adopt(gone, present | (await self._sandbox.manifest(made, depth=0) if made else {}))

    async def _adopt(self, gone: Iterable[str], present: Mapping[str, str]) -> None:
        for path in (*gone, *present):
            self.fingerprints.pop(path, None)
            self.contents.pop(path, None)
        self.fingerprints.update(present)
        workspace = self._sandbox.dirs["workspace"]
        files = [path for path, mark in present.items() if mark.startswith("file") and within(path, workspace)]
        if shown := [path for path in files if not in_git(path)]:
            room = KEPT_SEED_BYTES - sum(map(len, self.contents.values()))
            self.contents |= await self._sandbox.contents(shown, KEPT_FILE_BYTES, room)

    def _tracks(self, path: str) -> bool:
        return any(within(path, root) for root in self.roots)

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
                raise Undecided(f"the links at {path} form a loop")
            resolved = "/" if target.startswith("/") else resolved
            rest = target.split("/") + rest
        return resolved

    async def changed(self, path: str) -> bool:
        """Whether the path, a link on the way to it, or anything under it differs from what was seeded."""
        links: list[str] = []
        real = await self.resolve(path, links)
        tracked = self._tracks(real)
        if not tracked and not links:
            raise Undecided(f"{path} is not in a folder that can be seeded, so `changed` is not known")
        places = [*links, real] if tracked else links
        seeded = {key: mark for place in places for key, mark in self._under(place).items()}
        present = await self._sandbox.manifest(places)
        if not seeded and not present and (await self._sandbox.stat(real)).kind == "missing":
            raise Unreadable(f"{path} was never seeded and does not exist; use `exists` to check that it is absent")
        unseen = _unseen(seeded, present)
        differing = (key for key in {*seeded, *present} if seeded.get(key) != present.get(key))
        if any(unseen.isdisjoint(self_and_parents(key)) for key in differing):
            return True
        _require_seen(unseen)
        return False

    def changes(self, present: Mapping[str, str], owned: Callable[[str], bool]) -> Changes:
        """The `changes` channel, from a manifest of the workspace."""
        workspace = self._sandbox.dirs["workspace"]

        def is_shown(path: str) -> bool:
            return not in_git(path) and not owned(path.removeprefix(workspace + "/"))

        def shown(paths: Iterable[str]) -> tuple[str, ...]:
            return tuple(posixpath.relpath(path, workspace) for path in paths if is_shown(path))

        _require_seen(filter(is_shown, _unseen(self.fingerprints, present)))
        found = self.compare(present, workspace)
        return Changes(shown(found.created), shown(found.modified), shown(found.deleted))

    def compare(self, present: Mapping[str, str], folder: str) -> Changes:
        """How a manifest of `folder` differs from what was seeded there, in absolute paths.

        A folder that was made or removed is listed only if it is empty. Otherwise its contents are listed.
        """
        seeded = self._under(folder)
        before, now = _without_parents(seeded), _without_parents(present)
        differing = {path for path in {*seeded, *present} if seeded.get(path) != present.get(path)}
        folders = {path for path in differing if is_folder(seeded.get(path, "")) and is_folder(present.get(path, ""))}
        modified = folders | (differing & before & now)
        created, deleted = ((differing & paths) - modified for paths in (now, before))
        return Changes(*(tuple(sorted(paths)) for paths in (created, modified, deleted)))

    def _under(self, folder: str) -> dict[str, str]:
        return {path: mark for path, mark in self.fingerprints.items() if within(path, folder)}


def _without_parents(manifest: Mapping[str, str]) -> set[str]:
    return manifest.keys() - {posixpath.dirname(path) for path in manifest if posixpath.basename(path) != ".git"}


def _unseen(seeded: Mapping[str, str], present: Mapping[str, str]) -> set[str]:
    """The paths that bench cannot look into, and under which something may have changed."""
    hiding = {path: mark for path, mark in present.items() if mark == "unreadable" or mark.startswith("closed")}
    return {path for path, mark in hiding.items() if mark == "unreadable" or mark != seeded.get(path)}


def _require_seen(unseen: Iterable[str]) -> None:
    if path := min(unseen, default=None):
        raise Undecided(
            f"bench cannot look into {quoted(path, 200)}, which is closed or nested too deep, so what changed there"
            " is not known; check the other paths with `file`"
        )
