"""Which folder a study works in, and when it may be resumed."""

from pathlib import Path

import pytest

from bench.common.errors import UsageError
from bench.interpreter.run.options import Options
from bench.studies.shared.folder import Beginning

BUILD = Beginning("build", {"the document": "1"})


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_resuming_takes_the_latest_of_its_kind():
    with pytest.raises(UsageError, match="no study to resume"):
        BUILD.folder(Options(resume=True))
    other = Beginning("improve", {})
    BUILD.write(first := BUILD.folder(Options()))
    other.write(other.folder(Options()))
    assert BUILD.folder(Options(resume=True)) == first
    assert BUILD.folder(Options(resume=True, out=Path("new"))) == Path("new")


@pytest.mark.parametrize(
    ("name", "text", "resume", "said"),
    [
        ("notes.txt", "", True, "holds files and no study"),
        ("study.json", "", False, "add --resume"),
        ("study.json", "{", True, "is damaged"),
        ("study.json", '{"format": 2}', True, "upgrade bench"),
        ("study.json", '{"format": 1, "study": "improve", "digests": {}}', True, "a study of `bench improve`"),
        ("study.json", '{"format": 1, "study": "build", "digests": {}}', True, "the document has changed"),
    ],
)
def test_a_folder_that_holds_something_else_is_refused(tmp_path, name, text, resume, said):
    (tmp_path / name).write_text(text)
    with pytest.raises(UsageError, match=said):
        BUILD.folder(Options(out=tmp_path, resume=resume))
