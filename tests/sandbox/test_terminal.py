import asyncio

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench.sandbox import Terminal
from bench.sandbox.emulator import Emulator
from support.sandboxes import finished, start, start_python, until


def drawn(*parts, size=(10, 3), replies=None):
    emulator = Emulator(*size, ([] if replies is None else replies).append)
    for part in parts:
        emulator.feed(part.encode() if isinstance(part, str) else part)
    return emulator


@pytest.mark.parametrize(
    ("output", "text"),
    [
        ("1\r\n2\r\n3\r\n4\r\n5", "1\n2\n3\n4\n5"),
        ("abcdefghi jklmnopqrstuvwxyz0123456789", "abcdefghi jklmnopqrstuvwxyz0123456789"),
        ("0123456789\r\nx", "0123456789\nx"),
        ("0123456789ab\x1b[A\r\x1b[Kx", "x\nab"),
        ("abcdefghi漢字", "abcdefghi漢字"),
        ("⚠\ufe0f e\u0301 ok", "⚠\ufe0f e\u0301 ok"),
        ("a\x1b[>1u\x1b[?u\x1b[<u\x1b[=1;1u\x1b[>4;2m\x1b[?2026h\x1b[2 q\x1b(Bb", "ab"),
        ("a\x1b[38:2::1:2:3m\x1b[4:3mb", "ab"),
        ("a\x1bP+q544e\x1b\\\x1b_Gi=1;" + "A" * 999 + "\x1b\\\x1b]8;;http://x\x07b\x1b]0;t\x1b[mc", "abc"),
        ("main\x1b[?1049h\x1b[Halt", "alt"),
        ("main\x1b[?1049h1\n2\n3\n4\x1b[?1049l!", "main!"),
        ("\x1b[3;1Hinput\x1b[1;2r1\r\n2\r\n3\r\n4\x1b[r", "1\n2\n3\n4\ninput"),
        ("top\x1b[2;3r\x1b[2;1H1\r\n2\r\n3", "top\n2\n3"),
        ("1\r\n2\r\n3\x1b[2S\x1b[2;1Hx", "1\n2\n3\nx"),
        ("1\r\n2\x1b[H\x1bMx", "x\n1\n2"),
        ("1\r\n2\x1b[H\x1b[2M", ""),
        ("1\r\n2\r\n3\r\n4\x1b[2J\x1b[3J\x1b[Hnew", "new"),
        ("old\r\nold\x1b[2K\x1b[1A\x1b[2K\x1b[Gnew", "new"),
        ("-\x1b[3b\x1b[s!\x1b[u?", "----?"),
    ],
)
def test_what_is_shown_however_the_output_is_cut(output, text):
    assert drawn(output).text() == text
    assert drawn(*(bytes([byte]) for byte in output.encode())).text() == text


def test_modes_and_queries():
    replies = []
    emulator = drawn("ab\x1b[?2004;1000;1049h\x1b[?25l\x1b[6n\x1b[c\x1b[?u\x1b[?2004$p\x1b]11;?\x07", replies=replies)
    assert emulator.modes() == ("alternate-screen", "bracketed-paste", "hidden-cursor", "mouse")
    assert replies == [b"\x1b[1;3R", b"\x1b[?62;22c", b"\x1b[?2004;1$y", b"\x1b]11;rgb:0000/0000/0000\x1b\\"]
    emulator.feed(b"\x1b[?2004;1000;1049l\x1b[?25h")
    assert emulator.modes() == ()


def test_a_smaller_screen_loses_no_line():
    emulator = drawn("1\r\n2\r\n3")
    emulator.resize(5, 2)
    assert (emulator.text(), emulator.visible()) == ("1\n2\n3", "2\n3")


SEQUENCES = st.builds(
    "\x1b[{}{}{}".format,
    st.sampled_from(["", "", "?", ">"]),
    st.lists(st.sampled_from(["", "0", "1", "2", "3", "4", "6", "7", "1049", "9" * 30]), max_size=3).map(";".join),
    st.characters(min_codepoint=0x40, max_codepoint=0x7E),
)
PIECES = SEQUENCES | st.text("\x1b\r\n\t\b78cDEHM[]P\\\x07x漢\u0301", max_size=12) | st.binary(max_size=4)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(PIECES | st.tuples(st.integers(1, 12), st.integers(1, 5)), max_size=40))
def test_no_output_breaks_the_emulator(pieces):
    emulator = drawn()
    for piece in pieces:
        if isinstance(piece, tuple):
            emulator.resize(*piece)
        else:
            emulator.feed(piece.encode() if isinstance(piece, str) else piece)
    assert "\x1b" not in emulator.text()
    assert emulator.visible().count("\n") < 5


async def test_a_flood_is_drawn_in_slices_and_keeps_its_end_and_its_modes():
    terminal, done = Terminal((80, 24), print, lambda: None), asyncio.Event()
    terminal.feed(b"\x1b[?2004h" + b"\x1b[0;0;0;0;0;0;0;0;0;0;0;0;0;0;0mline\r\n" * 100_000 + b"end")
    terminal.when_drawn(done.set)
    await asyncio.sleep(0)
    assert not done.is_set()
    await done.wait()
    assert (terminal.text[-8:], terminal.modes, terminal.truncated) == ("line\nend", ("bracketed-paste",), True)
    assert terminal.text.count("\n") < 10_100


async def test_redrawing_the_same_screen_is_no_change():
    terminal, times = Terminal((80, 24), print, lambda: None), []
    for output in (b"a", b"\r\x1b[Ka", b"b"):
        terminal.feed(output)
        await asyncio.sleep(0)
        times.append(terminal.changed_at)
    assert times[0] == times[1] < times[2]


async def test_the_pty_is_a_controlling_terminal(sandbox):
    program = """
import os, signal, tty
terminal = os.open("/dev/tty", os.O_RDWR)
signal.signal(signal.SIGWINCH, lambda *_: os.write(1, b"%dx%d\\n" % tuple(os.get_terminal_size())))
print("%dx%d" % tuple(os.get_terminal_size()))
print("got", input().encode())
signal.signal(signal.SIGINT, signal.SIG_DFL)
print("waiting")
input()
"""
    process = await start_python(sandbox, program, io="terminal", size=(50, 10))
    await until(sandbox, lambda: "50x10" in process.terminal.visible)
    await process.resize(60, 12)
    await process.write("hé\x7fi\r".encode())
    await until(sandbox, lambda: "waiting" in process.terminal.visible)
    await process.write(b"\x03")
    streams = await finished(sandbox, process)
    assert process.exit == 130
    assert "60x12" in process.terminal.text
    assert "got b'hi'\r\n" in streams.stdout.head
    assert streams.output == streams.stdout


async def test_the_screen_is_complete_at_exit(sandbox):
    process = await start(sandbox, "seq", "5000", io="terminal")
    await until(sandbox, lambda: process.exit is not None)
    assert process.terminal.text.split() == [str(number) for number in range(1, 5001)]
