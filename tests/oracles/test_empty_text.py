"""Only the author's own empty text may be searched for, however it reaches the search."""

import pytest

from bench.dsl.model import Check
from bench.oracles.checks import Names
from support.expressions import MemorySandboxView, binding, full_evidence, moment, parsed
from support.scenarios import SOUND, load_text

VARS = """vars:
  written: ""
  found: ${{ file("empty").text }}
  passed: ${{ SOURCE }}
  joined: ${{ written }}${{ SOURCE }}
  mixed: {written: [""], found: ["${{ found }}"]}
"""


@pytest.mark.parametrize(("source", "outcome"), [("written", "true"), ("found", "unreadable")])
@pytest.mark.parametrize(
    "check",
    [
        "stdout contains SOURCE",
        "stdout matches passed",
        "joined in stdout",
        "stdout contains kept",
        "says(SOURCE)",
        "stdout contains mixed.SOURCE[0]",
        "all(stdout contains x for x in [SOURCE])",
        'stdout contains {"a": SOURCE, "b": stdout}.a',
        "stdout contains keys({(SOURCE): 1})[0]",
        'stdout contains ("x" if exit == 1 else SOURCE)',
        'stdout contains "" + text(SOURCE) + ""',
        "stdout contains lower(trim(SOURCE))",
    ],
)
def test_where_empty_text_came_from_is_kept(tmp_path, check, source, outcome):
    (scenario,) = load_text(tmp_path, VARS.replace("SOURCE", source) + SOUND).scenarios
    now = Names(scenario.vars).at(full_evidence(), MemorySandboxView({"empty": b""}))
    now.let(binding("kept", source))
    now.let(binding("says", "stdout contains x", ("x",)))
    result = now.check(Check(parsed(check.replace("SOURCE", source))))
    assert result.outcome == outcome
    assert outcome == "true" or "empty text is found in any text" in result.problem


@pytest.mark.parametrize("sought", ['join(findall(stdout, "z"), "")', 'replace(stdout, "(?s).+", "")', "stdout[:0]"])
def test_text_that_the_run_left_empty_is_not_the_authors(sought):
    assert moment().check(Check(parsed(f"stdout contains {sought}"))).outcome == "unreadable"


def test_filled_data_holds_only_plain_text():
    ((key, (item,)),) = moment().data(parsed('{"": [""]}')).items()
    assert (type(key), type(item)) == (str, str)
