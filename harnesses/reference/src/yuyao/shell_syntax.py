"""Splits a shell line into its simple commands, with quotes removed and substitutions looked into.

It runs and expands nothing. What only the shell can know, such as a variable's value, becomes `UNKNOWN` in a word.
"""

import re

from .errors import Refused

UNKNOWN = "\0"
MAX_DEPTH = 32
_REDIRECT = re.compile(r"\d*(<<<|<<-?|&>>?|>>|>\||>&|<&|<>|>|<)(?!\()")
_PLAIN = re.compile(r"[^\s;&|()<>'\"\\$`]+")
_VARIABLE = re.compile(r"\$(\w+|[@*#?$!-])")
_ESCAPED_STRING = re.compile(r"\$'((?:[^'\\]|\\.)*)'", re.DOTALL)


class Unparsable(Refused):
    def __init__(self, reason: str) -> None:
        super().__init__(f"the line cannot be checked, as {reason}")


class Command:
    def __init__(self) -> None:
        self.words: list[str] = []
        self.reads: list[str] = []
        self.writes: list[str] = []
        self.input: list[str] = []  # here-documents and here-strings


def parse(line: str, depth: int = 0) -> list[Command]:
    parser = _Parser(line, depth)
    parser.sequence(closer="")
    return [command for command in parser.commands if command.words or command.reads or command.writes]


def _in_case(commands: list[Command]) -> bool:
    """Whether a `case` is open, so that a `)` ends one of its patterns."""
    words = [word for command in commands for word in command.words]
    opened = sum(pair == ("case", "in") for pair in zip(words, words[2:], strict=False))
    return opened > words.count("esac")


class _Parser:
    def __init__(self, text: str, depth: int) -> None:
        self.text = text
        self.at = 0
        self.depth = depth
        self.commands: list[Command] = []
        self._documents: list[tuple[Command, str, bool]] = []

    def sequence(self, closer: str) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise Unparsable("it is nested too deeply")
        first, command = len(self.commands), self._begin()
        while character := self._peek():
            if character == closer and not _in_case(self.commands[first:]):
                self.at += 1
                self.depth -= 1
                return
            if character == "#":
                self.at += len(self.text[self.at :].partition("\n")[0])
            elif redirect := _REDIRECT.match(self.text, self.at):
                self.at = redirect.end()
                self._redirect(command, redirect[1])
            elif character in ";&|\n()":
                self.at += 1
                if character == "(":
                    self.sequence(")")
                elif character == "\n":
                    self._here_documents()
                command = self._begin()
            elif character.isspace():
                self.at += 1
            elif not self._take("\\\n"):
                command.words.append(self._word())
        if closer:
            raise Unparsable("a bracket is not closed")

    def _begin(self) -> Command:
        self.commands.append(Command())
        return self.commands[-1]

    def _peek(self) -> str:
        return self.text[self.at : self.at + 1]

    def _take(self, expected: str) -> bool:
        found = self.text.startswith(expected, self.at)
        self.at += len(expected) if found else 0
        return found

    def _until(self, closer: str) -> str:
        end = self.text.find(closer, self.at)
        if end < 0:
            raise Unparsable(f"a {closer} is missing")
        inside, self.at = self.text[self.at : end], end + 1
        return inside

    def _redirect(self, command: Command, operator: str) -> None:
        while self._peek() in (" ", "\t"):
            self.at += 1
        start = self.at
        target = self._word()
        if operator == "<<<":
            command.input.append(target)
        elif operator.startswith("<<"):
            self._documents.append((command, target, self.text[start : self.at] == target))
        elif operator.endswith("&") and (target.isdigit() or target == "-"):
            return
        elif operator.startswith("<"):
            command.reads.append(target)
        if ">" in operator and target not in ("/dev/null", "/dev/stdout", "/dev/stderr"):
            command.writes.append(target)

    def _here_documents(self) -> None:
        for command, delimiter, expands in self._documents:
            end = re.compile(rf"^\t*{re.escape(delimiter)}$|\Z", re.MULTILINE).search(self.text, self.at)
            assert end
            body, self.at = self.text[self.at : end.start()], end.end()
            command.input.append(self._expand(body) if expands else body)
        self._documents.clear()

    def _word(self) -> str:
        word = ""
        while character := self._peek():
            if plain := _PLAIN.match(self.text, self.at):
                word, self.at = word + plain[0], plain.end()
            elif self._take("'"):
                word += self._until("'")
            elif self._take('"') or self._take('$"'):
                word += self._quoted('"')
            elif escaped := _ESCAPED_STRING.match(self.text, self.at):
                word, self.at = word + (UNKNOWN if "\\" in escaped[1] else escaped[1]), escaped.end()
            elif self._take("<(") or self._take(">("):
                self.sequence(")")
                word += UNKNOWN
            elif character in "\\$`":
                word += self._special()
            else:
                break
        return word

    def _quoted(self, closer: str) -> str:
        text = ""
        while (character := self._peek()) != closer:
            if not character:
                raise Unparsable("a quote is not closed")
            escapes = character == "\\" and self.text[self.at + 1 : self.at + 2] in '$`"\\\n'
            if escapes or character in "$`":
                text += self._special()
            else:
                text, self.at = text + character, self.at + 1
        self.at += len(closer)
        return text

    def _special(self) -> str:
        """Reads an escape, a substitution or a variable."""
        if self._take("\\"):
            escaped = self._peek()
            self.at += len(escaped)
            return escaped.strip("\n")
        if self._take("$("):
            self.sequence(")")
        elif self._take("`"):
            self.commands += parse(self._until("`"), self.depth)
        elif self._take("${"):
            self._expand(self._until("}"))
        elif variable := _VARIABLE.match(self.text, self.at):
            self.at = variable.end()
        else:
            self.at += 1
            return "$"
        return UNKNOWN

    def _expand(self, text: str) -> str:
        inner = _Parser(text, self.depth + 1)
        expanded = inner._quoted("")
        self.commands += inner.commands
        return expanded
