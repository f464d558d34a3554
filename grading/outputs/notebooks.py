"""What the pages show of notebooks: the exercises as students know them, and written answers."""

import json
import re
from contextlib import suppress
from pathlib import Path

from grading.harness.language import tr
from grading.harness.notebooks.cells import Exercise, as_cell, find_exercises, read_cells
from grading.harness.text import printable, read_text
from grading.record.entries import Item
from grading.record.layout import Layout
from grading.support.markup import heading

Exercises = dict[Item, Exercise]  # one without a cell stands for its notebook
_PICTURE_MARKUP = re.compile(r"!\[[^\]\n]*\]\((?:attachment|data):[^)\n]*\)?")
# No SVG, which can hold a script.
_DATA = re.compile(r"data:image/(?:png|jpeg|gif|webp);base64,[A-Za-z0-9+/=]+")
_MAX_PICTURES = 10


def read_exercises(out: Path, assignment: str, as_spoken: bool = False) -> Exercises:
    """In English, with the model answers; or `as_spoken`, as the students got them."""
    layout = Layout(out, assignment)
    spoken = layout.spoken_notebooks
    folder = spoken if as_spoken and spoken.is_dir() else layout.source
    exercises = {}
    for path in sorted(folder.glob("[!.]*.ipynb")):
        cells = read_cells(path)
        exercises[Item(path.stem)] = Exercise((cells and heading(cells[0].source)) or path.stem)
        exercises |= {Item(path.stem, name): each for name, each in find_exercises(cells).items()}
    return exercises


def title_of(exercises: Exercises, notebook: str, cell: str = "") -> str:
    found = exercises.get(Item(notebook, cell))
    return found.title if found else cell or notebook


def whole_title(exercises: Exercises, item: Item) -> str:
    return f"{title_of(exercises, item.notebook)}, {title_of(exercises, *item)}"


def answer_text(text: str) -> str:
    return printable(_PICTURE_MARKUP.sub(tr("[picture]"), text))


def answer_pictures(text: str, notebook: Path | None) -> list[str]:
    """As data URLs, from the cells of the handed-in notebook that the answer came from."""
    found = []
    if notebook and _PICTURE_MARKUP.search(text):
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            for cell in json.loads(read_text(notebook), strict=False)["cells"]:
                if (start := as_cell(cell).written_text[:200]) and start in text:
                    found += _DATA.findall("".join(cell["source"]))
                    found += [
                        f"data:{kind};base64,{''.join(''.join(data).split())}"
                        for bundle in (cell.get("attachments") or {}).values()
                        for kind, data in bundle.items()
                    ]
    return [url for url in found if _DATA.fullmatch(url)][:_MAX_PICTURES]
