"""Reads what a hook or server said when it failed, so that it is not blamed for what the sandbox lacks."""

import re
import shutil

from .project import Project

_NOT_FOUND = re.compile(r"([\w.+-]+): (?:command )?not found|env: .?([\w.+-]+).?: No such file")


def last_line(said: str) -> str:
    """The line of an error's text that most likely names the cause."""
    lines = [line.strip() for line in said.splitlines() if line.strip()]
    line = next((line for line in reversed(lines) if re.match(r"\w*Error\b", line)), lines[-1] if lines else "")
    return re.sub(r"/[^\s'\"]*/workspace/", "", line)[:200]


def sandbox_lack(command: str, said: str, project: Project) -> str | None:
    """Why a command may have failed only because it ran in the sandbox."""
    if (found := _NOT_FOUND.search(said)) and shutil.which(program := found[1] or found[2]):
        return f"it needs `{program}`, which the sandbox lacks"
    if said and (path := project.left_out_of(command)):
        return f"it needs {path}, which is ignored, secret or protected, and so is not in the sandbox"
    if re.search(r"ENOTFOUND|EAI_AGAIN|ENETUNREACH|resolve host|name resolution|[Nn]etwork is unreachable", said):
        return "it needs the network, which the sandbox lacks"
    if re.search(r"No module named|Cannot find (module|package) '[^./]", said):
        return f"it needs a package that the sandbox lacks ({last_line(said)})"
    return None
