"""Text, JSON, Markdown, JUnit and GitHub's annotations, each read back by an independent parser where there is one."""

import json
from html import unescape
from xml.etree import ElementTree

import pytest
from junitparser import JUnitXml
from markdown_it import MarkdownIt

from bench.reports import actions, junit, markdown
from bench.reports.baseline import Baseline
from bench.reports.document import as_json
from bench.reports.outcomes import Outcomes
from bench.reports.runs import Runs
from bench.reports.style import Painter, one_line, percent
from bench.reports.terminal import table
from bench.reports.text import as_text
from support.stored import MARKUP, play, receipt, store

VERDICTS = ("pass", "fail", "inconclusive", "skipped", "error")


def ruled(folder, receipts, **rules):
    return Outcomes(Runs.read([store(folder / "run", receipts)]), **rules)


def one_of_each():
    return [receipt(verdict, verdict, plays=[play(verdict)], duration=0.5) for verdict in VERDICTS]


def marks(outcomes):
    suites = JUnitXml.fromstring(junit.as_junit(outcomes).encode())
    return {case.name: [type(mark).__name__ for mark in case.result] for suite in suites for case in suite}


def test_junit_tells_failures_errors_and_skips_apart(tmp_path):
    outcomes = ruled(tmp_path, one_of_each())
    assert marks(outcomes) == {
        "pass [agent]": [],
        "fail [agent]": ["Failure"],
        "inconclusive [agent]": ["Skipped"],
        "skipped [agent]": ["Skipped"],
        "error [agent]": ["Error"],
    }
    root = ElementTree.fromstring(junit.as_junit(outcomes))
    totals = {"tests": "5", "failures": "1", "errors": "1", "skipped": "2", "time": "2.500"}
    assert (root.attrib, root[0].attrib) == ({"name": "bench"} | totals, {"name": "pack on agent"} | totals)
    assert "exit == 1" in root.find(".//failure").text
    assert root.find(".//failure").text.endswith("rerun: bench exec fail")


def test_junit_follows_strict_and_the_baseline(tmp_path):
    expected = {("agent", "pack/fail"): frozenset(["fail"]), ("agent", "pack/pass"): frozenset(["fail"])}
    found = marks(ruled(tmp_path, one_of_each(), strict=True, baseline=Baseline(expected)))
    assert list(found.values()) == [["Failure"], ["Skipped"], ["Failure"], ["Failure"], ["Error"]]


def test_junit_names_are_unique(tmp_path):
    receipts = [receipt("a", harness=h, model=m, attempt=n) for h in "xy" for m in (None, "m") for n in (1, 2)]
    assert len(marks(ruled(tmp_path, receipts))) == 8


def test_junit_stays_under_its_size_and_keeps_the_rerun_command(tmp_path, monkeypatch):
    monkeypatch.setattr(junit, "ALL_STORIES_BYTES", 1000)
    page = junit.as_junit(ruled(tmp_path, [receipt(f"s{n}", "fail", plays=[play("fail")]) for n in range(10)]))
    stories = [failure.text for failure in ElementTree.fromstring(page).iter("failure")]
    assert max(map(len, stories)) < 150
    assert stories[3].endswith("bench exec s3")


@pytest.fixture
def marked_up(tmp_path):
    plays = [play("fail", MARKUP, label=MARKUP)]
    first = receipt("a", "fail", plays=plays, reason=MARKUP, family=f"::error::{MARKUP}", summary=MARKUP)
    return ruled(tmp_path, [first, receipt("b"), receipt("b", model=MARKUP)])


def test_harness_text_stays_text_in_junit(marked_up):
    root = ElementTree.fromstring(junit.as_junit(marked_up))
    assert root.find(".//failure").get("message") == one_line(f"fail: {MARKUP}")
    assert not root.findall(".//script")


def test_harness_text_stays_text_in_markdown(marked_up):
    page = (
        MarkdownIt("commonmark").enable(["table", "strikethrough"]).render("\n".join(markdown.as_markdown(marked_up)))
    )
    for markup in ("<script", "<img", "<a ", "<strong>b", "@someone", "\x1b"):
        assert markup not in page
    assert f"<td>{one_line(f'fail: {MARKUP}')}</td>" in unescape(page.replace("<!-- -->", ""))


