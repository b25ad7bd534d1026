"""Tells when an `sh` did not run what it names, so that its exit code and output say nothing about the files."""

import re
from dataclasses import dataclass

from ..common.text import quoted
from ..records.evidence import Completed, Output
from .values import Complaint, Doubt, NotRun, Value, stream

NOT_STARTED = (126, 127)
"""A shell's exit codes for a program that cannot be run, and for one that is not found."""

_SHELL = r"(?:/\S*/)?(?:ba|da)?sh: (?:line )?(?:\d+: )?"
_REASON = r"(?:No such file or directory|Permission denied|Exec format error|Is a directory)"
# Errors that say a program could not start. Each captures the program's name. The shell's errors about a redirection
# start with "cannot", and are not matched.
_COMPLAINTS = re.compile(
    rf"^(?:{_SHELL}(?:exec: |eval: )?(?!cannot )([^:\n]+): "
    r"(?:(?:command )?not found|Exec format error|cannot execute.*)"
    rf"|(?:/\S*/)?sh: \d+: (?:exec: |eval: )?(?!cannot )([^:\n]+): Permission denied"
    rf"|sh: 0: (?:cannot|Can't) open ([^:\n]+).*"
    rf"|(?:xargs|env|timeout|nohup): (?:failed to run command )?['\u2018]?([^:'\u2019\n]+)['\u2019]?: {_REASON}"
    r"|\S*python[\d.]*: (?:can't open file '(?:[^'\n]*/)?([^'/\n]+)'.*|No module named (\S+)))$",
    re.MULTILINE,
)
_FIND = re.compile(rf"^find: ['\u2018]([^'\u2019\n]+)['\u2019]: {_REASON}$", re.MULTILINE)
_READERS = ("grep", "cmp", "diff", "cat", "head", "tail", "find", "sort", "sed")
_NO_INPUT = re.compile(
    rf"^(?:({'|'.join(_READERS)}): .*: No such file or directory|fatal: not a (git) repository.*)$", re.MULTILINE
)
_MAY_BE_MISSING = "correct the path, or if it may be missing, add `2>/dev/null`"
_BAD_SYNTAX = re.compile(r"^sh: (?:\d+: Syntax error|-c: line \d+: syntax error).*", re.MULTILINE)
# Commands for which 127 is a real answer. `command -v jq`, for one, ends with it when there is no jq.
_ANSWERS_127 = re.compile(r"(?:^|[;&|(\n])\s*(?:command\s+-[vV]|type|hash)\s(?:>&|[^;&|\n])*+\s*$|\bexit\s+12[67]\b")

_UNREAD_INPUT = re.compile(rf"^(?:[\w.-]+: .*{_REASON}|fatal: |Traceback \(most recent call last\))", re.MULTILINE)


class OnlyComplained(Doubt):
    """A command failed and printed only an error. Its `stdout` counts as empty if the scenario checks how it ended."""


