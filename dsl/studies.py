"""Tells a study file from a scenario, and checks it against its schema."""

from ..common.text import quoted, suggest
from ..schemas import load_schema
from .diagnostics import Diagnostic
from .nodes import Node
from .validation import validate

KINDS = ("build", "improve")
FORMAT = 1


def is_study(document: Node) -> bool:
    return "study" in document.entries and "steps" not in document.entries


def study_problems(document: Node) -> list[Diagnostic]:
    kind, version = document.at("study"), document.at("format")
    if isinstance(version.value, int | float) and version.value > FORMAT:
        message = f"this study is in format {version.text}, and this version of bench reads format {FORMAT}"
        return [Diagnostic(version.span, "newer-format", message, "upgrade bench")]
    if kind.text not in KINDS:
        message = f"there is no study {quoted(kind.text)}"
        return [Diagnostic(kind.span, "bad-value", message, suggest(kind.text, KINDS, "studies"))]
    return validate(document, load_schema(kind.text))
