import pytest

from bench.common.text import visible
from bench.dsl.model import Check, Use
from bench.oracles.checks import Names
from bench.records.checks import Operand
from bench.records.evidence import Output, Unreadable
from support.expressions import (
    HERE,
    Filled,
    MemorySandboxView,
    binding,
    call,
    evidence,
    exchange,
    judged,
    moment,
    parsed,
    run,
)


def test_let_keeps_files_runs_and_calls_as_they_were():
    names, sandbox_view = Names(), MemorySandboxView({"a": b"old"})
    state = evidence(run(exchange(), name="one", calls=[call("c")]))
    kept = {"before": 'file("a")', "deep": '{"k": [file("b")]}', "asked": "requests", "then": "one", "c0": "c"}
    for name, text in kept.items():
        names.at(state, sandbox_view).let(binding(name, text))
    sandbox_view.files.update(a=b"new", b=b"")
    state.runs[0].exchanges.append(exchange())
    state.runs[0].calls[0].result = call("c", "done").result
    state.runs[0].exit = 0
    later = names.at(state, sandbox_view)
    old = "[before.text, before.changed, deep.k[0].exists, len(asked), len(then.requests), then.running, c0.answered]"
    assert later.data(parsed(old)) == ["old", False, False, 1, 1, True, False]
    assert later.data(parsed('[file("a").text, len(requests), one.running, c.text]')) == ["new", 2, False, "done"]


def test_an_unreadable_let_fails_only_the_checks_that_read_it():
    now = moment()
    now.let(binding("report", 'file("gone").json'))
    assert now.check(Check(parsed("exit == 0 and not has(report)"))).outcome == "true"
    assert "`gone` does not exist" in now.check(Check(parsed("report.total != 1"))).problem


def test_a_function_reads_the_moment_of_its_call_and_not_its_callers_names():
    names, sandbox_view = Names({"x": Filled("10")}), MemorySandboxView()
    names.at(evidence(), sandbox_view).let(binding("plus", "exit + x + n", ("n",)))
    assert names.at(evidence(run(exit=1)), sandbox_view).data(parsed("[plus(x) for x in [100]]")) == [111]


def test_vars_are_lazy_layered_and_may_be_rebound():
    base = {"path": Filled('dirs.workspace + "/" + name'), "name": Filled('"a"'), "unused": Filled("1 / 0")}
    now = Names(base, {"name": Filled('"b"')}).at(evidence(), MemorySandboxView())
    assert now.data(parsed("path")) == "/w/b"
    now.let(binding("name", 'name + "c"'))
    assert now.data(parsed("path")) == "/w/bc"


def test_a_uses_vars_are_filled_around_it_and_stay_inside_it():
    names = Names({"x": Filled("1")})
    outer, inner = Use(HERE, {"x": Filled("x + 10")}), Use(HERE, {"x": Filled("x + 100")})

    def at(*uses):
        return names.at(evidence(), MemorySandboxView(), uses)

    at(outer, inner).let(binding("x", "x * 2"))
    at(outer, inner).let(binding("y", "x"))
    assert [at(*uses).data(parsed("[x, y]")) for uses in ((), (outer,), (outer, inner))] == [
        [1, 222],
        [11, 222],
        [222, 222],
    ]


def test_own_names_hide_built_ins_and_a_turn_sees_its_request():
    now = Names({"exit": Filled("7")}).at(evidence(run(exit=0)), MemorySandboxView(), request=exchange("Hi"))
    now.let(binding("len", '"mine"', ("x",)))
    assert now.data(parsed("[exit, len(1), request.prompt]")) == [7, "mine", "Hi"]


@pytest.mark.parametrize("text", ["a", "f(1)"])
def test_a_cycle_that_lint_did_not_see_ends(text):
    now = Names({"a": Filled("a")}).at(evidence(), MemorySandboxView())
    now.let(binding("f", "f(x)", ("x",)))
    with pytest.raises(Unreadable, match="more than 64 deep"):
        now.data(parsed(text))


def test_a_record_is_shown_but_is_not_data():
    assert moment().show(parsed("processes[0]")) == Operand(
        "processes[0]", "process", '{pid: 7, command: "python3 job.py"}'
    )
    with pytest.raises(Unreadable, match="not plain data"):
        moment().data(parsed("processes"))


