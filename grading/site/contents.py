"""What the page shows of a release: its sheets, its notebooks, and the files to edit."""

import json
import re
from collections.abc import Sequence
from html import escape
from typing import Any

from markdown_it import MarkdownIt

from grading.harness.course import Assignment
from grading.harness.language import tr
from grading.harness.notebooks.cells import as_cell
from grading.harness.text import decode, shorten
from grading.support.files import Tree
from grading.support.markup import heading

_markdown = MarkdownIt("js-default", {"html": True}).render
_ELSEWHERE = re.compile(r"<!-- not on the site -->.*?<!-- /not on the site -->", re.DOTALL)
_MOST_SHOWN, _MOST_TABS = 50_000, 6  # of the given files


def contents(tree: Tree, released: Sequence[Assignment]) -> dict[str, Any]:
    sheets = (name for name in tree if re.match(r"assignments/.*\.md$", name))
    pages = {name: _markdown(_ELSEWHERE.sub("", tree[name].decode())) for name in sheets}
    for name in (name for each in released for name in _given_texts(each, tree)):
        pages[name] = f"<pre>{escape(shorten(decode(tree[name]), _MOST_SHOWN))}</pre>"
    return {"pages": pages, "assignments": [_assignment(each, tree) for each in released]}


def _given_texts(assignment: Assignment, tree: Tree) -> list[str]:
    data = [name for name in tree if name.startswith(f"assignments/{assignment.name}/data/")]
    data += [name for name in assignment.given if name in tree]
    return [name for name in data if name.endswith((".py", ".txt", ".csv", ".json"))][:_MOST_TABS]


def first_steps(assignment: Assignment) -> str:
    """For the sheet."""
    steps = []
    if assignment.notebook_sources:
        steps.append(tr("Work through the notebooks, one tab after the other."))
    if assignment.file:
        steps += [
            tr("Write your code in `{file}`, and press **Run** to try it.", file=assignment.file),
            tr("Press **Check** for your score and the next step."),
        ]
    steps.append(tr("Press **Hand in**, and give your teacher the file that it downloads."))
    return "\n".join(f"{number}. {step}" for number, step in enumerate(steps, 1))


def _assignment(assignment: Assignment, tree: Tree) -> dict[str, Any]:
    folder = f"assignments/{assignment.name}"
    tabs: dict[str, str] = {f"{folder}/README.md": tr("Sheet"), f"{folder}/hints.md": tr("Hints")}
    tabs |= {name: name.rpartition("/")[2] for name in _given_texts(assignment, tree)}
    paths = [f"{folder}/notebooks/{source.stem}.ipynb" for source in assignment.notebook_sources]
    return {
        "name": assignment.name,
        "title": tr(assignment.title),
        "file": assignment.file,
        "stubs": {name: tree[name].decode() for name in assignment.files if name.endswith(".py")},
        "given": list(assignment.given),
        "hasTests": any(step.tests for step in assignment.steps),
        "tabs": {path: title for path, title in tabs.items() if path in tree},
        "notebooks": [_notebook(path, json.loads(tree[path])) for path in paths],
    }


def _notebook(path: str, document: dict[str, Any]) -> dict[str, Any]:
    cells: list[dict[str, Any]] = []
    for node in document["cells"]:
        cell = as_cell(node)
        is_task = bool(node["metadata"].get("nbgrader", {}).get("task"))
        is_open = cell.role == "answer" or (cell.kind == "code" and not cell.role)
        is_prose = cell.kind != "code" and (is_task or not is_open)
        shown: dict[str, Any] = {
            "key": cell.name or cell.id,
            "isCode": cell.kind == "code",
            "isOpen": is_open,
        }
        shown |= {"role": cell.role, "source": cell.source, "isTask": is_task}
        cells.append(shown | {"html": _prose(node, cell.source) if is_prose else ""})
    title = (cells and heading(cells[0]["source"])) or path.rpartition("/")[2].removesuffix(
        ".ipynb"
    )
    return {"path": path, "title": title, "cells": cells, "document": document}


def _prose(node: dict[str, Any], text: str) -> str:
    for name, forms in node.get("attachments", {}).items():
        for kind, data in forms.items():
            text = text.replace(
                f"attachment:{name}", f"data:{kind};base64,{''.join(''.join(data).split())}"
            )
    return str(_markdown(text))
