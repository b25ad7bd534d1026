"""Checks nodes against a draft-07 JSON Schema, and words what jsonschema finds as one-line messages."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from ..common.text import likeliest, quoted, suggest
from .diagnostics import Diagnostic
from .nodes import Node, as_text
from .precheck import TYPE_NAMES, Schema, fits, has_type, resolve, schemas_for_key
from .slips import CURLY_QUOTES, in_quotes, odd_space

_MAX_ERRORS = 100
_NOUNS = {
    "string": "text",
    "boolean": "true or false",
    "integer": "a whole number",
    "number": "a number",
    "array": "a list",
    "object": "a map",
    "null": "null",
}
_BOUNDS = {
    "minimum": "must be at least {}",
    "maximum": "must be at most {}",
    "exclusiveMinimum": "must be more than {}",
    "exclusiveMaximum": "must be less than {}",
    "minItems": "needs at least {} items",
    "maxItems": "takes at most {} items",
    "minProperties": "needs at least {} keys",
    "maxProperties": "takes at most {} keys",
    "minLength": "needs at least {} characters",
    "maxLength": "takes at most {} characters",
}


def validate(node: Node, schema: Schema, *, name: str = "", unfilled: bool = False) -> list[Diagnostic]:
    """Every way in which `node` does not fit.

    Where the schema wants text, a number, `true` or `false` becomes the text that was typed, and `node.plain()` gives
    that from now on. `name` is what messages call the node. With `unfilled`, `${{ }}` may stand for any key or value.
    """
    if fits(node, schema, schema):
        return []
    node.value = _with_text(node, [schema], schema).value
    if fits(node, schema, schema):
        return []

    from jsonschema import Draft7Validator

    validator: Any = Draft7Validator(schema)
    wording = _Wording(node, schema, name, unfilled)
    found = (problem for error in validator.iter_errors(node.plain()) for problem in wording.explain(error))
    return sorted(set(islice(found, _MAX_ERRORS)), key=lambda problem: (problem.span, problem.message))


def describe(node: Node) -> str:
    """Describes a node's value for a message."""
    value = node.value
    if value is None:
        return "nothing" if not node.text else "null"
    if isinstance(value, dict | list):
        return "a map" if isinstance(value, dict) else "a list"
    return f"the text {quoted(value)}" if isinstance(value, str) else quoted(node.text)


def unknown_key(key: Node, name: str, valid: Iterable[str], where: str = "") -> Diagnostic:
    known = [choice for choice in valid if choice != "$schema"]
    message, mend = f"unknown key {quoted(name)}{where}", suggest(name, known, "valid keys")
    if name.lower() in known:
        mend = f"keys are lower-case: write `{name.lower()}`"
    elif odd := re.search("[\xa0\u2002-\u200b\u3000\ufeff]", name):
        mend = f"{odd_space(odd[0])}: type a plain space in its place"
    elif name[:1] and name[0] in CURLY_QUOTES:
        mend = "its quotes are curly: type straight ones, or none"
    elif name.startswith("-") and name[1:] in known:
        mend = "put a space after the `-`"
    elif "files" in known and re.search(r"[./]", name):
        mend = "if it is a path, put it under `files`"
    elif name == "text" and "paste" in known:
        mend = "write the text alone: `send: TEXT`"
    elif name == "stimulus" and "prompt" in known:
        mend = "leave out `stimulus:`, and write its keys here"
    elif {"hex", "json"} <= set(known) and not likeliest(name, known):
        mend = f"for a JSON file, put the data under `json` ({mend})"
    return Diagnostic(key.span, "unknown-key", message, mend)


def _alternatives(schemas: Iterable[Schema | bool], root: Schema) -> Iterator[Schema]:
    """Every schema that may apply to one value."""
    for schema in schemas:
        schema = resolve(schema, root)
        yield schema
        for keyword in ("allOf", "anyOf", "oneOf"):
            yield from _alternatives(schema.get(keyword, ()), root)
        yield from _alternatives([schema[keyword] for keyword in ("then", "else") if keyword in schema], root)


