"""Loading scenario text in tests."""

from textwrap import dedent

from bench.dsl.catalog import load
from bench.dsl.expressions.tree import Constant

SOUND = "steps:\n  - stimulus: Go.\n  - assert: exit == 0\n"


def write(folder, files):
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else dedent(text).lstrip("\n").encode())
    return folder


def load_text(folder, text):
    return load([write(folder, {"it.yaml": text}) / "it.yaml"])


def scenario_of(folder, text):
    catalog = load_text(folder, text)
    assert not catalog.errors, "\n".join(map(str, catalog.errors))
    return catalog.scenarios[0]


def rules_of(catalog):
    return [found.rule for found in catalog.diagnostics]


def fill(pending, **values):
    """Fills templates that are only a name or a literal."""
    return pending.fill(lambda found: found.tree.value if isinstance(found.tree, Constant) else values[found.text])


def underlined(diagnostic):
    span = diagnostic.span
    with open(span.path, encoding="utf-8") as file:
        return file.read().split("\n")[span.line - 1][span.column - 1 : span.column - 1 + span.length]
