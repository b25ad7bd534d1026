"""Installs one version of an npm or PyPI package into bench's cache. Nothing here starts the harness."""

import json
import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from .cache import cache_folder, is_made, make_once
from .errors import HarnessError
from .host_commands import run_on_host
from .profile import Profile
from .runtimes import find_node, find_python


@dataclass(frozen=True)
class Package:
    registry: Literal["npm", "pip"]
    name: str
    version: str
    runtime: str | None
    """The range of versions of Node or Python that it runs on."""
    cache: Path | None = None
    """A folder to use in place of bench's cache."""
    is_adapter: bool = False
    """An adapter gets no optional dependencies. They hold its own copy of the harness, which must not be what runs."""

    def __str__(self) -> str:
        return f"{self.name}@{self.version}"

    @property
    def folder(self) -> Path:
        kind = "adapter" if self.is_adapter else self.registry
        return (self.cache or cache_folder()) / "installs" / re.sub(r"[/\[\],]", "+", f"{kind}-{self}")

    @property
    def programs(self) -> Path:
        """The folder of the commands that it installs."""
        return self.folder / ("node_modules/.bin" if self.registry == "npm" else "bin")

    @property
    def installed(self) -> bool:
        return is_made(self.folder)

    def install(self) -> None:
        """Does nothing if it is installed. Raises HarnessError."""
        make_once(self.folder, self._fill)

    def _fill(self, folder: Path) -> None:
        found = self._with_npm(folder) if self.registry == "npm" else self._with_pip(folder)
        if found != self.version:
            raise HarnessError(
                f"{self.registry} installed {self.name} {found}, not {self.version}; give a full version"
            )

    def _with_npm(self, folder: Path) -> str:
        npm, env = find_npm(self)
        (folder / "package.json").write_text('{"private": true}\n')
        command = [npm, "install", "--prefix", str(folder), "--save-exact", "--no-audit", "--no-fund", str(self)]
        # Override the user's npm settings, which could skip the platform's binary or the script that installs it.
        command += ["--omit=optional" if self.is_adapter else "--include=optional", "--ignore-scripts=false"]
        run_on_host(command, folder, f"installing {self} with npm", env)
        manifest = json.loads((folder / "node_modules" / self.name / "package.json").read_bytes())
        self._link_commands(manifest.get("bin"))
        return manifest["version"]

    def _link_commands(self, commands: dict[str, str] | str | None) -> None:
        """Points the package's commands at its own files. npm can lose one whose name a dependency also uses."""
        if isinstance(commands, dict):
            self.programs.mkdir(exist_ok=True)
            for name, file in commands.items():
                link, target = self.programs / Path(name).name, Path("..", self.name, file)
                if (self.programs / target).is_file():
                    link.unlink(missing_ok=True)
                    link.symlink_to(target)
                    link.chmod(0o755)

    def _with_pip(self, folder: Path) -> str:
        what, python = f"installing {self} with pip", [str(folder / "bin/python"), "-I"]
        make_virtualenv(find_python(self.runtime, str(self)), folder, [f"{self.name}=={self.version}"], what)
        ask = "import importlib.metadata, sys; print(importlib.metadata.version(sys.argv[1]))"
        return run_on_host([*python, "-c", ask, self.name.partition("[")[0]], folder, what).strip()


def make_virtualenv(python: Path, folder: Path, pip_arguments: Sequence[str], what: str) -> None:
    """Makes a virtualenv, and runs `pip install` in it. Raises HarnessError, which says that `what` failed."""
    run_on_host([str(python), "-I", "-m", "venv", str(folder)], folder, what)
    # Compile now. The install is read-only in the sandbox, so every session would otherwise compile it again.
    options = ["--compile", "--no-input", "--no-user", "--disable-pip-version-check", "--quiet"]
    run_on_host([str(folder / "bin/python"), "-I", "-m", "pip", "install", *options, *pip_arguments], folder, what)


def find_npm(package: Package) -> tuple[str, dict[str, str]]:
    """The npm for this package, and the environment to run it in. Raises HarnessError."""
    node = find_node(package.runtime, str(package))
    # Put this Node first on PATH, because npm and the package's install scripts use the first one that they find.
    path = os.pathsep.join([str(node.parent), *os.get_exec_path()])
    npm = shutil.which("npm", path=path)
    if npm is None:
        raise HarnessError(f"installing {package} needs npm, and there is none beside {node} or on PATH")
    return npm, {**os.environ, "PATH": path}


def package_of(profile: Profile) -> Package | None:
    install = profile.data.get("install")
    if not install or profile.version is None:
        return None
    if install.get("npm"):
        return Package("npm", install["npm"], profile.version, install.get("node"))
    return Package("pip", install["pip"], profile.version, install.get("python"))


def adapters_of(profile: Profile) -> dict[str, Package]:
    """The adapter of each entry that has one."""
    return {
        name: Package("npm", adapter["npm"], adapter["version"], adapter.get("node"), is_adapter=True)
        for name, entry in profile.entries.items()
        if (adapter := entry.get("adapter"))
    }
