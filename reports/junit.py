"""JUnit XML: a suite for each pack, harness and model, and a case for each result."""

from collections import Counter
from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ..records.receipt import Result
from .diagnostics import as_line
from .failure import describe
from .github import repository_path
from .outcomes import Outcomes, Report
from .style import Painter, one_line
from .summary import group_name, grouped

STORY_BYTES = 20_000
ALL_STORIES_BYTES = 15_000_000
"""GitLab refuses a file of more than 30 MB."""


def render(report: Report) -> list[str]:
    return [as_junit(report.outcomes)]


def as_junit(outcomes: Outcomes) -> str:
    runs = outcomes.runs
    root = Element("testsuites", name="bench")
    if runs.gaps:
        # JUnit has no way to mark a run as incomplete, so report each gap as a test with an error.
        suite = SubElement(root, "testsuite", name="bench")
        for gap in map(one_line, runs.gaps):
            case = SubElement(suite, "testcase", classname="bench", name=gap, time="0")
            SubElement(case, "error", message=gap, type="incomplete").text = gap
    wrong = sum(outcomes.of(result) in ("failure", "error") for result in runs.results)
    room = min(STORY_BYTES, ALL_STORIES_BYTES // max(1, wrong))
    for name, results in grouped(runs.results, lambda r: f"{r.key.pack} on {_group(r)}").items():
        suite = SubElement(root, "testsuite", name=one_line(name))
        suite.extend([_case(result, outcomes, room) for result in results])
    for element in (root, *root):
        element.attrib |= _totals(element.iter("testcase"))
    if outcomes.notes and len(root):
        SubElement(root[0], "system-err").text = "\n".join(map(one_line, outcomes.notes))
    indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + tostring(root, encoding="us-ascii").decode()


def _group(result: Result) -> str:
    return group_name(result.key.harness, result.key.model)


def _case(result: Result, outcomes: Outcomes, room: int) -> Element:
    key, outcome = result.key, outcomes.of(result)
    name = f"{key.id} [{_group(result)}" + (f", attempt {key.attempt}]" if key.attempt > 1 else "]")
    classname = key.pack if result.family == key.pack else f"{key.pack}.{result.family}"
    case = Element("testcase", classname=one_line(classname), name=one_line(name), time=f"{result.duration:.3f}")
    if result.span:
        case.attrib |= {"file": one_line(repository_path(result.span.path)), "line": str(result.span.line)}
    message = one_line(outcomes.headline(result), 300)
    if outcome in ("failure", "error"):
        told = result.verdict not in ("pass", "skipped")
        story = "\n".join([message, *(describe(outcomes.runs.outline(key), Painter()) if told else ())]).rstrip()
        SubElement(case, outcome, message=message, type=result.verdict).text = _shortened(story, room)
    elif result.verdict != "pass":
        SubElement(case, "skipped", message=message).text = message
    if result.warnings:
        SubElement(case, "system-out").text = "\n".join(map(as_line, result.warnings))
    return case


def _shortened(story: str, room: int) -> str:
    """Cuts a failure's text to `room` bytes. Keeps the last line, which is the command that reruns the case."""
    if len(story.encode()) <= room:
        return story
    return story.encode()[:room].decode(errors="ignore") + "\n...\n" + story.rpartition("\n")[2]


def _totals(cases: Iterable[Element]) -> dict[str, str]:
    listed = list(cases)
    marks = Counter(mark.tag for case in listed for mark in case)
    counts = {"tests": len(listed), "failures": marks["failure"], "errors": marks["error"], "skipped": marks["skipped"]}
    seconds = sum(float(case.attrib["time"]) for case in listed)
    return {name: str(count) for name, count in counts.items()} | {"time": f"{seconds:.3f}"}
