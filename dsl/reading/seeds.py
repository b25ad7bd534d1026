"""Reads `seed`, and the `hidden` files of a `score`."""

import json
import posixpath
from collections.abc import Iterator
from datetime import UTC, datetime

from ...common.data import Data
from ...common.network import split_url
from ...common.seeds import HttpRoute, SeedFile
from ...common.text import quoted
from ..actions import Seed, SeedAgent
from ..diagnostics import Diagnostic, LoadError
from ..nodes import Node
from .fixtures import Fixtures
from .templates import Form, one_of
from .units import seconds, whole

_CONTENTS = ("text", "hex", "json", "link", "dir", "from")
_SCRIPTED_ONLY = ("page_size", "bearer", "stateless", "expire")
_FOLDERS = ("workspace", "home", "outside", "bin", "out")


def encoded(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def hex_bytes(text: str) -> bytes:
    return bytes.fromhex("".join(text.split()))


def _seed(node: Node, fixtures: Fixtures) -> Seed:
    keys = node.entries
    repository = [fixtures.repository(keys["repository"])] if "repository" in keys else []
    return Seed(
        files=(*repository, *(_files(keys["files"], fixtures) if "files" in keys else ())),
        repository=bool(repository),
        instructions=keys["instructions"].text if "instructions" in keys else None,
        skills={name: text.text for name, text in _under(node, "skills")},
        commands={name: text.text for name, text in _under(node, "commands")},
        agents={name: _agent(agent) for name, agent in _under(node, "agents")},
        git=keys["git"].value is True if "git" in keys else bool(repository),
        run=keys["run"].text if "run" in keys else None,
        http={"/" + path.removeprefix("/"): _replies(replies) for path, replies in _under(node, "http")}
        if "http" in keys
        else None,
        network={url: _replies(replies) for url, replies in _under(node, "network")} if "network" in keys else None,
        mcp={name: _server(server) for name, server in _under(node, "mcp")},
    )


def _agent(node: Node) -> SeedAgent:
    return SeedAgent(node.entries["description"].text, node.entries["prompt"].text)


def _under(node: Node, key: str) -> list[tuple[str, Node]]:
    child = node.get(key)
    return list(child.entries.items()) if child else []


def _replies(node: Node) -> tuple[HttpRoute, ...]:
    return tuple(map(_reply, node.items or [node]))


def _reply(node: Node) -> HttpRoute:
    status, body = node.get("status"), node.get("body")
    headers = {name: value.text for name, value in _under(node, "headers")}
    return HttpRoute(whole(status) if status else 200, headers, body.text if body else "")


def _server(node: Node) -> dict[str, Data]:
    server = {key: value.plain() for key, value in node.entries.items() if not key.startswith("x-")}
    if isinstance(server.get("command"), str):
        server["command"] = ["sh", "-c", server["command"]]
    if "tools" in server:
        server["tools"] = {name: _tool(tool) for name, tool in _under(node, "tools")}
    return server


def _tool(node: Node) -> Data:
    return {key: seconds(value) if key == "delay" else value.plain() for key, value in node.entries.items()}


def _files(node: Node, fixtures: Fixtures) -> tuple[SeedFile, ...]:
    return tuple(_file(path, content, fixtures) for path, content in node.entries.items())


def _file(path: str, node: Node, fixtures: Fixtures) -> SeedFile:
    if node.value is None:
        return SeedFile(path, "delete")
    keys = node.entries
    mode = int(keys["mode"].text, 8) if "mode" in keys else None
    mtime = _moment(keys["mtime"]) if "mtime" in keys else None
    if "link" in keys:
        return SeedFile(path, "link", target=keys["link"].text, mode=mode, mtime=mtime)
    if "dir" in keys:
        return SeedFile(path, "dir", mode=mode, mtime=mtime)
    if "from" in keys:
        source = fixtures.path(keys["from"])
        left_out = fixtures.permission.left_out(source)
        return SeedFile(path, "copy", source=source, mode=mode, mtime=mtime, left_out=left_out)
    if "hex" in keys:
        content = hex_bytes(keys["hex"].text)
    elif "json" in keys:
        content = encoded(json.dumps(keys["json"].plain(), ensure_ascii=False, indent=2) + "\n")
    else:
        content = encoded(node.at("text").text)
    return SeedFile(path, "file", content, mode=mode, mtime=mtime)


def _moment(node: Node) -> float | None:
    if isinstance(node.value, int | float):
        return float(node.value)
    try:
        moment = datetime.fromisoformat(node.text)
    except ValueError:
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def _seed_faults(node: Node, fixtures: Fixtures) -> Iterator[Diagnostic]:
    if (repository := node.get("repository")) and repository.literal:
        try:
            fixtures.repository(repository)
        except LoadError as error:
            yield from error.diagnostics
    if files := node.get("files"):
        yield from _file_faults(files, fixtures, "workspace")
    if network := node.get("network"):
        yield from _url_faults(network)
    for _, server in _under(node, "mcp"):
        yield from _server_faults(server)


def _server_faults(server: Node) -> Iterator[Diagnostic]:
    keys, transport = server.entries, server.get("transport")
    if "expire" not in keys or "command" in keys:
        yield from one_of(server, ("tools", "command"), "an MCP server")
    for key, owner in (("env", "tools"), *((key, "command") for key in _SCRIPTED_ONLY)):
        if key in keys and owner in keys:
            yield from one_of(server, (key, owner), "an MCP server", f"remove `{key}`")
    if transport and transport.literal == "http" and "command" in keys:
        mend = "remove `transport`, since your own server speaks over stdio"
        yield from one_of(server, ("transport", "command"), "an MCP server", mend)
    if "bearer" in keys and "command" not in keys and (transport is None or transport.literal == "stdio"):
        yield Diagnostic(server.key("bearer").span, "missing-key", "only HTTP has a `bearer`", "add `transport: http`")
    for _, tool in _under(server, "tools"):
        if "exit" in tool.entries:
            yield from one_of(tool, ("result", "exit"), "an MCP tool")


def _url_faults(network: Node) -> Iterator[Diagnostic]:
    for url in network.entries:
        key = network.key(url)
        try:
            if not key.is_template:
                split_url(url)
        except ValueError as error:
            mend = "write a whole URL, such as `https://docs.example.test/page`; `seed.http` serves on loopback"
            yield Diagnostic(key.span, "bad-value", f"`network` cannot serve {quoted(url)}: {error}", mend)


def _hidden_faults(node: Node, fixtures: Fixtures) -> Iterator[Diagnostic]:
    return _file_faults(node, fixtures, "hidden")


def _file_faults(files: Node, fixtures: Fixtures, start: str) -> Iterator[Diagnostic]:
    for path, content in files.entries.items():
        key = files.key(path)
        if not path or "\0" in path:
            yield Diagnostic(key.span, "bad-value", "a path cannot be empty or hold a NUL character", "name a file")
        elif not key.filled and not key.is_template and not _stays_inside(path, start):
            folders = "the hidden folder" if start == "hidden" else "the sandbox's folders"
            mend = (
                "write a relative path"
                if start == "hidden"
                else "use a relative path, `~/`, `../outside/` or `${{ dirs.NAME }}/`"
            )
            yield Diagnostic(key.span, "outside-sandbox", f"{quoted(path)} is not in {folders}", mend)
        yield from one_of(content, _CONTENTS, "a file")
        yield from fixtures.faults(content, as_text=False)
        mtime = content.get("mtime")
        if mtime and mtime.literal is not None and _moment(mtime) is None:
            mend = "write a date such as `2024-01-31`, a time such as `2024-01-31T12:00:00Z`, or seconds since 1970"
            yield Diagnostic(mtime.span, "bad-value", f"`mtime` cannot be {quoted(mtime.text)}", mend)


def _stays_inside(path: str, start: str) -> bool:
    if path == "~" or path.startswith("~/"):
        path = "../home" + path[1:]
    folder = posixpath.normpath(posixpath.join(start, path)).partition("/")[0]
    return folder == start or (start in _FOLDERS and folder in _FOLDERS)


SEED = Form("seed", _seed, _seed_faults)
HIDDEN = Form("files", _files, _hidden_faults)
