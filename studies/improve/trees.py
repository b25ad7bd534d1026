"""What is edited: a tree of text files. It is read and parsed on the host, and never run there."""

import ast
import difflib
import re
import warnings
from collections.abc import Iterator, Mapping
from pathlib import Path

import yaml

from ...common.data import Data
from ...common.seeds import SeedFile
from ...common.text import decode
from ...dsl.actions import SeedAgent
from ..shared.folder import renew
from ..shared.workspaces import entries

Tree = Mapping[str, str]

INSTRUCTIONS, HOOK = "instructions.md", "hooks/before_shell"
MOST_INSTRUCTIONS, MOST_FILES, MOST_BYTES = 24_000, 200, 100_000
_LITTER = {"__pycache__", ".git", ".DS_Store", "Thumbs.db", "desktop.ini"}
_NAME = r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,99}"
_PATH = re.compile(
    rf"instructions\.md|{HOOK}|scripts/{_NAME}|skills/{_NAME}(/{_NAME}){{1,4}}|(agents|commands)/{_NAME}\.md"
)
_PLAIN_NAME = re.compile(r"[a-z0-9][a-z0-9_-]*")
_FRONT_MATTER = re.compile(r"---\n(.*?\n)---(?:\n|\Z)", re.DOTALL)
_DESCRIBED = re.compile(r"---\n(?:(?!---).*\n)*description: *[^\s#].*\n(?:.*\n)*?---(\n|\Z)")


class Rejected(Exception):
    """Why a tree cannot be used. An editor reads this text."""


def read_tree(folder: Path) -> dict[str, str]:
    """Reads a folder as a tree. Raises Rejected."""
    if folder.is_symlink() or not folder.is_dir():
        raise Rejected("the harness's folder is gone")
    tree: dict[str, str] = {}
    for name, path in entries(folder):
        if _LITTER & set(name.split("/")):
            continue
        if not _PATH.fullmatch(name):
            allowed = f"{INSTRUCTIONS}, skills/NAME/FILE, agents/NAME.md, commands/NAME.md, scripts/NAME and {HOOK}"
            raise Rejected(f"{name[:200]!a} is none of {allowed}")
        if path.is_symlink() or not path.is_file():
            raise Rejected(f"{name} is not a regular file")
        if len(tree) == MOST_FILES or path.stat().st_size > MOST_BYTES:
            raise Rejected(f"{name} passes the limit of {MOST_FILES} files of {MOST_BYTES:,} bytes each")
        try:
            tree[name] = decode(path.read_bytes()).replace("\r\n", "\n")
        except ValueError:
            raise Rejected(f"{name} is not text") from None
    return tree


def write_tree(tree: Tree, folder: Path) -> None:
    renew(folder)
    for name, text in tree.items():
        file, path = text_file(name, text), folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(file.mode or 0o666)
        path.write_bytes(file.content)


def text_file(path: str, text: str) -> SeedFile:
    """A file to seed. It is executable if it starts with `#!`."""
    return SeedFile(path, "file", text.encode(errors="replace"), mode=0o755 if text.startswith("#!") else None)


def _skills_of(tree: Tree) -> list[str]:
    return sorted({path.split("/")[1] for path in tree if path.startswith("skills/")})


def _named(tree: Tree, folder: str) -> dict[str, str]:
    """The text of each `NAME.md` in this folder, by name."""
    return {Path(path).stem: text for path, text in sorted(tree.items()) if path.startswith(f"{folder}/")}


def commands_of(tree: Tree) -> dict[str, str]:
    return _named(tree, "commands")


def agents_of(tree: Tree) -> dict[str, SeedAgent]:
    """The subagents of a tree. Raises Rejected."""
    return {name: _agent(name, text) for name, text in _named(tree, "agents").items()}


