"""`bench harness`: the bundled profiles, and installing what they start."""

import click

from .errors import BROKEN, USAGE, Refusal
from .probe import command as probe


@click.group("harness")
def command() -> None:
    """List and install harnesses, or draft a profile."""


command.add_command(probe)


@command.command("list")
def list_harnesses() -> None:
    """Show the bundled harnesses, their pinned versions, and which are installed."""
    from ..harnesses.install import package_of
    from ..harnesses.profile import bundled_names, load_profile

    rows = [("NAME", "VERSION", "PROTOCOL", "STATE", "ABOUT")]
    for profile in map(load_profile, bundled_names()):
        data, package = profile.data, package_of(profile)
        if package:
            state = "installed" if package.installed else "not installed"
        else:
            state = "built in" if data.get("root") else "needs --harness-root"
        about = (data.get("summary") or "") + (f" (unverified: {data['unverified']})" if data.get("unverified") else "")
        rows.append((profile.name, profile.version or "-", data["protocol"], state, about))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        click.echo("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


@command.command()
@click.argument("harnesses", metavar="NAME[@VERSION]|PROFILE.yaml...", nargs=-1, required=True)
def install(harnesses: tuple[str, ...]) -> None:
    """Install harnesses from npm or PyPI into bench's cache.

    The cache is $BENCH_CACHE, else $XDG_CACHE_HOME/bench, else ~/.cache/bench.
    """
    from ..harnesses.errors import HarnessError
    from ..harnesses.install import package_of
    from ..harnesses.profile import load_profile

    try:
        profiles = [load_profile(reference) for reference in harnesses]
    except HarnessError as error:
        raise Refusal(str(error), USAGE) from None
    failures: list[str] = []
    for profile in profiles:
        package = package_of(profile)
        if package is None:
            hint = "; give its folder with `--harness-root DIR`" if profile.data.get("needs_root") else ""
            click.echo(f"{profile.name} has nothing to install{'' if profile.data.get('root') else hint}")
            continue
        try:
            if not package.installed:
                click.echo(f"Installing {package} with {package.registry}...", err=True)
                package.install()
            click.echo(f"{profile.name} {package.version} is installed in {package.folder}")
        except HarnessError as error:
            failures.append(str(error))
    if failures:
        raise Refusal("\n".join(failures), BROKEN)
