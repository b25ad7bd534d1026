"""Changes one cell of a Jupyter notebook, and leaves the others as they are."""

import json

from ..data import as_list, as_object, decode, parse_object
from ..errors import Failure
from .base import Workspace, tool
from .files import load


@tool(
    "Change the cell at cell_index (from 0) of a notebook that you have read. mode is replace (default) or delete.",
    file_path="string",
    cell_index="integer",
    mode="string?",
    source="string?",
)
def notebook_edit(
    session: Workspace, file_path: str, cell_index: int, mode: str = "replace", source: str | None = None
) -> str:
    path = session.permissions.writable(file_path)
    notebook = as_object(parse_object(decode(load(path))))
    session.files.require_seen(path)
    cells = as_list(notebook.get("cells"))
    if not 0 <= cell_index < len(cells):
        raise Failure(f"{file_path} has {len(cells)} cells, so there is no cell {cell_index}")
    if mode == "delete":
        del cells[cell_index]
    elif mode == "replace" and source is not None:
        cell = as_object(cells[cell_index])
        cell["source"] = source.splitlines(keepends=True)
        if cell.get("cell_type") == "code":
            cell.update(outputs=[], execution_count=None)
    else:
        raise Failure("give mode delete, or mode replace with a source")
    session.files.save(path, (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode())
    return f"Changed cell {cell_index} of {file_path}."
