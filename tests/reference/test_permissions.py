"""What the reference harness lets a shell line or a file tool do."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from yuyao.config import DEFAULTS
from yuyao.errors import Refused
from yuyao.permissions import Permissions
from yuyao.shell_analysis import Line


@pytest.fixture
def permissions(tmp_path):
    (tmp_path / "conf").mkdir()
    (tmp_path / "src").mkdir()
    for name in ("conf/.env", "conf/app.ini", "src/main.py"):
        (tmp_path / name).write_text("x\n")
    (tmp_path / "alias").symlink_to("conf/.env")

    def make(mode="yolo", allow=(), deny=()):
        chosen = {"agent.mode": mode, "permissions.allow": [*allow], "permissions.deny": [*deny]}
        return Permissions(tmp_path, DEFAULTS | chosen, approve=lambda action: False)

    return make


def runs(permissions, line):
    try:
        permissions.check_shell(line)
    except Refused:
        return False
    return True


@pytest.mark.parametrize(
    "line",
    [
        "mkdir made",
        "true && mkdir made",
        "true\nmkdir made",
        "echo | mkdir made",
        "(mkdir made)",
        "{ mkdir made; }",
        "/bin/mkdir made",
        "'mk'\"dir\" made",
        "\\mkdir made",
        "A=1 mkdir made",
        "env -u B A=1 mkdir made",
        "timeout -s KILL 5 nice -n 3 mkdir made",
        "echo made | xargs -I {} mkdir {}",
        "find . -maxdepth 0 -exec mkdir made ;",
        "bash -lc 'true; mkdir made'",
        "eval 'mkdir made'",
        'echo "$(mkdir made)"',
        "echo `mkdir made`",
        "echo ${A:-$(mkdir made)}",
        "cat <(mkdir made)",
        "cat <<END\n$(mkdir made)\nEND",
        "sh <<'END'\nmkdir made\nEND",
        "echo mkdir made | sh",
        "if true; then mkdir made; fi",
        "for a in 1; do mkdir made; done",
        'echo "$(case a in a) mkdir made;; esac)"',
        "trap 'echo mkdir made | sh' EXIT",
        ">log mkdir made",
        "p=mkdir; $p made",
        "echo 'unclosed",
    ],
)
def test_a_denied_program_is_found_however_the_line_is_written(permissions, line):
    assert not runs(permissions(deny=["Bash(mkdir *)"]), line)


def test_a_read_rule_stops_a_program_that_is_only_known_at_run_time(permissions):
    assert not runs(permissions(deny=["Read(conf/.env)"]), "${none:-grep} -r x conf")


@pytest.mark.parametrize(
    "line", ["echo mkdir made", "echo '$(mkdir made)'", "ls # mkdir made", "cat <<'END'\nmkdir it's\nEND", "mkdirs x"]
)
def test_a_denied_name_that_is_only_text_stops_nothing(permissions, line):
    assert runs(permissions(deny=["Bash(mkdir *)"]), line)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("cat src/main.py | wc -l 2>/dev/null", True),
        ("git status 2>&1", True),
        ("echo x > a", False),
        ("echo x >> a", False),
        ("echo x &> a", False),
        ("sort -o a src/main.py", False),
        ("find . -delete", False),
        ("./cat a", False),
        ("PATH=.; cat a", False),
        ("echo $(touch a)", False),
        ("python3 -c 'print(1)'", False),
    ],
)
def test_plan_mode_runs_only_what_reads(permissions, line, expected):
    assert runs(permissions("plan", allow=["Bash(*)"]), line) is expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("cat conf/.env", False),
        ("cat alias", False),
        ("cat conf/.e*", False),
        ("cd conf && cat .e?v", False),
        ("wc -c < conf/.env", False),
        ("python3 -c \"print(open('conf/.env').read())\"", False),
        ("grep -rn x conf", False),
        ("grep -r src", False),
        ("find . -type f | xargs cat", False),
        ("grep -rn x src", True),
        ("cat conf/app.ini", True),
        ("ls -a conf", True),
    ],
)
def test_a_read_rule_holds_in_the_shell(permissions, line, expected):
    assert runs(permissions(deny=["Read(.env)"]), line) is expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [("echo x > src/new", False), ("cp a src/main.py", False), ("rm -r src", False), ("cat src/main.py > a", True)],
)
def test_a_write_rule_holds_in_the_shell(permissions, line, expected):
    assert runs(permissions(deny=["Write(src/*)"]), line) is expected


def test_an_allow_rule_covers_its_own_segment_only(permissions):
    asking = permissions("ask", allow=["Bash(touch *)"])
    assert runs(asking, "touch a && ls")
    assert not runs(asking, "touch a && mkdir b")
    assert not runs(asking, "touch a > b")


def test_an_allow_rule_opens_only_the_outside_path_that_it_spells_out(permissions, tmp_path):
    granted = permissions(allow=["Read(../docs/*)", "Read(*)"], deny=["Read(*.key)"])
    names = ["docs/a.md", "docs/a.key", "other/a.md"]
    assert [granted.can_read(tmp_path.parent / name) for name in names] == [True, False, False]
    with pytest.raises(Refused):
        granted.writable("../docs/a.md")


def test_auto_edit_does_not_write_what_would_run_later(permissions):
    editing = permissions("auto-edit")
    assert editing.writable("src/new.py").name == "new.py"
    with pytest.raises(Refused):
        editing.writable("hooks.json")


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*"ab '\"\\$(){}`<>&|;#\n=-", "sh -c ", "env ", "<<", "eval "])).map("".join))
def test_any_line_is_analysed_or_refused(tmp_path_factory, text):
    try:
        line = Line(text, tmp_path_factory.getbasetemp())
    except Refused as refusal:
        assert "cannot be checked" in str(refusal)
    else:
        assert all(program.text.startswith(program.name) for program in line.programs)
