"""Finds a missing program in an `sh` that redirects stderr, where the shell's complaint about it may be lost."""

import re
from collections.abc import Iterator

from .sandbox_view import SandboxView

# `shlex` drops quotes, so it cannot tell the argument `'|'` from a pipe.
_TOKEN = re.compile(
    r"""#.*|\\\n|\d*[<>][>&|]?|&&|\|\||[;&|()\n]"""
    r"""|(?:'[^']*'|"(?:\\[\s\S]|[^"\\])*+"|\\.|\$\{[^{}]*\}|[^\s;&|()<>'"\\])++"""
)
_SEPARATORS = ("&&", "||", ";", "&", "|", "(", ")", "\n")
_SUBSTITUTION = re.compile(r'(?:\w+=)?"\$\((.*)\)"')
_PROGRAM = re.compile(r"[\w./][\w./+-]*")
_BEFORE_PROGRAM = re.compile(r"(?s)\w+=.*|[!{]|if|while|until|do|exec|env|nohup|xargs|timeout|[\d.]+[smh]?")
# With any of these, the text does not show which words are programs, where they are found, or whether they must exist.
_TOO_INVOLVED = re.compile(
    r"<<|`|\$\(\(|\w\s*\(\s*\)|PATH=|(?:^|[;&|(!\n])\s*(?:\.|case|alias|eval|else)\s"
    r"|\b(?:command\s+-[vV]|which|type|hash)\s+[\w./-]+\s*(?:\d?>|&&|\|\||;)"
    r"|\|\|\s*(?!(?:echo|printf|true|false|exit)\b)[\w./]"
)


def missing_programs(command: str, sandbox_view: SandboxView) -> list[str]:
    """The programs that the command plainly runs and that the sandbox lacks."""
    if not re.search(r"[2&]>", command) or _TOO_INVOLVED.search(command):
        return []
    # A path may be relative to another folder, or be that of a file that the command made and removed.
    moves = re.search(r"\b(?:cd|rm|mv)\s", command)
    names = [name for name in dict.fromkeys(_programs(command)) if not (moves and "/" in name)]
    if not names:
        return []
    listed = sandbox_view.sh(f'for name in {" ".join(names)}; do command -v "$name" >/dev/null || echo "$name"; done')
    return [name for name in names if name in listed.stdout.head.split()]


def _programs(command: str) -> Iterator[str]:
    """The words in command position, up to the first branch that may not be taken."""
    program, is_target = None, False
    for token in _TOKEN.findall(command):
        if inner := _SUBSTITUTION.fullmatch(token):
            yield from _programs(inner[1])
        if token in ("||", "then") or (token == "&&" and program in ("test", "[", "grep", ")")):
            return
        if token in _SEPARATORS:
            program = token if token == ")" else None
        elif is_target or token.startswith(("#", "\\\n")):
            is_target = False
        elif re.fullmatch(r"\d*[<>].?", token):
            is_target = True
        elif program is None and not _BEFORE_PROGRAM.fullmatch(token):
            program = token
            if _PROGRAM.fullmatch(token):
                yield token
