"""Turns notebook sources into the notebooks that students get.

A source is an .ipynb file of nbgrader's, or jupytext's Markdown. There, a cell names its role and
its id where it opens:

    ```python given="setup"                   read-only, and restored before grading
    ```python answer="area"                   the student's code
    ```python test="area_check" points=1      earns its points unless it raises
    <!-- #region answer="why" points=2 -->    a written answer, up to <!-- #endregion -->

jupytext and nbgrader are slow to import, so they are imported where they are used.
"""

from __future__ import annotations

import math
import re
import warnings
from collections import Counter
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from grading.harness.course import Assignment
from grading.harness.errors import UserError
from grading.harness.notebooks.cells import FROM_NBGRADER, FROM_TASK
from grading.harness.stubs import STUB
from grading.harness.text import decode, read_text, shorten
from grading.support.files import digest

from .markers import check_cell

if TYPE_CHECKING:
    from nbformat import NotebookNode

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
CODE_NOTEBOOK = "code"  # in which the gradebook holds the code's mark, in a cell of the same name
_ROLES = ("given", "answer", "test")
_OPENING = re.compile(
    r"""^ *(?:``|~~~|<!--).*\b(given|answer|test) *= *["']?([^"'\n]*).*""", re.MULTILINE
)
_CONTENT = ("cell_type", "source", "metadata", "attachments")
_LAYOUT = ("tags", "lines_to_next_cell", "region_name")  # metadata that says nothing of a role


def read_source(path: Path, text: str | None = None) -> NotebookNode:
    """The teacher's version, with solutions and with the metadata that nbgrader expects."""
    from nbformat.v4 import new_notebook

    text = read_text(path) if text is None else text
    try:
        cells = (read_ipynb if path.suffix == ".ipynb" else _read_cells)(text)
    except ValueError as error:
        raise UserError(f"Please correct {path}: {error}.") from None
    seen: Counter[str] = Counter()
    for cell in cells:
        try:
            (_adopt if path.suffix == ".ipynb" else _expand)(cell, seen)
        except ValueError as error:
            start = shorten(cell.source.strip().partition("\n")[0], 60)
            raise UserError(f"Please correct {path}, in the cell {start!r}: {error}.") from None
    notebook: NotebookNode = new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
    return notebook


def _refuse_clashing_names(assignment: Assignment) -> None:
    for path, following in pairwise(assignment.notebook_sources):
        if path.stem == following.stem:
            raise UserError(f"{path} and {following.name} are sources of one notebook. Keep one.")
    for path in assignment.notebook_sources:
        if path.stem.lower() == CODE_NOTEBOOK:
            raise UserError(
                f"Please rename {path}: the gradebook uses that name for the code's mark."
            )


def released_notebooks(assignment: Assignment) -> dict[Path, str]:
    """The text of each student version, by the path where it belongs."""
    _refuse_clashing_names(assignment)
    return {
        assignment.notebook_folder / f"{path.stem}.ipynb": _released(path, path.read_bytes())
        for path in assignment.notebook_sources
    }


@lru_cache(maxsize=16)
def _released(path: Path, content: bytes) -> str:
    """As nbgrader would write it. Given the `content`, the cache knows when that has changed."""
    import nbformat
    from nbgrader.converters import GenerateAssignment
    from traitlets.config import Config

    config = Config()
    config.SaveCells.enabled = False
    config.InstantiateTests.enabled = False  # importing has done that
    config.ClearMarkScheme.check_attachment_leakage = False  # they are taken out below
    config.ClearSolutions.code_stub = {"python": STUB}
    notebook = read_source(path, decode(content))
    for step in GenerateAssignment.preprocessors.default():
        notebook, _ = step(config=config)(notebook, {})
    # nbgrader takes out a solution or a marking scheme, but leaves its pictures in the cell.
    for cell in notebook.cells:
        shown = f"{cell.source}\n{unquote(cell.source)}"
        for name in list(cell.get("attachments", ())):
            if not re.search(rf"attachment:{re.escape(name)}(?![\w.-])", shown):
                del cell.attachments[name]
    return str(nbformat.writes(notebook)).strip() + "\n"


def read_ipynb(text: str) -> list[NotebookNode]:
    """Without outputs, which may give solutions away."""
    import nbformat

    try:
        with warnings.catch_warnings(action="ignore"):
            notebook = nbformat.reads(text, as_version=4)
        cells = [nbformat.from_dict(_without_output(cell)) for cell in notebook.cells]
    except Exception:  # nbformat passes on whatever goes wrong
        raise ValueError("it is no notebook; open it in Jupyter, and save it there") from None
    if (language := notebook.metadata.get("kernelspec", {}).get("language", "python")) != "python":
        raise ValueError(f"it is in {language}, and only Python can be graded")
    return cells


def _without_output(cell: NotebookNode) -> dict[str, Any]:
    kept = {key: cell[key] for key in _CONTENT if key in cell}
    return kept | ({"outputs": [], "execution_count": None} if cell.cell_type == "code" else {})


