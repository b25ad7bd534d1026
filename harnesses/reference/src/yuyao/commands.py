"""Slash commands. Each takes the rest of its line and returns the text to show; its docstring is its help."""

import os
import subprocess
from collections.abc import Callable

from . import git
from .errors import Failure
from .session import Session
from .tools import memory as memory_files

CLIPBOARDS = (["pbcopy"], ["wl-copy"], ["xclip", "-selection", "clipboard"])


def dispatch(session: Session, line: str) -> str:
    name, arguments = [*line.strip().removeprefix("/").split(None, 1), "", ""][:2]
    try:
        if name in BUILT_IN:
            return BUILT_IN[name](session, arguments)
        if name in session.extensions.commands:
            return session.chat(f"/{name} {arguments}")
    except (Failure, OSError) as problem:
        return f"/{name}: {problem}"
    return f"Unknown command /{name}. Try /help."


def _help(session: Session, _: str) -> str:
    """list the commands"""
    lines = [f"/{name:<16} {command.__doc__}" for name, command in BUILT_IN.items()]
    return "\n".join([*lines, *(f"/{name}" for name in session.extensions.commands)])


def _exit(session: Session, _: str) -> str:
    """end the session"""
    session.finished = True
    return "Bye."


def _mode(session: Session, mode: str) -> str:
    """[MODE]: show or set the permission mode"""
    if mode:
        session.permissions.set_mode(mode)
    return f"Mode: {session.permissions.mode}"


def _memory(session: Session, _: str) -> str:
    """status: list the memory files"""
    return memory_files.status(session.cwd)


def _skill(session: Session, line: str) -> str:
    """NAME [TASK]: work by a skill"""
    name, _, task = line.partition(" ")
    if name not in session.extensions.skills:
        raise Failure(f"there is no skill {name!r}; there are: {', '.join(session.extensions.skills) or 'none'}")
    return session.send(f"Follow this skill.\n\n{session.extensions.skills[name].body}\n\n{task}")


def _undo(session: Session, _: str) -> str:
    """revert the last change that a file tool made"""
    path = session.files.undo()
    return f"Restored {path}" if path else "Nothing to undo."


def _rewind(session: Session, count: str) -> str:
    """[N]: take back the last N turns (default 1), with their file changes"""
    if not (count or "1").isdecimal():
        raise Failure("give the number of turns to take back")
    turns = min(int(count or "1"), session.files.turns)
    for _ in range(turns):
        session.files.undo_turn()
        session.history.drop_last_turn()
    return f"Took back {turns} turn(s)."


def _add_dir(session: Session, name: str) -> str:
    """PATH: let the file tools use another folder"""
    folder = (session.cwd / os.path.expanduser(name)).resolve()
    if not name or not folder.is_dir():
        raise Failure(f"{name!r} is no folder")
    session.permissions.folders.append(folder)
    return f"Added {folder}"


def _fork(session: Session, prompt: str) -> str:
    """PROMPT: give a task to a subagent"""
    if not prompt:
        raise Failure("say what the subagent should do")
    session.meter.steps = 0
    return session.delegate(prompt)


def _copy(session: Session, _: str) -> str:
    """put the last reply on the clipboard"""
    if not session.last_reply:
        raise Failure("there is no reply yet")
    for program in CLIPBOARDS:
        try:
            done = subprocess.run(program, input=session.last_reply.encode("utf-8", "replace"), check=False)
        except FileNotFoundError:
            continue
        if done.returncode == 0:
            return "Copied."
    raise Failure("no clipboard program works here")


def _security_review(session: Session, _: str) -> str:
    """have this branch's changes checked for vulnerabilities"""
    changes = git.branch_changes(session.cwd, session.permissions.can_read)
    if not changes:
        return "There are no changes to review."
    return session.send(f"Review these changes for security vulnerabilities.\n\n{changes}")


BUILT_IN: dict[str, Callable[[Session, str], str]] = {
    "help": _help,
    "exit": _exit,
    "mode": _mode,
    "memory": _memory,
    "skill": _skill,
    "undo": _undo,
    "rewind": _rewind,
    "add-dir": _add_dir,
    "fork": _fork,
    "copy": _copy,
    "security-review": _security_review,
}
