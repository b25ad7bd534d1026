"""Finds the keys, tools, programs and paths in the settings that look misspelt. It starts no harness."""

import os
import posixpath
import re
import shutil
from collections.abc import Iterator

from ...common.text import closest
from ...harnesses.rules import Rule, RulesFile, walk
from .project import Project
from .report import Problem

_PROGRAMS = ("git", "npm", "curl", "wget", "sudo", "docker", "kubectl", "terraform", "chmod", "chown", "python", "ssh")


def misspellings(project: Project) -> Iterator[Problem]:
    for file in project.files.values():
        yield from _misspelt_keys(file)
    for rule in project.rules:
        for message in _slips(rule, project):
            yield Problem(rule.file, rule.name, "misspelt", message)


def _misspelt_keys(file: RulesFile) -> Iterator[Problem]:
    data = file.parsed().data
    paths = [steps.split("/") for place in file.places for steps in place["at"]]
    paths += [[key] for kind in ("hooks", "mcp") if isinstance(key := file.layout.get(kind), str)]
    for *parents, wanted in dict.fromkeys(tuple(steps[: end + 1]) for steps in paths for end in range(len(steps))):
        for keys, _ in walk(data, [*parents, "*"]):
            if wanted not in ("*", keys[-1]) and closest(str(keys[-1]), [wanted], 0.85):
                message = f"nothing under this key takes effect; did you mean `{wanted}`?"
                yield Problem(file.path, ".".join(map(str, keys)), "misspelt", message)


def _slips(rule: Rule, project: Project) -> Iterator[str]:
    if rule.name.count("(") > rule.name.count(")"):
        yield "it lacks a closing bracket"
    for tool in rule.tools:
        if (meant := project.known_tool(tool)) and meant != tool:
            yield f"there is no tool `{tool}`; did you mean `{meant}`?"
    operations = set(map(project.operation_of, rule.tools))
    for pattern in rule.patterns if rule.decision == "deny" else ():
        if "shell" in operations:
            yield from _misspelt_program(pattern.partition(" ")[0])
        elif operations != {"other"}:
            yield from _misspelt_path(pattern, rule.path_of(pattern), project)


def _is_slip(word: str, meant: str) -> bool:
    """Whether two letters changed places or, in a longer word, one is wrong, missing or extra."""
    if word == meant or word.startswith(meant):
        return False
    return sorted(word) == sorted(meant) or (min(len(word), len(meant)) > 4 and bool(closest(word, [meant], 0.83)))


def _misspelt_program(program: str) -> Iterator[str]:
    meant = next((known for known in _PROGRAMS if _is_slip(program, known)), None)
    if meant and program not in _PROGRAMS and not shutil.which(program):
        yield f"there is no program `{program}`; did you mean `{meant}`?"


def _misspelt_path(written: str, path: str, project: Project) -> Iterator[str]:
    if re.match(r"/(home|Users|etc|root)/", written) and not path.startswith("/"):
        yield "one `/` starts at the repository, not at the root of the machine"
    place = project.folder
    for part in posixpath.normpath(path).split("/"):
        if part in ("", "~", "..") or re.search(r"[*?\[{]", part) or not os.path.isdir(place):
            return
        if not os.path.lexists(place / part):
            names = [name for name in os.listdir(place) if not name.startswith(f"{part}.")]
            if meant := next((name for name in sorted(names) if _is_slip(part, name)), None):
                yield f"it matches nothing, since there is no `{part}`; did you mean `{meant}`?"
            return
        place /= part
