"""GitHub Actions' workflow commands."""

import os
from pathlib import Path

from ..dsl.diagnostics import Span
from .style import one_line


def repository_path(path: str) -> str:
    """The path relative to GitHub's checkout or, outside GitHub Actions, to the current folder."""
    return Path(os.path.relpath(path, os.environ.get("GITHUB_WORKSPACE") or ".")).as_posix()


def annotation(level: str, span: Span | None, title: str, message: str) -> str:
    place = {"file": repository_path(span.path), "line": span.line, "col": span.column} if span else {}
    properties = ",".join(f"{name}={_property(str(value))}" for name, value in (place | {"title": title}).items())
    return f"::{level} {properties}::{_escaped(message)}"


def _escaped(text: str) -> str:
    return "%0A".join(one_line(line) for line in text.replace("%", "%25").replace("\r", "%0D").split("\n"))


def _property(text: str) -> str:
    return _escaped(text).replace(":", "%3A").replace(",", "%2C")
