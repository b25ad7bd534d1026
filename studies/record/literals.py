"""Recorded data, spelled so that a scenario reads it back as the same data."""

from ...common.data import Data


def literal(data: Data, workspace: str | None = None, url: str | None = None) -> Data:
    """Data as a scenario must write it.

    `${{` is escaped, and the workspace's path and `http.url` become expressions.
    """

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


def string_literal(text: str) -> str:
    """The text as a string literal of the expression language."""
    named = {"\n": "\\n", "\r": "\\r", "\t": "\\t", "\\": "\\\\", '"': '\\"'}
    escaped = (named.get(c) or (c if c.isprintable() or ord(c) > 0xFFFF else f"\\u{ord(c):04x}") for c in text)
    return '"' + "".join(escaped).replace("${{", "\\u0024{{") + '"'


def workspace_path(path: str) -> str:
    """A path in the workspace as a scenario must write it.

    A leading `~` gets `./`, or it would mean the home folder.
    """
    return f"./{path}" if path.startswith("~") else path


def file_content(content: bytes) -> dict[str, Data]:
    """The keys that seed a file with these bytes."""
    try:
        return {"text": content.decode()}
    except UnicodeDecodeError:
        return {"hex": content.hex()}
