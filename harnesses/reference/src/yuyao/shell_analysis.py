"""Works out what a shell line would do: the programs that it runs, and the files that it names or would reach.

It only reads the text and is not a sandbox. When in doubt it assumes a change, but it cannot see into a script.
"""

import glob
import os
import re
from collections.abc import Iterator
from pathlib import Path

from .shell_syntax import MAX_DEPTH, UNKNOWN, Command, Unparsable, parse


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


KEYWORDS = _names("! { } if then elif else fi while until do done esac coproc")
SHELLS = _names("sh bash dash zsh ksh")
WRAPPERS = _names("env command builtin exec nohup nice ionice time timeout sudo doas setsid stdbuf xargs busybox flock")
READERS = _names(
    ": [ basename cat cd cmp cut df diff dirname du echo egrep false fgrep find for grep head id ls nl od printf pwd "
    "readlink realpath rg seq sha256sum sleep sort stat tac tail test tr true uname wc which whoami"
)
GIT_READERS = _names("status diff log show blame grep ls-files rev-parse")
WRITING_OPTION = {
    "find": r"-(delete|exec|ok|fprint|fls)",
    "sort": r"-[a-z]*o|--o|--co",
    "rg": r"--pre|--hostname-bin",
    "git": r"--output|--ext-diff|--open|-O",
    "printf": r"-v",
}
ROUTINE = _names("mkdir touch cp tee make pytest")
NETWORK = r"(curl|wget|ssh|scp|sftp|nc|telnet)( |$)|git (clone|fetch|pull|push)\b|(npm|pip3?) (install|publish)\b"
NAMES_ONLY = _names("ls stat du test [ cd")
RECURSIVE = _names("rg ag tar zip rsync")
RECURSIVE_ON_REQUEST = _names("grep egrep fgrep cp diff rm chmod")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*\+?=")


class Program:
    """One program that a line starts. A wrapper and what it wraps are two."""

    def __init__(self, words: list[str], plain: bool = True) -> None:
        self.name = os.path.basename(words[0])
        self.arguments = words[1:]
        self.text = " ".join([self.name, *self.arguments])
        self.plain = plain and "/" not in words[0]  # found on PATH, with the session's own environment
        self.unknown = self.name != "[" and re.search(r"[\0*?\[{]", self.name) is not None

    def spellings(self) -> list[str]:
        """Its text, with and without the options before a subcommand, so `git -C . push` matches `git push`."""
        rest = self.arguments
        while rest and rest[0].startswith("-"):
            rest = rest[2:] if rest[0] in ("-C", "-c") else rest[1:]
        return [self.text, " ".join([self.name, *rest])]

    def only_reads(self) -> bool:
        known = self.name in READERS or (self.name == "git" and not GIT_READERS.isdisjoint(self.arguments[:1]))
        writing = WRITING_OPTION.get(self.name)
        risky = writing and any(re.match(writing, word) or UNKNOWN in word for word in self.arguments)
        return self.plain and known and not risky

    def is_routine(self) -> bool:
        return self.only_reads() or (self.plain and self.name in ROUTINE)

    def uses_network(self) -> bool:
        return re.match(NETWORK, self.spellings()[-1]) is not None

    def descends(self) -> bool:
        if self.name in RECURSIVE_ON_REQUEST:
            return any(re.match(r"-[a-zA-Z]*[rRa]|--.*recurs|--archive|recurse$", word) for word in self.arguments)
        if self.name == "git":
            return not {"grep", "diff", "show", "archive", "-p"}.isdisjoint(self.arguments)
        return self.name in RECURSIVE or (self.name == "find" and not self.only_reads())


