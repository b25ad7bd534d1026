"""Turns a terminal's bytes into keys, on a thread, so that a key can interrupt a turn.

A key is its control character or escape sequence. Typed and pasted text comes as `Text`.
"""

import codecs
import os
import queue
import re
import select
import signal
import threading

ESCAPE, CTRL_C, CTRL_D = "\x1b", "\x03", "\x04"
RESIZED, HUNG_UP = "resized", "hung up"
PASTE_START, PASTE_END = "\x1b[200~", "\x1b[201~"
SEQUENCE_WAIT = 0.03
_KEY = re.compile(r"(?P<text>[^\x00-\x1f\x7f]+)|\x1b(?:\[[0-?]*[ -/]*[@-~]|O.)|\r\n|.", re.DOTALL)
_UNFINISHED = re.compile(r"\x1b(\[[0-?]*[ -/]*|O)?")


class Text(str):
    """Characters to insert, whatever they are."""


def split_keys(pending: str, more_may_come: bool) -> tuple[list[str], str]:
    """Returns the whole keys, and the rest that waits for more input."""
    keys: list[str] = []
    while found := _KEY.match(pending):
        if found[0] == PASTE_START:
            pasted, ended, rest = pending[found.end() :].partition(PASTE_END)
            if not ended:
                break
            keys.append(Text(re.sub(r"\r\n?", "\n", pasted)))
            pending = rest
        elif more_may_come and _UNFINISHED.fullmatch(pending):
            break
        else:
            keys.append(Text(found[0]) if found["text"] else found[0])
            pending = pending[found.end() :]
    return keys, pending


class Keyboard:
    def __init__(self) -> None:
        self.interrupts = False  # whether Escape and Ctrl+C raise KeyboardInterrupt in the main thread
        self._keys: queue.SimpleQueue[str] = queue.SimpleQueue()
        signal.signal(signal.SIGWINCH, lambda _number, _frame: self._keys.put(RESIZED))
        threading.Thread(target=self._listen, daemon=True).start()

    def next(self) -> str:
        return self._keys.get()

    def discard_typed_ahead(self) -> None:
        while not self._keys.empty():
            if self._keys.get() == HUNG_UP:
                self._keys.put(HUNG_UP)
                return

    def _listen(self) -> None:
        signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())  # signals must reach the main thread
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        pending = ""
        while True:
            arrived = bool(select.select([0], [], [], SEQUENCE_WAIT if pending else None)[0])
            if arrived:
                try:
                    data = os.read(0, 65536)
                except OSError:
                    data = b""
                if not data:
                    self._keys.put(HUNG_UP)
                    return
                pending += decoder.decode(data)
            keys, pending = split_keys(pending, more_may_come=arrived)
            for key in keys:
                if self.interrupts and key in (ESCAPE, CTRL_C):
                    self.interrupts = False
                    os.kill(os.getpid(), signal.SIGINT)
                else:
                    self._keys.put(key)
