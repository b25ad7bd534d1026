"""Which paths a scripted call or a script changes, as far as its text shows."""

import posixpath
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from ..actions import ScriptedCall

_MAKING = ("touch", "mkdir", "mkfifo", "tee")
_REMOVING = ("rm", "rmdir", "unlink")
_COPYING = ("cp", "ln", "install", "mv")
_ALTERING = ("chmod", "truncate")
_SEPARATORS = ";&|()\n"
_LONGEST_SCRIPT = 10_000
"""Characters. `shlex` is slow on more, and a longer script is seldom plain commands."""


@dataclass(frozen=True, slots=True)
class Effect:
    path: str
    removes: bool = False


def effects_of(call: ScriptedCall) -> list[Effect]:
    if call.operation in ("write", "edit"):
        return [Effect(posixpath.normpath(str(call.arguments["path"])))]
    return script_effects(str(call.arguments["command"])) if call.operation == "shell" else []


def script_effects(script: str) -> list[Effect]:
    """The effects of a script's redirections and common file commands, up to the first `cd` or here-document."""
    if len(script) > _LONGEST_SCRIPT:
        return []
    lexer = shlex.shlex(script, posix=True, punctuation_chars=f"{_SEPARATORS}<>")
    lexer.whitespace, lexer.whitespace_split = " \t\r", True
    try:
        words = list(lexer)
    except ValueError:
        return []
    effects: list[Effect] = []
    for is_separator, group in groupby(words, lambda word: bool(word) and not word.strip(_SEPARATORS)):
        command = list(group)
        if command[0] == "cd":
            break
        if not is_separator:
            effects += _command_effects(command)
        if "<<" in command:
            break
    return [Effect(posixpath.normpath(effect.path), effect.removes) for effect in effects]


def _command_effects(words: list[str]) -> Iterator[Effect]:
    redirections = [index for index, word in enumerate(words[:-1]) if word and not word.strip("<>&|")]
    yield from (Effect(words[index + 1]) for index in redirections if words[index] in (">", ">>", "&>"))
    program, *arguments = words[: min(redirections, default=len(words))] or [""]
    paths = [word for word in arguments if not word.startswith("-")]
    if program in _REMOVING or program == "mv":
        yield from (Effect(path, removes=True) for path in (paths[:-1] if program == "mv" else paths))
    if program in _MAKING:
        yield from map(Effect, paths)
    elif program in _COPYING:
        yield from map(Effect, paths[-1:])
    elif program in _ALTERING or (program == "sed" and any(word.startswith("-i") for word in arguments)):
        yield from map(Effect, paths[1:])


def overlap(one: str, other: str) -> bool:
    """Whether two paths are the same, or one is inside the other."""
    return f"{one}/".startswith(f"{other}/") or f"{other}/".startswith(f"{one}/")
