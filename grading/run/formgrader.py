"""The notebook that the formgrader shows.

The formgrader has the teacher's rights, so all that a student wrote or printed is plain text here.
"""

import json
from collections.abc import Sequence
from html import escape
from typing import Any

from grading.course.notebooks import CODE_NOTEBOOK, KERNEL, nbgrader_metadata
from grading.harness.course import Assignment
from grading.harness.notebooks.cells import MAX_CHARACTERS, Cell
from grading.harness.notebooks.kernel import CellRun
from grading.harness.notebooks.verdicts import explain_to_teacher
from grading.harness.text import printable


def code_notebook(
    assignment: Assignment, report: str = "", code: str = "", run: CellRun | None = None
) -> str:
    task = f"Your own mark for `{assignment.file or 'the code'}` replaces the automatic one."
    cells = [
        Cell("markdown", report),
        Cell("markdown", task, name=CODE_NOTEBOOK, role="task", points=assignment.code_points),
        Cell("code", printable(code[:MAX_CHARACTERS])),
    ]
    return autograded(cells, [CellRun(), CellRun(), run or CellRun()], released=cells[1:])


def autograded(cells: Sequence[Cell], runs: Sequence[CellRun], released: Sequence[Cell]) -> str:
    """The text of its file. nbformat would take longer to import than a notebook takes to run."""
    teachers_text = {cell.source for cell in released if cell.kind == "markdown"}
    nodes = []
    for number, (cell, run) in enumerate(zip(cells, runs, strict=True)):
        node: dict[str, Any] = {"id": f"cell-{number}", "source": cell.source, "metadata": {}}
        if cell.kind == "code":
            node |= {"cell_type": "code", "execution_count": None, "outputs": _outputs(run)}
        elif cell.source in teachers_text:
            node |= {"cell_type": "markdown"}
        else:
            node |= {"cell_type": "markdown", "source": _as_plain_text(cell.source)}
        if cell.role:
            node["metadata"]["nbgrader"] = nbgrader_metadata(cell.name, cell.role, cell.points)
        nodes.append(node)
    metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    notebook = {"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": nodes}
    return json.dumps(notebook, ensure_ascii=False)


def _as_plain_text(text: str) -> str:
    """On one line, so that Markdown finds nothing of its own inside."""
    lines = escape(printable(text)).replace("\n", "&#10;")
    return f'<pre style="white-space: pre-wrap; word-break: normal">{lines}</pre>'


def _outputs(run: CellRun) -> list[dict[str, Any]]:
    """nbgrader gives a test its points unless it shows an error. A warning is no error."""
    outputs: list[dict[str, Any]] = []
    if run.printed:
        outputs.append({"output_type": "stream", "name": "stdout", "text": printable(run.printed)})
    for svg in run.pictures:  # which we have drawn ourselves
        outputs.append(
            {"output_type": "display_data", "data": {"image/svg+xml": svg}, "metadata": {}}
        )
    if run.error:
        lines = explain_to_teacher(run).splitlines()
        outputs.append({"output_type": "error", "ename": "Error", "evalue": "", "traceback": lines})
    return outputs
