"""`bench harness`: the bundled profiles, and installing what they start."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..reports.style import Painter, one_line
from .completion import complete_harnesses
from .errors import BROKEN, Refusal, tell
from .options import HARNESS, color_option
from .probe import command as probe
from .show import command as show

if TYPE_CHECKING:
    from ..harnesses.install import Package
    from ..harnesses.python_project import PythonProject


@click.group("harness")
def command() -> None:
    """List, show and install harnesses, or draft a profile."""


command.add_command(probe)
command.add_command(show)


@command.command("list")
@color_option
def list_harnesses(color: str) -> None:
    """Show the bundled harnesses, their pinned versions, and which are installed."""
    from ..harnesses.install import package_of
    from ..harnesses.profile import bundled_names, load_profile
    from ..reports.terminal import table

    rows: list[tuple[str, ...]] = []
    for profile in map(load_profile, bundled_names()):
        data, package = profile.data, package_of(profile)
        if package:
            state = "installed" if package.installed else "not installed"
        else:
            state = "built in" if data.get("root") else "needs --harness-root"
        about = (data.get("summary") or "") + (f" (unverified: {data['unverified']})" if data.get("unverified") else "")
        rows.append((profile.name, profile.version or "-", data["protocol"], state, about))
    headings = ("name", "version", "protocol", "state", "summary")
    print(table(headings, rows, Painter.for_stream(sys.stdout, color), numbers_from=5))


@command.command()
@click.argument("harnesses", metavar=f"{HARNESS}...", nargs=-1, required=True, shell_complete=complete_harnesses)
@click.option(
    "--harness-root",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="The harness's folder, to install the Python libraries that it declares.",
)
def install(harnesses: tuple[str, ...], harness_root: Path | None) -> None:
    """Install harnesses from npm or PyPI into bench's cache.

    The cache is $BENCH_CACHE, else $XDG_CACHE_HOME/bench, else ~/.cache/bench.
    """
    from ..harnesses.errors import HarnessError
    from ..harnesses.harness import open_harness
    from ..harnesses.install import adapters_of

    try:
        opened = [open_harness(reference, harness_root) for reference in harnesses]
        projects = [harness.python_project() for harness in opened]
    except HarnessError as error:
        raise Refusal(str(error)) from None
    failures: list[str] = []
    for harness, project in zip(opened, projects, strict=True):
        profile, package, adapters = harness.profile, harness.package, adapters_of(harness.profile)
        if package is None and project is None and not adapters:
            hint = "; give its folder with `--harness-root DIR`" if profile.data.get("needs_root") else ""
            print(f"{profile.name} has nothing to install{'' if harness.source else hint}")
        try:
            if package:
                _install(package, profile.name)
            if project:
                _install_libraries(project)
        except HarnessError as error:
            failures.append(str(error))
            continue
        for entry, adapter in adapters.items():
            try:
                _install(adapter, adapter.name)
            except HarnessError as error:
                tell(f"warning: scenarios with `entry: {entry}` will be skipped on {profile.name}: {error}")
    if failures:
        raise Refusal("\n".join(failures), BROKEN)


def _install_libraries(project: "PythonProject") -> None:
    if not project.libraries:
        print(one_line(f"{project.source} declares no libraries, and runs on {project.base_python()}"))
        return
    if not project.installed:
        tell(f"installing with pip: {', '.join(project.libraries)}")
        project.install()
    print(one_line(f"the libraries of {project.source} are installed in {project.folder}"))


def _install(package: "Package", name: str) -> None:
    if not package.installed:
        tell(f"installing {package} with {package.registry}")
        package.install()
    print(one_line(f"{name} {package.version} is installed in {package.folder}"))