def _agent(name: str, text: str) -> SeedAgent:
    path, found = f"agents/{name}.md", _FRONT_MATTER.match(text)
    try:
        fields: Data = yaml.load(found[1], yaml.BaseLoader) if found else None
    except (yaml.YAMLError, RecursionError):
        raise Rejected(f"the front matter of {path} is not YAML; put the description in quotes") from None
    description = fields.get("description") if isinstance(fields, dict) else None
    if not (found and isinstance(fields, dict) and isinstance(description, str) and description.strip()):
        raise Rejected(f"{path} needs front matter with a `description`")
    # Any other field, such as a list of tools, would be dropped without notice.
    if fields.keys() - {"name", "description"} or fields.get("name", name) != name:
        raise Rejected(f"the front matter of {path} may have only `description`, and `name: {name}`")
    if not (prompt := text[found.end() :].strip()):
        raise Rejected(f"{path} needs the subagent's prompt below its front matter")
    return SeedAgent(description.strip(), prompt)


def with_triggers(tree: Tree) -> Tree:
    """Names each skill and subagent in the instructions, since an agent seldom uses one that it was not told of."""
    text = tree.get(INSTRUCTIONS, "")
    lines = [
        f"Use the {kind} `{name}` when its description fits the task."
        for kind, names in (("skill", _skills_of(tree)), ("subagent", _named(tree, "agents")))
        for name in names
        if not _mentions(text, name)
    ]
    return {**tree, INSTRUCTIONS: "\n".join([*filter(None, [text.rstrip("\n")]), *lines, ""])} if lines else tree


def require_sound(tree: Tree, start: Tree) -> None:
    """Raises Rejected if the tree is unusable. `start` is the tree that it was made from."""
    if problems := list(_problems(tree, start)):
        raise Rejected("; ".join(problems[:10]))


def _problems(tree: Tree, start: Tree) -> Iterator[str]:
    if start and not any(text.strip() for text in tree.values()):
        yield "the harness is empty"
    if len(tree.get(INSTRUCTIONS, "")) > MOST_INSTRUCTIONS:
        yield f"{INSTRUCTIONS} is longer than {MOST_INSTRUCTIONS:,} characters"
    for name in _skills_of(tree):
        text = tree.get(f"skills/{name}/SKILL.md", "")
        if not _DESCRIBED.match(text):
            yield f"skills/{name}/SKILL.md needs front matter with a `description`"
    for folder in ("agents", "commands"):
        for name, text in _named(tree, folder).items():
            if not _PLAIN_NAME.fullmatch(name) or (folder == "agents" and name in ("main", "subagent")):
                yield f"{folder}/{name}.md needs another name, of lower-case letters, digits, `-` and `_`"
            if not text.strip():
                yield f"{folder}/{name}.md is empty"
    try:
        agents_of(tree)
    except Rejected as problem:
        yield str(problem)
    for path, text in tree.items():
        if (path == HOOK or path.startswith("scripts/")) and not text.startswith("#!"):
            yield f"{path} must start with a `#!` line"
        if (path.endswith(".py") or re.match(r"#!.*python", text)) and (fault := _syntax_fault(text)):
            yield f"{path} does not compile: {fault}"
    for script in sorted(path.removeprefix("scripts/") for path in start.keys() - tree.keys()):
        if f"scripts/{script}" in start and any(_mentions(text, script) for text in tree.values()):
            yield f"scripts/{script} is gone, and is still named"


def _mentions(text: str, name: str) -> bool:
    return re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text) is not None


def _syntax_fault(source: str) -> str | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(source)
    except SyntaxError as error:
        return f"line {error.lineno}: {error.msg}"
    except (ValueError, RecursionError, MemoryError):
        return "it cannot be parsed"
    return None


def difference(before: Tree, after: Tree) -> str:
    return "".join(
        f"{line}\n"
        for path in sorted({*before, *after})
        for line in difflib.unified_diff(
            before.get(path, "").splitlines(), after.get(path, "").splitlines(), f"a/{path}", f"b/{path}", lineterm=""
        )
    )
