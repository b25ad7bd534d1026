"""The traits and checks that edits and writes share: awkward text, and awkward files."""

from typing import Any

from ..cases import Trait, traits

_LINES = {
    "white space": {
        "spaces at the end of a line": "WORD line  ",
        "a tab at the end of a line": "WORD line\t",
        "tabs as indentation": "\t\tWORD line",
        "spaces as indentation": "    WORD line",
    },
    "unicode": {
        "curly quotes and dashes": "WORD \u201cline\u201d \u2013 it\u2019s",
        "a no-break space": "WORD\u00a0line",
        "a combining accent and a ligature": "WORD cafe\u0301 \ufb01ne",
        "an emoji": "WORD 日本語 🙂",
        "zero-width characters": "WORD\u200b li\ufeffne",
        "a line separator": "WORD\u2028line",
    },
    "control characters": {
        "a form feed": "WORD\fline",
        "a lone carriage return": "WORD\rline",
        "a colour code": "WORD \x1b[31mline\x1b[0m",
    },
    "special characters": {
        "dollar patterns": "WORD $& $1 $$ $'",
        "backslashes": r"WORD \1 \n \t \\ \" \g<0>",
        "a written-out Unicode escape": r"WORD caf\u00e9",
        "a regular expression": "WORD (a|b)* [0-9]+ ^.?",
        "shell syntax": "WORD $HOME `date` 'a' \"b\" %s",
    },
    "markup": {
        "HTML": "<b>WORD &amp; &lt;line&gt;</b>",
        "a patch header": "@@ -1 +1 @@ WORD",
        "a patch marker": "*** End Patch WORD",
        "a line number": "    12\tWORD line",
    },
    "long line": {"a line of 5,000 characters": 'WORD ${{ "x" * 5000 }} line'},
}

NAMES = traits(
    "file name",
    {
        "a space in the name": {"name": "my notes.txt"},
        "a no-break space in the name": {"name": "my\u00a0notes.txt"},
        "a combining accent in the name": {"name": "cafe\u0301.txt"},
        "brackets in the name": {"name": "[id].txt"},
        "a quote in the name": {"name": "it's.txt"},
        "a name that starts with a dash": {"name": "-notes.txt"},
        "a name that starts with an at sign": {"name": "@notes.txt"},
        "a percent code in the name": {"name": "my%20notes.txt"},
        "a name in nested folders": {"name": "docs/new/notes.txt"},
    },
)
MODES = {"an executable file": "755", "a private file": "600"}
LINK_TARGET = "target.txt"


def lines(field: str, where: str) -> list[Trait]:
    """A trait for each awkward line, which goes into this field. Each field's lines have a word of their own."""
    return [
        Trait(f"{name} in {where}", kind, {field: line.replace("WORD", field)})
        for kind, named in _LINES.items()
        for name, line in named.items()
    ]


def seeded(name: str, content: str | dict[str, str], mode: str | None, link: bool) -> dict[str, Any]:
    """A step that puts the file in place."""
    if mode:
        content = ({"text": content} if isinstance(content, str) else content) | {"mode": mode}
    target = "../" * name.count("/") + LINK_TARGET
    return {"seed": {"files": {LINK_TARGET: content, name: {"link": target}} if link else {name: content}}}


def file_checks(name: str, mode: str | None, link: bool) -> list[dict[str, str]]:
    """Checks that nothing changed but the content of the file."""
    others = f'not any(path != "{LINK_TARGET if link else name}" for path in changes.created + changes.deleted)'
    checks = [{"that": others, "message": "another file was made or removed"}]
    if mode:
        checks.append({"that": f'file("{name}").mode == "{mode}"', "message": "the file's mode changed"})
    if link:
        checks.insert(0, {"that": f'file("{name}").is_link', "message": "the link was replaced"})
    return checks
