"""Writes scenarios and profiles as YAML that people can read, and that loads back to the same data."""

import re

import yaml

from ..dsl.actions import Data


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def ignore_aliases(self, data: object) -> bool:
        return True


def _text(dumper: _Dumper, text: str) -> yaml.ScalarNode:
    text = text.encode(errors="replace").decode()
    if not text.replace("\n", "").isprintable():
        style = '"'
    elif "\n" in text:
        style = "|" if "\n" in text.rstrip("\n") else '"'
    else:
        # PyYAML knows YAML 1.1, in which `1e3` and `0o7` are not numbers.
        style = '"' if re.fullmatch(r"[-+.]?\d[\w.+-]*", text) else None
    return yaml.ScalarNode("tag:yaml.org,2002:str", text, style=style)


_Dumper.add_representer(str, _text)


def as_yaml(data: Data) -> str:
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=10**9)


def literal(data: Data, workspace: str | None = None, url: str | None = None) -> Data:
    """For a scenario's steps: no `${{` in it is filled, and the workspace and `http.url` stand for those of any run."""

    def text(value: str) -> str:
        value = value.replace("${{", '${{ "${{" }}')
        value = value.replace(url, "${{ http.url }}") if url else value
        return value.replace(workspace, "${{ dirs.workspace }}") if workspace else value

    match data:
        case str():
            return text(data)
        case list():
            return [literal(item, workspace, url) for item in data]
        case dict():
            return {text(key): literal(value, workspace, url) for key, value in data.items()}
        case _:
            return data


def quoted(text: str) -> str:
    """As a literal of the expression language."""
    named = {"\n": "\\n", "\r": "\\r", "\t": "\\t", "\\": "\\\\", '"': '\\"'}
    escaped = (named.get(c) or (c if c.isprintable() or ord(c) > 0xFFFF else f"\\u{ord(c):04x}") for c in text)
    return '"' + "".join(escaped).replace("${{", "\\u0024{{") + '"'


def file_content(content: bytes) -> dict[str, Data]:
    """The keys that seed a file with these bytes."""
    try:
        return {"text": content.decode()}
    except UnicodeDecodeError:
        return {"hex": content.hex()}
