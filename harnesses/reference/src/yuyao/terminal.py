"""The interactive session. However it ends, the terminal's modes are put back."""

import termios
import zlib
from contextlib import suppress
from typing import Self

from . import commands, git
from .config import home
from .errors import Failure, LimitReached
from .journal import Journal
from .keyboard import RESIZED, Keyboard
from .line_editor import CLEAR_ROW, LineEditor, columns, draw, printable
from .loop import User
from .session import Session

PROMPT = "yuyao> "
WORKING = "(working; Esc stops)"
PASTE_ON, PASTE_OFF = "\x1b[?2004h", "\x1b[?2004l"
INPUT_FLAGS, LOCAL_FLAGS, CHARACTERS = 0, 3, 6


class Terminal(User):
    def __enter__(self) -> Self:
        self._original = termios.tcgetattr(0)
        raw = termios.tcgetattr(0)
        raw[INPUT_FLAGS] &= ~(termios.IXON | termios.ICRNL)
        raw[LOCAL_FLAGS] &= ~(termios.ICANON | termios.ECHO | termios.ISIG | termios.IEXTEN)
        raw[CHARACTERS][termios.VMIN], raw[CHARACTERS][termios.VTIME] = 1, 0
        termios.tcsetattr(0, termios.TCSANOW, raw)
        self._keyboard = Keyboard()
        self._mid_reply = False
        self._shell_mode = False
        self.always_allowed: set[str] = set()
        draw(PASTE_ON)
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError, termios.error):  # the terminal may be gone
            draw(PASTE_OFF)
            termios.tcsetattr(0, termios.TCSANOW, self._original)

    def show(self, text: str) -> None:
        if text:
            draw(("" if self._mid_reply else CLEAR_ROW) + printable(text))
            self._mid_reply = True

    def note(self, text: str) -> None:
        self._print(f"* {text}")
        self._show_working()

    def approve(self, action: str) -> bool:
        if action in self.always_allowed:
            return True
        self._keyboard.discard_typed_ahead()  # only an answer to this question counts
        self._print(f"The agent wants to {action}\nPress a to allow this for the whole session.")
        draw("Allow? [y/N] ")
        while (key := self._keyboard.next()) == RESIZED:
            pass
        if key.lower() == "a":
            self.always_allowed.add(action)
        approved = key.lower() in ("y", "yes", "a")
        draw("yes\n" if approved else "no\n")
        self._show_working()
        return approved

    def converse(self, session: Session, auto_commit: bool) -> None:
        folder = str(session.cwd)
        inputs = Journal(home() / "history" / f"{zlib.crc32(ascii(folder).encode()):08x}.jsonl")
        history = [str(entry.get("text")) for entry in inputs.read("input") if entry.get("folder") == folder]
        self._print(f"yuyao in {session.permissions.mode} mode. /help lists the commands; Ctrl+D leaves.")
        try:
            while not session.finished:
                line = LineEditor(self._keyboard, f"[shell] {PROMPT}" if self._shell_mode else PROMPT, history).read()
                if line is None:
                    return
                if line.strip():
                    history.append(line)
                    inputs.record("input", folder=folder, text=line)
                    self._work(session, line.strip(), auto_commit)
        finally:
            session.trajectory.record("session_end")

    def _work(self, session: Session, line: str, auto_commit: bool) -> None:
        turns = session.files.turns
        try:
            try:
                self._keyboard.interrupts = True
                self._show_working()
                self._handle(session, line)
            finally:
                self._keyboard.interrupts = False
            outcome = "done"
        except KeyboardInterrupt:
            self._print(outcome := "interrupted")
        except (Failure, LimitReached, OSError) as problem:
            self._print(outcome := str(problem))
        if session.files.turns > turns:
            if auto_commit:
                self._commit(session, line)
            session.trajectory.record("run_end", outcome=outcome)
        self._print("")

    def _handle(self, session: Session, line: str) -> None:
        if line == "!":
            self._shell_mode = not self._shell_mode
        elif line.startswith("!") or (self._shell_mode and line != "/exit"):
            code, output = session.jobs.run(line.removeprefix("!"), timeout=0)
            self._print(output + (f"[exit code {code}]" if code else ""))
        elif line.startswith("/") and "/" not in line.split()[0][1:]:
            answer = commands.dispatch(session, line)
            if answer is not session.last_reply:  # a reply has been shown as it came
                self._print(answer)
        else:
            session.chat(line)

    def _commit(self, session: Session, prompt: str) -> None:
        if paths := session.files.changed_this_turn():
            try:
                git.commit(session.cwd, paths, f"yuyao: {prompt.splitlines()[0][:60]}")
            except Failure as problem:
                session.trajectory.record("auto_commit_failed", cause=str(problem))
                self._print(f"auto-commit: {problem}")

    def _show_working(self) -> None:
        draw(WORKING[: columns() - 1])

    def _print(self, text: str) -> None:
        """Ends the reply or wipes the working sign, and writes whole lines."""
        draw(("\n" if self._mid_reply else CLEAR_ROW) + (printable(text).removesuffix("\n") + "\n" if text else ""))
        self._mid_reply = False
