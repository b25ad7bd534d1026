"""The reference tables of docs/expressions.md come from the built-ins. BENCH_REFRESH=1 rewrites them."""

import os
from pathlib import Path

from bench.dsl.expressions.builtins import CHANNELS, FUNCTIONS, RECORDS

PAGE = Path(__file__).parents[3] / "docs" / "expressions.md"
MARK = "<!-- Made from dsl/expressions/builtins.py by `BENCH_REFRESH=1 pytest tests/dsl/expressions`. -->\n"


def table(heading, titles, rows):
    lines = [titles, ["---"] * len(titles), *rows]
    return f"\n{heading}\n\n" + "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def members(heading, title, declared):
    rows = [[f"`{name}`", str(each.type), each.description] for name, each in declared.items()]
    return table(heading, [title, "Type", "Holds"], rows)


def reference():
    functions = [[f"`{each.usage(name)}`", str(each.result), each.description] for name, each in FUNCTIONS.items()]
    records = [members(f"### {kind}", "Field", fields) for kind, fields in RECORDS.items()]
    return "".join(
        [
            members("## Channels", "Channel", CHANNELS),
            table("## Functions", ["Function", "Gives", "Meaning"], functions),
            "\n## Fields\n\nA session that you name with `as` has the type `run`.\n",
            *records,
        ]
    )


def test_the_reference_is_current():
    written, mark, tables = PAGE.read_text(encoding="utf-8").partition(MARK)
    assert mark
    if os.environ.get("BENCH_REFRESH"):
        PAGE.write_text(written + mark + (tables := reference()), encoding="utf-8")
    assert tables == reference(), "docs/expressions.md is stale: run this test with BENCH_REFRESH=1"
