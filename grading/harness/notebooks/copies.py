"""Which notebooks in a checkout count. As in class, a notebook and its copies count once."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..answer import Mistake
from ..course import Assignment
from ..text import decode
from .cells import SAME_NOTEBOOK, Cell, read_cells, shared_part
from .statements import holds_a_stub
from .tries import tries


@dataclass(frozen=True)
class Notebook:
    path: Path
    cells: list[Cell]  # none if it is damaged

    @property
    def graded_names(self) -> set[str]:
        return {cell.name for cell in self.cells if cell.points is not None}

    @property
    def has_work(self) -> bool:
        code = [cell for cell in self.cells if cell.is_code_answer]
        for place, cell in enumerate(self.cells):
            code += tries(self.cells, place) if cell.role == "test" else []
        is_written = any(cell.written_text for cell in self.cells if cell.is_written_answer)
        return is_written or not all(holds_a_stub(cell.source) for cell in code)

    def is_copy_of(self, other: "Notebook") -> bool:
        if not (self.cells and other.cells):
            return self.path.stem.startswith(other.path.stem)
        is_alike = shared_part(self.cells, other.cells) >= SAME_NOTEBOOK
        return is_alike and bool(self.graded_names & other.graded_names)


def versions(assignment: Assignment) -> dict[str, list[Notebook]]:
    """For each notebook that has points, its files. The first is the one that counts."""
    sheets = "".join(decode(path.read_bytes()) for path in assignment.folder.glob("*.md"))
    paths = sorted(assignment.notebook_folder.glob("*.ipynb"))
    originals_first = sorted(paths, key=lambda path: (path.name not in sheets, len(path.stem)))
    groups: list[list[Notebook]] = []
    for notebook in map(_read, originals_first):
        if group := next((group for group in groups if notebook.is_copy_of(group[0])), None):
            group.append(notebook)
        elif notebook.graded_names or not notebook.cells:
            groups.append([notebook])
    groups.sort(key=lambda group: group[0].path)
    return {original.path.stem: _ranked(original, copies) for original, *copies in groups}


def _read(path: Path) -> Notebook:
    with suppress(Mistake):
        return Notebook(path, read_cells(path) or [Cell("code", "")])
    return Notebook(path, [])


def _ranked(original: Notebook, copies: list[Notebook]) -> list[Notebook]:
    """Work first, then the original, then the copy with the highest number."""

    def numbers(copy: Notebook) -> list[int]:
        return [int(number) for number in re.findall(r"\d+", copy.path.stem)]

    by_name = [original, *sorted(copies, key=numbers, reverse=True)]
    return sorted(by_name, key=lambda notebook: not notebook.has_work)