def test_a_message_is_filled_and_never_hides_the_failure():
    results = [moment().check(Check(parsed("exit == 1"), Filled(text))) for text in ("stderr", "requests[9].text")]
    assert [(each.outcome, each.message) for each in results] == [("false", "warn\n"), ("false", "(unreadable)")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("exit == 0", ["exit: number 0"]),
        ('stdout == "Hello"', ['stdout: text "Hello\\n"']),
        ("exit == 0 and duration > 2s", ["duration: number 1.5"]),
        ("exit != 0 or running", ["exit: number 0", "running: boolean false"]),
        ('file("a").exists', ['file("a").exists: boolean false']),
        ("duration - exit > 9", ["duration - exit: number 1.5", "duration: number 1.5", "exit: number 0"]),
        ("listing.failed", ["listing.failed: boolean false", 'listing: call {answered: true, text: "a.txt"}']),
        (
            'sh("x").exit == 1',
            ['sh("x").exit: number 0', 'sh("x"): shell result {exit: 0, stdout: "run 1\\n", stderr: ""}'],
        ),
        ("len(command) == 3", ["len(command): number 2", 'command: list ["agent", "-p"]']),
        ("command[2] == stdout", ['command: list ["agent", "-p"]']),
        (
            "has(answer.no)",
            ["has(answer.no): boolean false", "answer.no: unreadable cannot read `answer.no`: the map has no key `no`"],
        ),
        (
            'all(p.command lacks "sleep" for p in processes)',
            ['p: process {pid: 9, command: "sleep 5"} (item 2 of 2)', 'p.command: text "sleep 5"'],
        ),
        (
            'any(len(word) == 9 for word in ["a", "bc"])',
            [
                *("len(word): number 1 (round 1)", 'word: text "a" (round 1)'),
                *("len(word): number 2 (round 2)", 'word: text "bc" (round 2)'),
            ],
        ),
        ("all(x > 0 for x in first.results)", ["first.results: list []"]),
    ],
)
def test_operands_are_the_values_that_decided(text, expected):
    assert [f"{each.source}: {each.type} {each.value}" for each in judged(text).operands] == expected


@pytest.mark.parametrize(
    "text", ['stdout lacks "tok-55"', 'not stdout matches "tok-[0-9]+"', 'stdout contains "key=tok-9999"']
)
def test_long_text_is_cut_around_what_matters(text):
    long = "\u00e9" * 50_000 + "\x1b[0m key=tok-5521\u200b " + "b" * 50_000
    (shown,) = judged(text, evidence(run(stdout=Output(long)))).operands
    assert "\\u001b[0m key=tok-5521\\u200b b" in shown.value
    assert len(shown.value) < 350


def test_large_data_is_shown_briefly():
    result = judged('[{"k": [range(100), "a" * 999]} for i in range(100)] == []')
    assert len(result.operands[0].value) < 600
    assert len(result.diff or "") < 2000


def test_lines_that_differ_get_a_diff():
    files = {"f": b"".join(b"line %d\n" % n for n in range(1000)) + b"one\r\n2\nthree"}
    result = judged(r'file("f").text == file("f").text[:-12] + "one\r\n2\r\nthree"', files=files)
    assert result.diff.splitlines()[2:] == [
        "@@ line 1,000 @@",
        " line 999\\n",
        " one\\r\\n",
        "-2\\n",
        "+2\\r\\n",
        " three",
    ]
    assert judged('stdout == "Bye"').diff is None


def test_visible():
    text = "\u00e9\u4e2d \\ \t\r\n\x00\x1b\x7f\x9b\u00a0\u202e\ufeff\ufe0f\u3164\ud800\U000e0041"
    escapes = r"\t\r\n\u0000\u001b\u007f\u009b\u00a0\u202e\ufeff\ufe0f\u3164\ud800\U000e0041"
    assert visible(text) == f"\u00e9\u4e2d \\ {escapes}"
    assert visible("a\n\t\x1b", keep="\n\t") == "a\n\t\\u001b"