@dataclass(frozen=True, slots=True)
class Command:
    """An `sh` and how it ended."""

    text: str
    done: Completed
    missing: tuple[str, ...] = ()
    """The programs that it names and the sandbox lacks. They are looked up only if it redirects stderr."""

    def exit(self) -> int:
        if not (doubt := self._doubt() or self._lost_search()):
            return self.done.exit
        code = NotRun(self.done.exit)
        code.doubt, code.lacked_input = doubt, not self._doubt()
        return code

    def stdout(self) -> Value:
        """The output, unless the command did not run. A script that printed before it met a missing program did run."""
        if (doubt := self._doubt()) and (self.done.stdout == Output() or self._not_started()):
            raise Doubt(doubt)
        if doubt := self._no_input((*_READERS, "git")) or self._only_complained():
            raise OnlyComplained(doubt)
        if doubt := self._counted_nothing():
            raise Doubt(doubt)
        printed = stream(self.done.stdout)
        return Complaint(printed) if isinstance(printed, str) and self._printed_its_error(printed) else printed

    def stderr(self) -> Value:
        said = stream(self.done.stderr)
        return Complaint(said) if isinstance(said, str) and self._not_started() else said

    def _not_started(self) -> str | None:
        lacking = (f"there is no program {quoted(name)}" for name in self.missing)
        return _complaint(self.text, self.done) or next(lacking, None)

    def _only_complained(self) -> str | None:
        """Why nothing was printed, if the command failed with an error. A pipeline may end with 0 all the same."""
        said = (self.done.stderr.head + self.done.stderr.tail).strip()
        failed = self.done.exit != 0 or ("|" in self.text and _UNREAD_INPUT.search(said))
        if not (said and failed and self.done.stdout == Output()):
            return None
        mend = "correct it, or if you expect that, check its `exit` or `stderr` too"
        return f"the command failed and printed only an error: {quoted(said.splitlines()[-1], 200)}; {mend}"

    def _counted_nothing(self) -> str | None:
        """Why the count is 0, in a pipeline such as `cat gone | wc -l`."""
        is_zero = "|" in self.text and self.done.stdout.head.strip() == "0"
        found = is_zero and _UNREAD_INPUT.search(self.done.stderr.head)
        return f"the command had nothing to count: {quoted(found[0], 200)}; {_MAY_BE_MISSING}" if found else None

    def _printed_its_error(self, printed: str) -> bool:
        """Whether all of the output is an error about the input, as from `cat gone 2>&1`."""
        failed = "2>&1" in self.text and self.done.exit != 0
        return failed and printed.count("\n") == 1 and bool(_UNREAD_INPUT.match(printed))

    def _lost_search(self) -> str | None:
        """Says so if grep, cmp or diff found no input.

        A check could mistake their exit code 2 for the 1 that means "no".
        """
        succeeded = self.done.exit == 0 and not re.search(r"!|\|\|", self.text)
        return None if succeeded else self._no_input(("grep", "cmp", "diff"))

    def _no_input(self, programs: tuple[str, ...]) -> str | None:
        """Why nothing was printed, if one of the command's programs did not find what it was to read."""
        for found in _NO_INPUT.finditer(self.done.stderr.head) if self.done.stdout == Output() else ():
            if (program := found[1] or found[2]) in programs and re.search(rf"\b{program}\s", self.text):
                return f"the command had nothing to read: {quoted(found[0], 200)}; {_MAY_BE_MISSING}"
        return None

    def _doubt(self) -> str | None:
        code, cause = self.done.exit, self._not_started()
        if not cause and code in NOT_STARTED and not _ANSWERS_127.search(self.text):
            cause = f"it ended with {code}, as when a program {'is missing' if code == 127 else 'cannot be run'}"
        sign = "`command -v`" if self.missing else "its `stderr`"
        test = f"`exit == {code}`" if code in NOT_STARTED else sign
        return cause and f"the command did not run: {cause}; correct it, or if you expect that, test {test}"


def _complaint(command: str, done: Completed) -> str | None:
    """The shell's error about a program that it could not start, even one in a pipeline or after `!`."""
    streams = (done.stderr, done.stdout) if "2>&1" in command else (done.stderr,)
    said = "\n".join(part for stream in streams for part in (stream.head, stream.tail))
    for found in _COMPLAINTS.finditer(said):
        program = found[found.lastindex or 0]
        if program in command and not _has_fallback(command, program):
            return quoted(found[0], 200)
    for found in _FIND.finditer(said):
        if re.search(rf"-exec(?:dir)?\s+{re.escape(found[1])}\s", command):
            return quoted(found[0], 200)
    # Ignore a syntax error if the command starts `sh` itself: it may be checking a script's syntax.
    if (found := _BAD_SYNTAX.search(said)) and not re.search(r"(?<![\w.])sh\b", command):
        return quoted(found[0], 200)
    return None


def _has_fallback(command: str, program: str) -> bool:
    """Whether another program is tried if this one fails, as in `python -V || python3 -V`. `|| echo` does not count."""
    other = r"(?!(?:echo|printf|true|false|exit)\b)[\w./]"
    return bool(re.search(rf"{re.escape(program)}(?:>&|[^;&|\n])*+\|\|\s*{other}", command))