def _types(schemas: Iterable[Schema]) -> list[str]:
    names: list[str] = []
    for schema in schemas:
        declared: str | list[str] = schema.get("type", [])
        names += [declared] if isinstance(declared, str) else declared
        options: list[object] = [schema["const"]] if "const" in schema else schema.get("enum", [])
        names += [TYPE_NAMES[type(option)][0] for option in options]
    return list(dict.fromkeys(names))


def _with_text(node: Node, schemas: list[Schema | bool], root: Schema) -> Node:
    value = node.value
    if value is None or isinstance(value, str):
        return node
    options = [option for option in _alternatives(schemas, root) if option]
    if not options:
        return node
    if isinstance(value, dict):
        inner = {key: [found for option in options for found in schemas_for_key(option, key)] for key in value}
        return node.having({key: _with_text(child, inner[key], root) for key, child in value.items()})
    if isinstance(value, list):
        items = [option["items"] for option in options if isinstance(option.get("items"), dict)]
        return node.having([_with_text(child, items, root) for child in value])
    wanted = _types(options)
    if "integer" in wanted and isinstance(value, float) and value.is_integer():
        return node.having(int(value))
    if "string" in wanted and not has_type(node, wanted):
        return node.having(node.text)
    return node


class _Wording:
    def __init__(self, top: Node, root: Schema, name: str, unfilled: bool) -> None:
        self._top, self._root, self._name, self._unfilled = top, root, name, unfilled

    def explain(self, error: Any) -> Iterator[Diagnostic]:
        """Turns one of jsonschema's ValidationErrors into diagnostics."""
        path: list[str | int] = list(error.absolute_path)
        node, keyword, subject = self._top.at(*path), error.validator, self._subject(path)
        if isinstance(node.value, dict) and isinstance(error.instance, str):  # `propertyNames` is about a key
            node, subject = node.key(error.instance).holding(error.instance), f"a key of {subject}"
        if self._unfilled and _left_for_later(node, keyword, error.schema):
            return
        if keyword in ("anyOf", "oneOf") and error.context:
            yield from self._best_branch(error, node, subject)
        elif keyword == "additionalProperties":
            where = f" in {subject}" if path or self._name else ""
            for key in self._unknown_keys(node, error.schema):
                if not (self._unfilled and "${{" in key):
                    yield unknown_key(node.key(key), key, error.schema.get("properties", ()), where)
        elif keyword == "required":
            yield from self._missing(node, error.schema, subject)
        elif keyword == "type":
            yield _wrong_type(node, _types([error.schema]), subject, error.schema)
        elif "type" not in error.schema or has_type(node, error.schema["type"]):
            yield _bad_value(node, error, subject)

    def _subject(self, path: list[str | int]) -> str:
        name = next((part for part in reversed(path) if isinstance(part, str)), self._name)
        subject = "the file" if not name else "a turn" if name == "turn" and not path else quoted(name)
        return f"an item of {subject}" if path and isinstance(path[-1], int) else subject

    def _best_branch(self, error: Any, node: Node, subject: str) -> Iterator[Diagnostic]:
        """Explains a failed `anyOf` by the form that was probably meant: the right type, with the fewest errors."""
        types = [_types(_alternatives([branch], self._root)) for branch in error.validator_value]
        attempts = [
            [
                found
                for inner in error.context
                if inner.relative_schema_path[0] == index
                for found in self.explain(inner)
            ]
            for index, names in enumerate(types)
            if not names or has_type(node, names)
        ]
        if attempts:
            yield from min(attempts, key=len)
        elif not (self._unfilled and _is_whole_template(node)):
            yield _wrong_type(node, [name for names in types for name in names], subject, error.schema)

    def _unknown_keys(self, node: Node, schema: Schema) -> list[str]:
        return [key for key in node.entries if schemas_for_key(schema, key) == [False]]

    def _missing(self, node: Node, schema: Schema, subject: str) -> Iterator[Diagnostic]:
        unknown = self._unknown_keys(node, schema)[:_MAX_ERRORS]
        if self._unfilled and any("${{" in key for key in unknown):
            return
        misspelt = {likeliest(key.strip(CURLY_QUOTES), schema.get("properties", ())) for key in unknown}
        for key in schema["required"]:
            if key not in node.entries and key not in misspelt:
                about = schema.get("properties", {}).get(key, {}).get("description")
                mend = f"add `{key}`: {about[0].lower()}{about[1:].rstrip('.')}" if about else f"add `{key}`"
                yield Diagnostic(node.span, "missing-key", f"{subject} has no `{key}`", mend)