def _read_cells(text: str) -> list[NotebookNode]:
    import jupytext

    text = re.sub(r"[^\S\n]+$", "", text, flags=re.MULTILINE).strip() + "\n"
    if len(re.findall("<!-- *#region", text)) != len(re.findall("<!-- *#endregion", text)):
        raise ValueError("close each #region with <!-- #endregion -->")
    try:
        cells = jupytext.reads(text, fmt="md").cells
    except Exception as error:  # jupytext passes on whatever its parsers raise
        raise ValueError(f"jupytext cannot read it ({error})") from None
    # jupytext takes a misspelt cell for prose, and its solution would be released.
    for opening in _OPENING.finditer(text):
        if not any(cell.metadata.get(opening[1]) == opening[2] for cell in cells):
            raise ValueError(
                f"{opening[0].strip()!r} did not open a cell; start it with ```python or "
                "<!-- #region, put its id in quotes, and close both it and the cell before it"
            )
    if not text.strip():
        raise ValueError("it is empty; write a notebook there, or delete the file")
    return [cell for cell in cells if cell.source.strip() or set(cell.metadata) - set(_LAYOUT)]


def _expand(cell: NotebookNode, seen: Counter[str]) -> None:
    """Give the cell nbgrader's metadata, and an id that does not depend on its position."""
    options = {key: value for key, value in cell.metadata.items() if key not in _LAYOUT}
    role = _role(cell, options)
    _describe(cell, role, options.get(role or ""), options.get("points"), seen)


def _adopt(cell: NotebookNode, seen: Counter[str]) -> None:
    """A cell that the teacher has made with nbgrader's toolbar. Its id says so."""
    marks = cell.metadata.get("nbgrader", {})
    roles = {"task": "task", "solution": "answer", "grade": "test", "locked": "given"}
    role = next((role for key, role in roles.items() if marks.get(key)), None)
    if not role:
        _describe(cell, None, None, None, seen)
        return
    points = marks.get("points") if marks.get("grade") or role == "task" else None
    if not re.fullmatch(r"[\w-]+", name := str(marks.get("grade_id", "")), re.A):
        raise ValueError("give it an id of a-z, A-Z, 0-9, _ and -")
    _check_points(points, role, cell.cell_type)
    _describe(cell, role, name, points, seen)
    cell.id = (FROM_TASK if role == "task" else FROM_NBGRADER) + digest(name.encode())[:12]


def _describe(
    cell: NotebookNode, role: str | None, name: str | None, points: float | None, seen: Counter[str]
) -> None:
    if cell.cell_type == "code" and re.search(r"(?m)^\s*#+ *(HASHED +)?AUTOTEST", cell.source):
        raise ValueError(
            "its AUTOTEST lines are not tests yet; bring nbgrader's folder in with `celltower "
            "import`, or run `nbgrader generate_assignment --source_with_tests` and take the "
            "notebook from source_with_tests/"
        )
    check_cell(cell.source, role)
    cell.metadata = {key: value for key, value in cell.metadata.items() if key == "tags"}
    if cell.cell_type == "code" and role != "given":
        # With this tag, JupyterLab's "Run All" goes on after an exercise that is still wrong.
        cell.metadata.tags = sorted({*cell.metadata.get("tags", []), "raises-exception"})
    if role is None:
        start = digest(cell.source.encode())[:12]
        seen[start] += 1
        cell.id = f"{start}-{seen[start]}"
        return
    cell.id = name
    if seen[cell.id]:
        raise ValueError(f"an earlier cell has the id {cell.id!r} too; rename one")
    seen[cell.id] += 1
    cell.metadata.nbgrader = nbgrader_metadata(cell.id, role, points)


def nbgrader_metadata(name: str, role: str, points: float | None) -> dict[str, Any]:
    return {
        "schema_version": 3,
        "grade_id": name,
        "grade": points is not None and role != "task",
        "solution": role == "answer",
        "locked": role != "answer",
        "task": role == "task",
    } | ({} if points is None else {"points": points})


def _role(cell: NotebookNode, options: dict[str, Any]) -> str | None:
    if not options:
        return None
    role, *others = sorted(options, key=lambda key: key not in _ROLES)
    if role not in _ROLES or others not in ([], ["points"]):
        raise ValueError(
            'write given="id", answer="id" or test="id" points=1, '
            f"not {', '.join(map(str, options))}"
        )
    if not (isinstance(options[role], str) and re.fullmatch(r"[\w-]{1,64}", options[role], re.A)):
        raise ValueError("the id must be up to 64 of a-z, A-Z, 0-9, _ and -, in quotes")
    if role == "test" and cell.cell_type != "code":
        raise ValueError("a test must be a ```python cell")
    _check_points(options.get("points"), role, cell.cell_type)
    return role


def _check_points(points: Any, role: str, cell_type: str) -> None:
    if role == "given":
        if points is not None:
            raise ValueError("a given cell earns no points; remove them")
    elif points is None and role == "answer" and cell_type == "code":
        return  # its test has the points
    elif type(points) not in (int, float) or not 0 <= points < math.inf:
        raise ValueError("it needs points that are not negative, such as points=1 or points=0.5")
