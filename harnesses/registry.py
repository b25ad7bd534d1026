"""Lists a package's releases by asking npm or pip, so that the user's own registry settings apply."""

import json
import re
import sys
from pathlib import Path

from .errors import HarnessError
from .host_commands import run_on_host
from .install import Package, find_npm


def published_versions(package: Package, cwd: Path) -> list[str]:
    """Every version of the package, pre-releases included, in no fixed order. Raises HarnessError."""
    what = f"listing the releases of {package.name} with {package.registry}"
    if package.registry == "npm":
        npm, env = find_npm(package)
        # By default npm goes on trying an unreachable registry for over a minute.
        retries = ["--fetch-retries=1", "--fetch-retry-mintimeout=500"]
        command = [npm, "view", "--prefix", str(cwd), *retries, "--json", "--", package.name, "versions"]
        said = run_on_host(command, cwd, what, env)
        try:
            listed: str | list[str] = json.loads(said)
        except ValueError:
            raise HarnessError(f"{what} failed: the registry names no versions") from None
        return [listed] if isinstance(listed, str) else listed
    options = ["--pre", "--ignore-requires-python", "--retries=1", "--no-input", "--disable-pip-version-check"]
    command = [sys.executable, "-I", "-m", "pip", "index", "versions", *options, "--", package.name.partition("[")[0]]
    found = re.search(r"(?m)^Available versions: (.+)", run_on_host(command, cwd, what))
    if not found:
        raise HarnessError(f"{what} failed: the registry names no versions")
    return found[1].split(", ")