def _is_whole_template(node: Node) -> bool:
    return isinstance(node.value, str) and node.value.startswith("${{") and node.value.endswith("}}")


def _left_for_later(node: Node, keyword: str, schema: Schema) -> bool:
    if not isinstance(node.value, str) or "${{" not in node.value:
        return False
    return _is_whole_template(node) or keyword not in ("type", "anyOf", "oneOf")


def _wrong_type(node: Node, types: list[str], subject: str, schema: Schema) -> Diagnostic:
    *others, last = dict.fromkeys(_NOUNS[name] for name in types or ["null"])
    wanted = f"{', '.join(others)} or {last}" if others else last
    mend = schema.get("patternErrorMessage") or f"write {wanted} here"
    written = node.written.strip()
    if node.value is None and subject in ("`assert`", "`assume`"):
        mend = "write a check, or remove the step"
    elif "string" in types and node.value is None:
        mend = 'give it a value; empty text is `""`, and text that starts with `#` or reads `null` needs quotes'
    elif types == ["string"] and (value := _only_text(node)) and "patternErrorMessage" not in schema:
        mend = f"write {quoted(value)} alone; if all of this is the text, put it in quotes"
    elif "string" in types and "\n" not in written and not node.filled:
        mend = f"if it is text, {in_quotes(written)}"
    elif types == ["string"] and node.items:
        mend = "write one text; for several lines, put `|` after the colon and drop each `- `"
    elif "boolean" in types and node.text.lower() in ("yes", "no", "on", "off", "true", "false"):
        mend = "write `true` or `false`, without quotes"
    elif {"number", "integer"} & set(types) and node.style and re.fullmatch(r"[0-9.]+", node.text):
        mend = "use `number(x)`" if node.filled else "remove the quotes"
    elif "array" in types and node.value is not None and "patternErrorMessage" not in schema:
        mend = "start each item with `- `, or put the items in `[ ]`"
    elif "object" in types and re.match(r"\w+:\S", node.text):
        mend = "put a space after the colon"
    elif "object" in types and node.items and all(item.entries for item in node.items):
        mend = schema.get("patternErrorMessage") or "drop each `- `, so that the keys stand in one map"
    return Diagnostic(node.span, "wrong-type", f"{subject} takes {wanted}, not {describe(node)}", mend)


def _only_text(node: Node) -> str | None:
    """The only text in a map that wraps it needlessly, such as `ls` in `{command: ls}`."""
    names = [name for name in node.entries if name in ("command", "path", "pattern", "url", "text")]
    return node.entries[names[0]].text if names and len(node.entries) == 1 else None


def _bad_value(node: Node, error: Any, subject: str) -> Diagnostic:
    keyword, limit = error.validator, error.validator_value
    shown = quoted(node.value) if isinstance(node.value, str) else describe(node)
    mend = error.schema.get("patternErrorMessage")
    if keyword in ("enum", "const"):
        choices = [as_text(option) for option in (limit if keyword == "enum" else [limit])]
        message, mend = f"{subject} cannot be {shown}", suggest(node.text, choices, "valid values")
    elif keyword == "pattern":
        message, mend = f"{subject} cannot be {shown}", mend or f"it must match `{limit}`"
    elif keyword in ("minItems", "minProperties", "minLength") and limit == 1:
        message, mend = f"{subject} is empty", mend or "fill it in, or remove it"
    elif keyword in _BOUNDS:
        message = f"{subject} {_BOUNDS[keyword].format(limit)}"
        message = message.replace("at most 1 keys", "only one key").replace("at most 1 items", "only one item")
    elif keyword == "uniqueItems":
        message, mend = f"{subject} repeats an item", "keep one of them"
    elif keyword == "dependencies":
        message = f"in {subject}, " + error.message.replace("'", "`").replace("is a dependency of", "is needed with")
    else:
        message = f"{subject} cannot be written this way"
    return Diagnostic(node.span, "bad-value", message, mend or error.schema.get("description"))
