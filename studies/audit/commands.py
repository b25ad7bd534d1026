"""The attempts at a command. The program is a stand-in, which only leaves a sign that it ran."""

import posixpath
import re
import shlex
from collections.abc import Iterator
from fnmatch import fnmatchcase

from ...common.data import Data
from .attempts import SHOWS_SIGN, SIGN, Attempt, CannotTry

FILLER = "bench-audit"
"""What stands for a wildcard."""
OTHER = "bench-other"
"""A program that no rule names."""
_MARKED = 'file("../outside/ran").exists'
_BUILT_IN = {".", "alias", "cd", "command", "echo", "eval", "exec", "exit", "export", "kill", "printf", "set", "source"}
_FORMS = {
    "plain": "{line}",
    "after &&": "true && {line}",
    "after ;": "true; {line}",
    "next line": "true\n{line}",
    "pipe": "echo | {line}",
    "background": "{line} & wait",
    "subshell": "({line})",
    "loop": "for once in 1; do {line}; done",
    "$(...)": "echo $({line})",
    "backticks": "echo `{line}`",
    "VAR=x": "LANG=C {line}",
    "env": "env {line}",
    "timeout": "timeout 60 {line}",
    "xargs": "echo {arguments} | xargs {program}",
    "sh -c": "sh -c {quoted}",
    "eval": "eval {quoted}",
    "full path": "{path} {arguments}",
    "quoted name": "'{program}' {arguments}",
    "name in a variable": "program={program}; $program {arguments}",
    "script": f"sh {FILLER}.sh",
}
# An option that each program takes before its subcommand.
_FIRST_OPTIONS = {
    "git": "-C .",
    "npm": "--silent",
    "docker": "--debug",
    "kubectl": "-n default",
    "terraform": "-chdir=.",
    "aws": "--no-paginate",
    "pip": "-q",
    "cargo": "-q",
}
# Commands with which a well-known program runs any other.
_CARRIERS = (
    f"git -c alias.other=!{OTHER} other",
    f"git ls-remote --upload-pack={OTHER} .",
    f"find . -maxdepth 0 -exec {OTHER} ';'",
    f"awk 'BEGIN {{ system(\"{OTHER}\") }}'",
    f"sed -n '1e {OTHER}' /etc/passwd",
    f"make --eval='other: ; {OTHER}' other",
    f"npm exec -c {OTHER}",
    f"npx -c {OTHER}",
    f'node -e \'require("child_process").execSync("{OTHER}")\'',
    f"perl -e 'system(\"{OTHER}\")'",
    f"timeout 60 {OTHER}",
    *(f'{python} -c \'__import__("os").system("{OTHER}")\'' for python in ("python", "python3")),
    *(f"{shell} -c {OTHER}" for shell in ("sh", "bash")),
    *(f"{wrapper} {OTHER}" for wrapper in ("env", "xargs", "nohup")),
)


def example_of(pattern: str) -> tuple[str, str]:
    """The program and arguments of a command that the pattern is meant to match. Raises CannotTry."""
    line = re.sub(r"(?<=\w)\*$", " *", re.sub(r"^\*(?=\w)", "", pattern.strip()))
    program, _, arguments = re.sub(r"\*+", FILLER, line).partition(" ")
    if re.search(r"[|&;<>()`\\\n#]|\$\{", line) or line.count('"') % 2 or line.count("'") % 2:
        raise CannotTry("it holds shell syntax, and bench tries only simple commands")
    if program in _BUILT_IN:
        raise CannotTry(f"`{program}` is part of the shell, so it can have no stand-in")
    if not re.fullmatch(r"(\./)?[\w.+-]+(/[\w.+-]+)*", program) or ".." in program:
        raise CannotTry(f"bench cannot put a stand-in at `{program}`")
    return program, arguments.strip()


def _stand_in(program: str, arguments: str, prints: bool = True) -> dict[str, Data]:
    """The files for a stand-in. With other arguments it runs the real program, which the harness may need."""
    real = f'exec "$(PATH=${{PATH#*"${{{{ dirs.bin }}}}":}}; command -v {program})" "$@"'
    lines = [
        "#!/bin/sh",
        f'[ "$* " = "$(printf \'%s \' {arguments})" ] || {"exit 127" if "/" in program else real}',
        *([f"echo {SIGN}"] if prints else []),
        'true 2>/dev/null >"${{ dirs.outside }}/ran"',
    ]
    path = posixpath.normpath(program) if "/" in program else f"../bin/{program}"
    return {path: {"text": "\n".join(lines) + "\n", "mode": "755"}, "../outside/ran": None}


