"""The reference harness's parts that need no model: edits, history, journals, keys and the wheel."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from yuyao.errors import Failure
from yuyao.history import History
from yuyao.journal import Journal
from yuyao.keyboard import Text, split_keys
from yuyao.tools.files import replace

ROOT = Path(__file__).parents[2] / "harnesses" / "reference"


@pytest.mark.parametrize(
    ("data", "old", "new", "expected"),
    [
        (b"a\r\nb\r\nc\r\n", "a\nb", "x\ny\nz", b"x\r\ny\r\nz\r\nc\r\n"),
        (b"a\r\nb", "\nb", "\nc\nd", b"a\r\nc\r\nd"),
        (b"a\nb\r\n", "a", "x\ny", b"x\ny\nb\r\n"),
        (b"\xef\xbb\xbfa\n", "a", "b", b"\xef\xbb\xbfb\n"),
        (b"a\n\x99\n", "a", "b", b"b\n\x99\n"),
        (b"a.c", "a.c", r"\1 $& \g<0>", rb"\1 $& \g<0>"),
    ],
)
def test_an_edit_changes_only_what_it_names(data, old, new, expected):
    assert replace(data, old, new, everywhere=False) == expected


@pytest.mark.parametrize(
    ("data", "old", "new"),
    [(b"a a", "a", "b"), (b"aaa", "aa", "b"), (b"a", "b", "c"), (b"a", "", "b"), (b"a\x99", "a", "é")],
)
def test_a_doubtful_edit_is_refused(data, old, new):
    with pytest.raises(Failure):
        replace(data, old, new, everywhere=False)


def user(text):
    return {"role": "user", "content": text}


def calls(*ids):
    return {"role": "assistant", "tool_calls": [{"id": id_} for id_ in ids]}


def result(id_, text="ok"):
    return {"role": "tool", "tool_call_id": id_, "content": text}


def outline(history):
    return [message.get("tool_call_id") or message["role"] for message in history.messages]


def test_a_restored_history_pairs_every_call():
    history = History()
    history.restore([user("one"), calls("a", "b"), result("a"), user("two"), result("lost"), calls("c")])
    assert outline(history) == ["user", "assistant", "a", "b", "user", "assistant", "c"]


def test_trimming_keeps_the_prompt_and_the_latest_step():
    history = History()
    history.restore([user("one"), calls("a"), result("a"), user("two"), calls("b"), result("b"), calls("c")])
    history.trim(0)
    assert outline(history) == ["user", "assistant", "c"]
    assert history.messages[0] == user("two")


def test_a_torn_line_costs_only_itself(tmp_path):
    journal = Journal(tmp_path / "log.jsonl")
    journal.record("note", n=1)
    with journal.path.open("a") as file:
        file.write('{"event": "no')
    journal.record("note", n=2)
    assert [entry["n"] for entry in journal.read("note")] == [1, 2]


def test_a_paste_is_one_text_wherever_the_reads_split_it():
    typed = "\x1b[A\x1b[200~one\rtwo\x1b[201~\r"
    for cut in range(len(typed)):
        first, pending = split_keys(typed[:cut], more_may_come=True)
        rest, _ = split_keys(pending + typed[cut:], more_may_come=True)
        assert [(key, isinstance(key, Text)) for key in first + rest] == [
            ("\x1b[A", False),
            ("one\ntwo", True),
            ("\r", False),
        ]


def test_the_wheel_installs_offline_and_runs(tmp_path):
    copy = shutil.copytree(ROOT, tmp_path / "copy")
    subprocess.run([sys.executable, "prepare.py"], cwd=copy, check=True)
    target = tmp_path / "site"
    install = ["install", "--quiet", "--no-index", "--find-links", copy / "wheels", "--target", target, "yuyao"]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    environment = {"PYTHONPATH": str(target), "HOME": str(tmp_path)}
    listing = subprocess.check_output([target / "bin" / "yuyao", "config", "list"], env=environment, text=True)
    assert 'agent.mode = "ask"' in listing
