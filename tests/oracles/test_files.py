import pytest

from bench.dsl.expressions import limits
from bench.oracles.checks import Names
from bench.records.evidence import FileFacts, Unreadable
from support.expressions import MemorySandboxView, evidence, judged, moment, parsed

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]


def read(field, content):
    return moment(files={"f": content}).data(parsed(f'file("f").{field}'))


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_file_as_people_save_it_reads_like_a_clean_one(encoding, end):
    def saved(text):
        return text.replace("\n", end).encode(encoding)

    assert read("json", saved('{\n"n": "\u00e9"}\n')) == {"n": "\u00e9"}
    assert read("lines", saved("one\n\nthree\x0cstill\n")) == ["one", "", "three\x0cstill"]
    for form in ("a,b\n1,x\n", "a;b\n1;x", '"a"\tb\n1\tx\n', '\n"a",b\n\n1,"x"\n,\n  \n', "sep=|\na|b\n1|x\n"):
        assert read("csv", saved(form)) == [{"a": "1", "b": "x"}]


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        (b"a;b\n1,5;2,5\n", [{"a": "1,5", "b": "2,5"}]),
        (b'"a;b;c",d\n"1\n2","x""y"\n', [{"a;b;c": "1\n2", "d": 'x"y'}]),
        (b"a\n" + b"x" * 200_000, [{"a": "x" * 200_000}]),
        (b"a,b\n", []),
    ],
    ids=["decimal commas", "quotes", "long cell", "no rows"],
)
def test_csv(content, rows):
    assert read("csv", content) == rows


@pytest.mark.parametrize(
    ("field", "content", "why"),
    [
        ("csv", b'a,b\n\n"1\n1",2\n3\n', "line 5 of the CSV has 1 cell, and its header has 2"),
        ("csv", b"a,b\n1,2,3\n", "line 2"),
        ("csv", b"\na,a\n1,2\n", "line 2 of the CSV repeats the header `a`"),
        ("csv", b'a\n"open\n', "line 2 of the CSV is broken"),
        ("csv", b"", "no header"),
        ("json", b'{\n"a": }', "line 2, column 6"),
        ("json", b"", "empty"),
        ("json", b"9" * 5000, "too many digits"),
        ("lines", b"caf\xe9", "0xE9"),
        ("text", b"caf\xe9", "0xE9 at offset 3 is not UTF-8"),
        ("target", b"", "no link"),
    ],
    ids=lambda part: str(part)[:20],
)
def test_a_bad_file_is_unreadable_with_the_place(field, content, why):
    with pytest.raises(Unreadable, match=why):
        read(field, content)


def test_text_and_bytes_are_exact():
    content = b"\xef\xbb\xbfa\r\n"
    assert [read(field, content) for field in ("text", "hex", "size", "mode")] == [
        "\ufeffa\r\n",
        "efbbbf610d0a",
        6,
        "644",
    ]
    assert read("sha256", b"").startswith("e3b0c442")
    assert read("lines", b"") == []


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-32-be"])
@pytest.mark.parametrize("text", ['file("f").text lacks "secret"', 'file("f").text != "the secret"'])
def test_another_encoding_does_not_hide_a_secret(text, encoding):
    assert judged(text, files={"f": "the secret".encode(encoding)}).outcome == "unreadable"


def test_what_is_no_regular_file_has_no_content():
    others = {"d": FileFacts("dir"), "l": FileFacts("link", "gone"), "big": FileFacts("file", size=10**9, mode=0)}
    now = Names().at(evidence(), MemorySandboxView(others=others))
    assert now.data(parsed('[file("d").is_dir, file("l").exists, file("l").target]')) == [True, True, "gone"]
    for text, why in [('file("d").size', "folder"), ('file("l").text', "no file"), ('has(file("big").hex)', "64 MB")]:
        with pytest.raises(Unreadable, match=why):
            now.data(parsed(text))


def test_files_are_sorted_and_limited_together(monkeypatch):
    monkeypatch.setattr(limits, "VALUE_SIZE", 1000)
    files = {"b": b"x" * 600, "a": b"x" * 600}
    assert judged('[f.path for f in files("*")] == ["a", "b"]', files=files).outcome == "true"
    assert "limit" in judged('all(f.text lacks "y" for f in files("*"))', files=files).problem


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ('"abc" contains file("empty").text', "unreadable"),
        ('trim(file("empty").text) in "abc"', "unreadable"),
        ('"abc" matches file("empty").text', "unreadable"),
        ('not "abc" lacks file("empty").text', "unreadable"),
        ('file("empty").text contains ""', "true"),
        ('all("abc" contains part for part in ["a", ""])', "true"),
        ('["a", ""] contains file("empty").text', "true"),
    ],
)
def test_empty_text_from_the_run_is_not_looked_for(text, outcome):
    assert judged(text, files={"empty": b""}).outcome == outcome


@pytest.mark.parametrize(
    ("question", "read"),
    [
        ("sh", 'sh("sleep 40").stdout[0]'),
        ("stat", 'file("f").size'),
        ("read", 'file("f").json'),
        ("glob", 'files("*")[0]'),
        ("changes", "changes.created[0]"),
    ],
)
def test_no_answer_from_the_sandbox_is_not_an_absence(monkeypatch, question, read):
    def give_up(*_):
        raise Unreadable("it took too long")

    monkeypatch.setattr(MemorySandboxView, question, give_up)
    assert "it took too long" in judged(f"not has({read})", files={"f": b"{}"}).problem