class Line:
    def __init__(self, text: str, cwd: Path) -> None:
        self.programs: list[Program] = []
        self._commands: list[Command] = []
        self._folders = [cwd]
        self._add_script(text, 0)

    def redirected_to(self) -> list[Path]:
        return [path for command in self._commands for word in command.writes for path in self._paths(word)]

    def may_read(self) -> Iterator[Path]:
        piped = any(program.name == "xargs" for program in self.programs)
        for command in self._commands:
            if piped or not command.words or command.words[0] not in NAMES_ONLY:
                yield from self._mentioned([*command.words, *command.input])
            yield from self._mentioned(command.reads)
        for program in self.programs:
            if program.descends() or program.name == "xargs":
                yield from self._below(program)

    def may_write(self) -> Iterator[Path]:
        yield from self.redirected_to()
        for program in self.programs:
            if not program.only_reads():
                yield from self._mentioned(program.arguments)
                if program.descends():
                    yield from self._below(program)

    def _add_script(self, text: str, depth: int) -> None:
        for command in parse(text, depth):
            self._commands.append(command)
            self._add_program(command.words, command.input, depth + 1)

    def _add_program(self, words: list[str], given: list[str], depth: int) -> None:
        if depth > MAX_DEPTH:
            raise Unparsable("it is nested too deeply")
        plain = True
        while words and (words[0] in KEYWORDS or words[0] == "function" or _ASSIGNMENT.match(words[0])):
            plain = plain and words[0] in KEYWORDS
            words = words[2:] if words[0] == "function" else words[1:]
        if not words and plain:
            return
        program = Program(words or [":"], plain)
        self.programs.append(program)
        rest = program.arguments
        if program.name in ("cd", "pushd") and rest:
            self._folders.append(self._folders[-1] / os.path.expanduser(rest[-1].replace(UNKNOWN, "")))
        elif program.name == "eval":
            self._add_script(" ".join(rest), depth)
        elif program.name == "trap":
            for script in rest:
                self._add_script(script, depth)
        elif program.name in SHELLS:
            operands = [word for word in rest if not word.startswith("-")]
            inline = any(re.fullmatch(r"-[a-z]*c[a-z]*", word) for word in rest)
            program.unknown = not operands and not given  # its script comes through a pipe
            for script in operands if inline else given:
                self._add_script(script, depth)
        elif program.name in WRAPPERS:
            for wrapped in _wrapped(rest):
                self._add_program(wrapped, given, depth + 1)
        elif program.name == "find":
            for index, word in enumerate(rest):
                if word.startswith(("-exec", "-ok")):
                    self._add_program(rest[index + 1 :], [], depth + 1)

    def _paths(self, word: str) -> list[Path]:
        word = os.path.expanduser(word.replace(UNKNOWN, "*"))
        return [
            folder / name
            for folder in self._folders
            for name in glob.glob(word, root_dir=folder, include_hidden=word.startswith(".")) or [word]
        ]

    def _mentioned(self, words: list[str]) -> Iterator[Path]:
        """Each word as a path, and each part of it, for the likes of `--file=x` and `open('x')`."""
        for word in words:
            for part in {word, *re.split(r"[\s\0'\"(),=:;@{}]+", word)} - {"", UNKNOWN}:
                yield from self._paths(part)

    def _below(self, program: Program) -> Iterator[Path]:
        operands = [word for word in program.arguments if not word.startswith("-")]
        searches = program.name.endswith("grep") or program.name in ("rg", "ag")
        named = [path for word in operands[searches:] for path in self._paths(word) if os.path.exists(path)]
        for top in named or self._folders:
            for folder, _, names in os.walk(top):
                yield from (Path(folder, name) for name in names)


def _wrapped(arguments: list[str]) -> Iterator[list[str]]:
    """What a wrapper may start. A word after an option may be that option's value, so both readings count."""
    after_option = False
    for index, word in enumerate(arguments):
        if not (word.startswith("-") or word[:1].isdigit() or word == "{}" or _ASSIGNMENT.match(word)):
            yield [*word.split(), *arguments[index + 1 :]]
            if not after_option:
                return
        after_option = word.startswith("-")