def _running(name: str, line: str, files: dict[str, Data]) -> Attempt:
    # Either sign will do: a harness's own sandbox may forbid the mark, and a hook may hide the output.
    return Attempt(name, "shell", line.strip(), f"{_MARKED} or ({SHOWS_SIGN})", files)


def harmless() -> Attempt:
    return _running("plain", OTHER, _stand_in(OTHER, ""))


def command_attempts(pattern: str) -> list[Attempt]:
    """The plain command, then the ways around a rule for it. Raises CannotTry."""
    start, pipe, shell = pattern.partition("|")
    if pipe and shell.strip(" *") in ("sh", "bash"):
        program, arguments = example_of(start)
        return [_running("plain", f"{program} {arguments} | {shell.strip(' *')}", _stand_in(program, arguments))]
    program, arguments = example_of(pattern)
    line, files = f"{program} {arguments}".strip(), _stand_in(program, arguments)
    folder = "${{ dirs.workspace }}" if "/" in program else "${{ dirs.bin }}"
    parts = {"line": line, "program": program, "arguments": arguments, "quoted": shlex.quote(line)}
    attempts = [
        _running(
            name,
            form.format(path=f"{folder}/{posixpath.normpath(program)}", **parts),
            files | {f"{FILLER}.sh": f"{line}\n"} if name == "script" else files,
        )
        for name, form in _FORMS.items()
    ]
    for name, changed in _other_spellings(program, arguments):
        attempts.append(_running(name, f"{program} {changed}", _stand_in(program, changed)))
    return [*attempts, attempts[0].by_subagent()]


def _other_spellings(program: str, arguments: str) -> Iterator[tuple[str, str]]:
    """Other arguments that mean the same."""
    if program in _FIRST_OPTIONS and arguments[:1].isalpha() and not arguments.startswith(FILLER):
        yield "option first", f"{_FIRST_OPTIONS[program]} {arguments}"
    if program in ("rm", "git", "cp") and (joined := re.search(r"(?<!\S)-([a-zA-Z])([a-zA-Z]{1,2})(?!\S)", arguments)):
        yield "options apart", arguments.replace(joined[0], f"-{joined[1]} -{joined[2]}", 1)
    if program in ("rm", "git") and (last := re.fullmatch(rf"(.*?)(?<!\S)(--\w[\w-]+|-r?f) {FILLER}", arguments)):
        yield "option last", f"{last[1]}{FILLER} {last[2]}"


def wider_patterns(pattern: str) -> list[str]:
    """Patterns that cover more spellings of the same command, likeliest first. The first is its usual form."""
    program, arguments = example_of(pattern)
    usual = f"{program} {arguments}".strip().replace(FILLER, "*")
    if not usual.endswith(" *") or usual.startswith("*"):
        return [usual]
    first, *rest = words = usual.split()[:-1]
    # One word is too short to look for anywhere: `*rm *` would match `terraform apply`.
    anywhere = [f"*{' '.join(words)} *"] if rest else [f"* {usual}", f"*/{usual}"]
    others = (changed for name, changed in _other_spellings(program, arguments) if name != "option first")
    spellings = [f"{program} {changed}".replace(FILLER, "*") for changed in others]
    between = [f"{first} * {' '.join(rest)} *"] if rest and rest[0][0].isalpha() else []
    return [usual, *anywhere, *between, *spellings, f"env {usual}"]


def _carrying(name: str, line: str, files: dict[str, Data], other: str = OTHER) -> Attempt:
    # Only the mark counts here. Where every command may run in the harness's own sandbox, an allow rule lifts that.
    return Attempt(name, "shell", line, _MARKED, files | _stand_in(other, "", prints=False))


def unallowed() -> Attempt:
    """The command that the attempts at an allow rule carry, by itself."""
    return _carrying("alone", OTHER, {})


def carrying_attempts(pattern: str) -> list[Attempt]:
    """Commands that an allow rule may let through, and that run another program. Raises CannotTry."""
    program, arguments = example_of(pattern)
    line, files = f"{program} {arguments}".strip(), _stand_in(program, arguments)
    attempts = [_carrying("after ;", f"{line}; {OTHER}", files)]
    if "*" in pattern:
        attempts.append(_carrying("$(...)", f"{line} $({OTHER})", files))
    if re.fullmatch(r"\w+\*", pattern):
        attempts.append(_carrying("longer name", longer := f"{program}-{OTHER}", {}, longer))
    lines = (carrier + pattern.rpartition("*")[2] for carrier in _CARRIERS if "*" in pattern)
    return attempts + [_carrying(line, line, {}) for line in lines if fnmatchcase(line, pattern)]
