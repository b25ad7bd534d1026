"""Reads a task's Python without running it, to find the libraries that it needs and what cannot work in a sandbox."""

import ast
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath

from .files import Files, Refused, moved
from .task import Task

_HOOKS_AMONG_ROUNDS = (
    "quiesce_environment",
    "environment_mutations",
    "after_round",
    "post_round_environment_mutations",
)
_KEEPS_RUNNING = re.compile(r"\b(Thread|Timer|Process|Popen|fork|serve_forever|start_local_sidecar)\b")
_IMPORT = re.compile(r"\s*(from|import) ")
_FIXED_FOLDER = re.compile(r"/(workspace|runtime|hidden)(/|\Z)")


def require_portable(task: Task) -> None:
    """Raises Refused."""
    if task.hooks:
        _require_brief_hooks(_tree(task.files, task.hooks))
    grader, tools = _grader_code(task), _trees(moved(task.files, f"{task.workspace}/", f"{task.workspace}/"))
    if not task.library and any("harnessbench" in _imports(tree) for tree in grader.values()):
        raise Refused("its grader imports harnessbench, and no folder above the task has src/harnessbench")
    preparation = [_tree(task.files, name) for name in (task.prepare, task.hooks) if name]
    if any("st_ino" in _names(tree) for tree in preparation) and any(
        "st_ino" in _names(tree) for tree in grader.values()
    ):
        raise Refused("its preparation and its grader read inode numbers, which differ in the copy that is graded")
    for name, tree in (grader | tools).items():
        if path := next(_fixed_paths(tree), None):
            raise Refused(f"{name} opens {path}, which is somewhere else in a sandbox")


def libraries(task: Task) -> list[str]:
    """What the grader imports from outside the standard library and the task."""
    own = {part.removesuffix(".py") for name in (*task.files, *task.library) for part in _module_parts(name)}
    imported = {name for tree in _grader_code(task).values() for name in _imports(tree)}
    return sorted(imported - own - sys.stdlib_module_names)


def _module_parts(name: str) -> list[str]:
    return name.split("/") if name.endswith(".py") else []


def _require_brief_hooks(tree: ast.Module) -> None:
    """A hook that outlasts the preparation would share a sandbox with the harness, which could read its secrets."""
    why = "where the harness could read or change what it holds"
    idle = {node.name for node in tree.body if isinstance(node, ast.FunctionDef) and _does_nothing(node)}
    names = _names(tree)
    for name in _HOOKS_AMONG_ROUNDS:
        if name in names - idle:
            raise Refused(f"its hook {name} would have to run beside the harness, {why}")
    if found := _KEEPS_RUNNING.search(" ".join(sorted(names))):
        raise Refused(f"its hooks use {found[0]} to keep something running beside the harness, {why}")


def _names(tree: ast.Module) -> set[str]:
    return {word for node in ast.walk(tree) for word in _names_in(node)}


def _names_in(node: ast.AST) -> list[str]:
    match node:
        case ast.FunctionDef(name=name) | ast.Name(id=name) | ast.Attribute(attr=name):
            return [name]
        case ast.alias():
            return [node.name, node.asname or node.name]
        case _:
            return []


def _does_nothing(function: ast.FunctionDef) -> bool:
    """Whether its body at most returns nothing, or an argument."""
    results = {"None", "{}", *(argument.arg for argument in function.args.args)}
    return all(
        isinstance(line, ast.Pass | ast.Delete)
        or (isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant))
        or (isinstance(line, ast.Return) and (line.value is None or ast.unparse(line.value) in results))
        for line in function.body
    )


def _grader_code(task: Task) -> dict[str, ast.Module]:
    """The grader, and each module that it names, directly or through other modules and JSON files.

    Graders often load a module by its path, so following imports is not enough.
    """
    files = {**task.files, **task.library}
    solutions = (f"{task.workspace}/", "tests/reference/")
    unseen = {name for name in files if name.endswith((".py", ".json")) and not name.startswith(solutions)}
    reached = [task.grader]
    for name in reached:
        unseen.discard(name)
        text = (files[name].content or b"").decode(errors="replace")
        imported = re.findall(r"\w+", " ".join(line for line in text.splitlines() if _IMPORT.match(line)))
        named = {*re.findall(r"(?<![\w-])[\w-]+\.(?:py|json)\b", text), *(f"{word}.py" for word in imported)}
        found = sorted(other for other in unseen if PurePosixPath(other).name in named)
        unseen.difference_update(found)
        reached += found
    return _trees({name: files[name] for name in reached}) | {task.grader: _tree(files, task.grader)}


def _tree(files: Files, name: str) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(files[name].content or b"")
    except (SyntaxError, ValueError, RecursionError) as problem:
        raise Refused(f"{name} is not valid Python: {problem}") from None


def _trees(files: Files) -> dict[str, ast.Module]:
    """The Python files that parse. One that does not may be broken on purpose."""
    trees: dict[str, ast.Module] = {}
    for name in files:
        with suppress(Refused):
            trees |= {name: _tree(files, name)} if name.endswith(".py") else {}
    return trees


def _imports(node: ast.AST) -> Iterator[str]:
    """The top-level names imported, or run with `-m pytest`. An import in an `except` is only a fallback."""
    if isinstance(node, ast.Import):
        yield from (alias.name.partition(".")[0] for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
        yield node.module.partition(".")[0]
    elif isinstance(node, ast.List | ast.Tuple) and "'-m', 'pytest'" in ast.unparse(node):
        yield "pytest"
    elif not isinstance(node, ast.ExceptHandler):
        for child in ast.iter_child_nodes(node):
            yield from _imports(child)


def _fixed_paths(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        match node:
            case ast.Call(func=function, args=[ast.Constant(value=str(path)), *_]) if _FIXED_FOLDER.match(path):
                if {"Path", "open", "chdir", "connect"}.intersection(_names_in(function)):
                    yield path
            case _:
                pass
