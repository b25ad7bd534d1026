"""Finds the files that by convention hold secrets. bench shows, copies and sends one only if the user names it."""

import os
import re
from collections.abc import Collection, Iterable
from pathlib import Path

_SECRET_NAME = re.compile(
    r"\.env([._~-].*|rc(\..*)?)?|\.flaskenv|\.dev\.vars|\.\.env.*\.sw.|#\.env.*#"
    r"|([._]netrc|\.npmrc|\.pypirc|\.git-credentials|\.pgpass)([.~].*)?"
    r"|id_(rsa|dsa|ecdsa|ed25519)([_-][^.]*)?(\.(bak|old|orig)|~)?",
)
_TEMPLATE_NAME = re.compile(r"(^|[._-])(example|sample|template|tmpl|tpl|dist|defaults|schema)([._-]|$)")
# An SSH key may have any name. If a file has one of these endings, or a `.pub` beside it, its first line decides.
_KEY_ENDINGS = ("key", "_rsa", "_dsa", "_ecdsa", "_ed25519", ".pem", ".ppk")
_KEY_START = re.compile(rb"\s*(-----BEGIN (OPENSSH|RSA|DSA|EC) PRIVATE KEY-----|PuTTY-User-Key-File-)")
# Git's settings are secret if they hold a login: in a remote's URL, or in the header that a CI checkout adds.
_GIT_LOGIN = re.compile(rb"https?://[^/\s]+@|^\s*extraheader\s*=", re.IGNORECASE | re.MULTILINE)
# Installed packages are not searched. Their files are public, the packages may need them, and there are too many to
# search at every start.
_PACKAGE_FOLDER = re.compile(r"\.git|__pycache__|node_modules|(site|dist)-packages")
_STANDARD_LIBRARY = re.compile(r".*/lib(64)?/(python|pypy)3\.\d+t?")
_IN_AN_ENVIRONMENT = ("include", "share", "pkgs", "envs")
_NAMES_TOLD = 8


def find_secrets(top: Path) -> list[Path]:
    """Lists the secret files below a folder, sorted, without following links. If `top` is a file, the list is empty."""
    found: list[Path] = []
    pending = [] if _PACKAGE_FOLDER.fullmatch(top.name) else [str(top)]
    while pending:
        folder = pending.pop()
        try:
            with os.scandir(folder) as listing:
                entries = {entry.name: entry for entry in listing}
        except OSError:
            continue
        installed = _IN_AN_ENVIRONMENT if "pyvenv.cfg" in entries or "conda-meta" in entries else ()
        in_ssh_folder = os.path.basename(folder) == ".ssh"
        for name, entry in entries.items():
            if entry.is_dir(follow_symlinks=False):
                if name == ".git":
                    found += _git_logins(Path(entry.path))
                holds_packages = _PACKAGE_FOLDER.fullmatch(name) or _STANDARD_LIBRARY.fullmatch(entry.path)
                if not (holds_packages or name in installed):
                    pending.append(entry.path)
            elif _holds_secrets(entry.path, name, in_ssh_folder or f"{name}.pub" in entries):
                found += _with_target(Path(entry.path), top)
    return sorted(set(found))


def is_secret(path: Path) -> bool:
    return _holds_secrets(str(path), path.name, path.parent.name == ".ssh" or os.path.exists(f"{path}.pub"))


def _holds_secrets(path: str, name: str, placed_like_a_key: bool) -> bool:
    name = name.lower()
    if name.endswith(".env") or _SECRET_NAME.fullmatch(name):
        return not _TEMPLATE_NAME.search(name)
    may_be_key = placed_like_a_key or name.endswith(_KEY_ENDINGS) or name.startswith("id_")
    if not (may_be_key and os.path.isfile(path) and os.access(path, os.R_OK)):
        return False
    with open(path, "rb") as file:
        return bool(_KEY_START.match(file.read(100)))


def _git_logins(git_folder: Path) -> list[Path]:
    """The settings files that hold a login, in a `.git` folder and in those of its submodules."""
    found: list[Path] = []
    for parent, folders, files in os.walk(git_folder):
        if "HEAD" in files:
            folders[:] = [name for name in folders if name in ("modules", "worktrees")]
        for path in (Path(parent, name) for name in files if name in ("config", "config.worktree")):
            if path.is_file() and os.access(path, os.R_OK) and _GIT_LOGIN.search(path.read_bytes()):
                found.append(path)
    return found


def _with_target(path: Path, top: Path) -> list[Path]:
    """The secret file and, if it is a link, its target below `top`, which holds the secrets whatever its name."""
    if not path.is_symlink():
        return [path] if path.is_file() else []
    target, real_top = Path(os.path.realpath(path)), os.path.realpath(top)
    if not os.path.isfile(target) or _TEMPLATE_NAME.search(target.name.lower()):
        return []
    return [path, top / target.relative_to(real_top)] if target.is_relative_to(real_top) else [path]


def unnamed(secrets: Iterable[Path], named: Collection[Path]) -> list[Path]:
    """The secret files that the user did not name, either directly or through a link."""
    real = {os.path.realpath(path) for path in named}
    return [path for path in secrets if os.path.realpath(path) not in real]


def left_out_notice(secrets: Iterable[Path], mend: str) -> list[str]:
    """A line that tells the user which secret files were left out, or no line if there are none."""
    names = sorted({os.path.relpath(path) if path.is_relative_to(Path.cwd()) else str(path) for path in secrets})
    more = f" and {len(names) - _NAMES_TOLD} more" if len(names) > _NAMES_TOLD else ""
    return [f"left out, as such files hold secrets: {', '.join(names[:_NAMES_TOLD])}{more}; {mend}"] if names else []
