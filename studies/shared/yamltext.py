"""Writes scenarios and profiles as YAML that people can read, and that loads back to the same data."""

import re

import yaml

from ...common.data import Data


class OneLine(dict[str, Data]):
    """A map that is written in braces, on one line."""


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
        # Quote what looks like a number. PyYAML would not, for `1e3` and `0o7`, since they are text in YAML 1.1.
        style = '"' if re.fullmatch(r"[-+.]?\d[\w.+-]*", text) else None
    return yaml.ScalarNode("tag:yaml.org,2002:str", text, style=style)


def _one_line(dumper: _Dumper, entries: OneLine) -> yaml.MappingNode:
    return dumper.represent_mapping("tag:yaml.org,2002:map", entries, flow_style=True)


_Dumper.add_representer(str, _text)
_Dumper.add_representer(OneLine, _one_line)


def as_yaml(data: Data) -> str:
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=10**9)