def test_harness_text_makes_no_workflow_command(marked_up):
    text = "\n".join(as_text(marked_up, Painter()))
    (annotation,) = "\n".join(actions.as_annotations(marked_up)).splitlines()
    assert not [line for line in text.splitlines() if line.lstrip().startswith("::")]
    assert annotation.startswith("::error file=pack/case.yaml,line=7,col=5,title=pack/a on agent::fail: ")
    assert "##[" not in text + annotation
    assert "\x1b" not in text + annotation


def test_json_reads_back_whole_and_holds_no_workflow_command(marked_up):
    text = as_json(marked_up)
    assert json.loads(text)["results"][0]["reason"] == MARKUP
    assert "##[" not in text and text.isascii()


@pytest.mark.parametrize("command", ["##[error]x", "##vso[task.complete]", "##teamcity[buildProblem]"])
def test_no_runner_finds_a_command_in_a_line(command):
    assert one_line(f"said {command}") == "said " + command.replace("[", "\\[")


def test_a_table_is_aligned_by_what_a_terminal_shows():
    rows = [("漢字", "1"), (("e\u0301\n", "red"), "10"), ("::x", "")]
    assert table(("name", "n"), rows, Painter()).split("\n") == ["name   n", "漢字   1", "e\u0301\\n   10", ":\\:x"]
    assert "\x1b[31me\u0301\\n\x1b[0m   10" in table(("name", "n"), rows, Painter(True))


def test_a_screen_is_shown_without_the_gap_above_its_prompt(tmp_path):
    screen = "the answer" + "\n  " * 30 + "\n>\u00a0typed\n\n"
    text = "\n".join(as_text(ruled(tmp_path, [receipt("a", "fail", plays=[play("fail", screen=screen)])]), Painter()))
    assert "screen (exit 0)\n    | the answer\n    |\n    | > typed\n" in text


def test_the_step_summary_is_appended_and_bounded(tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary"))
    monkeypatch.setattr(markdown, "STEP_SUMMARY_BYTES", 600)
    (tmp_path / "summary").write_text("earlier\n")
    actions.append_step_summary(ruled(tmp_path, [receipt(f"s{n}", "fail") for n in range(50)]))
    page = (tmp_path / "summary").read_text()
    assert page.startswith("earlier\n## bench: 50 cases: 50 fail")
    assert "Cut short" in page
    assert len(page) < 700


def test_flaky_cells_are_those_whose_verdict_varies_without_an_error(tmp_path):
    attempts = {"steady": ["fail"] * 3, "unsteady": ["pass", "fail", "pass"], "broke": ["pass", "error", "pass"]}
    outcomes = ruled(tmp_path, [receipt(s, v, attempt=n) for s, vs in attempts.items() for n, v in enumerate(vs, 1)])
    (cell,) = json.loads(as_json(outcomes))["flaky"]
    assert (cell["id"], cell["verdicts"]) == ("unsteady", ["pass", "fail", "pass"])
    assert "flaky\n  pack/unsteady on agent: 2 pass, 1 fail\n\n" in "\n".join(as_text(outcomes, Painter()))
    assert "| pack/unsteady on agent | 2 pass, 1 fail |" in list(markdown.as_markdown(outcomes))


def test_two_versions_are_compared_in_the_order_given(tmp_path):
    verdicts = {"mended": ("fail", "pass"), "same": ("fail", "fail"), "broken": ("pass", "fail")}
    receipts = [receipt(s, v, h) for s, vs in verdicts.items() for v, h in zip(vs, ("x@9", "x@10"), strict=True)]
    outcomes = ruled(tmp_path, [*receipts, receipt("same", harness="other")])
    section = "from x@9 to x@10: 2 of 3 verdicts changed\n  pack/mended: fail -> pass\n  pack/broken: pass -> fail\n"
    assert section in "\n".join(as_text(outcomes, Painter()))
    (upgrade,) = json.loads(as_json(outcomes))["upgrades"]
    assert upgrade["changes"][0] == {"pack": "pack", "id": "mended", "model": None, "from": ["fail"], "to": ["pass"]}
    assert "| pack/broken on x@10 | pass | fail |" in list(markdown.as_markdown(outcomes))


def test_only_a_full_pass_reads_as_100_percent():
    assert [percent(share, 0) for share in (1, 0.9999, 0.5, 0.0001, 0, None)] == ["100%", "99%", "50%", "1%", "0%", "-"]
