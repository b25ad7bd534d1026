"""The table of report formats. To add one, write a module with a `render(report)` function, and list it here."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from .outcomes import Report


class Format(NamedTuple):
    module: str
    commands: tuple[str, ...]
    endings: tuple[str, ...] = ()
    """The endings of an output file that choose this format."""
    is_document: bool = True
    """Whether it must stand alone on stdout. If not, it follows the lines of a run's progress."""

    def render(self, report: "Report") -> Iterable[str]:
        """Gives the report's lines. The module is imported only now, because some formats are slow to import."""
        return __import__(f"bench.reports.{self.module}", fromlist=["render"]).render(report)


FORMATS = {
    "text": Format("text", ("exec", "report"), is_document=False),
    "html": Format("html.page", ("report",), (".html", ".htm")),
    "markdown": Format("markdown", ("report",), (".md",)),
    "json": Format("document", ("exec", "report"), (".json",)),
    "junit": Format("junit", ("exec", "report"), (".xml",)),
    "github": Format("actions", ("exec",), is_document=False),
    "atif": Format("atif", ("report",)),
}


def formats_of(command: str) -> list[str]:
    return [name for name, form in FORMATS.items() if command in form.commands]
