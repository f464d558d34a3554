"""Rebuilds a handed-in notebook: the teacher's tests, around the student's answers and own cells.

Students copy, delete, retype and edit cells, and some editors drop all metadata. So a cell is
recognised by its nbgrader id, else its Jupyter id, else its text, else what it defines.
The notebook may be of an earlier release, whose prose was worded differently.
"""

from dataclasses import replace
from difflib import SequenceMatcher

from grading.harness.language import tr
from grading.harness.notebooks.cells import Cell
from grading.harness.notebooks.statements import defined_names

_OPENING_WORDS = 8  # by which a reworded question is recognised
_ALIKE = 0.8  # the share of words that a rewording keeps


def repair(handed_in: list[Cell], released: list[Cell]) -> tuple[list[Cell], list[str]]:
    """The cells to run, and notes for the student about what was put right."""
    origins = [_origin(cell, released) for cell in handed_in]
    intact = [o for cell, o in zip(handed_in, origins, strict=True) if o and _same(cell, o)]
    changed = [
        place
        for place, (cell, origin) in enumerate(zip(handed_in, origins, strict=True))
        if cell.source.strip() and not (origin and _same(cell, origin))
    ]
    fixed = {cell.name: cell for cell in released if cell.role}
    taken = set()
    for stub in (cell for cell in released if cell.role == "answer"):
        if stub.kind == "code":
            places = _code_answer(stub, handed_in, origins, changed)
        else:
            places = _written_answer(stub, released, handed_in, origins, changed)
        if places:
            text = "\n\n".join(handed_in[place].source for place in places)
            fixed[stub.name] = replace(stub, source=text)
        for place in places:
            origins[place] = stub
            taken.add(place)

    own_cells_after: dict[str, list[Cell]] = {name: [] for name in ["", *fixed]}
    last = ""
    for place, (cell, origin) in enumerate(zip(handed_in, origins, strict=True)):
        is_fixed = origin is not None and bool(origin.role)
        if origin and is_fixed:  # a copy further down does not lead back up
            last = max(last, origin.name, key=list(own_cells_after).index)
        if place in taken:
            continue
        if origin and not is_fixed and _same(cell, origin):
            own_cells_after[last].append(origin)
        elif not is_fixed or (origin and place in changed and _is_extra(cell, origin)):
            own_cells_after[last].append(Cell(cell.kind, cell.source))
    cells = own_cells_after[""]
    for name, cell in fixed.items():
        cells += [cell, *own_cells_after[name]]

    restored = [cell.name for cell in released if cell.role == "test" and cell not in intact]
    note = tr(
        "These checks were missing or differed, so your teacher's ran: {checks}.",
        checks=", ".join(restored),
    )
    return cells, [note] if restored else []


def _origin(cell: Cell, released: list[Cell]) -> Cell | None:
    by_name = (other for other in released if cell.name and cell.name == other.name)
    by_id = (other for other in released if cell.id == other.id)
    # Untouched written answers all read alike, so their text does not tell them apart.
    by_text = (other for other in released if _same(cell, other) and not other.is_written_answer)
    return next(by_name, None) or next(by_id, None) or next(by_text, None)


def _code_answer(
    stub: Cell, cells: list[Cell], origins: list[Cell | None], changed: list[int]
) -> list[int]:
    """The answer cell; if that is gone or untouched, the last cell that defines the same name."""
    names = defined_names(stub.source)
    in_place = [place for place in changed if origins[place] is stub]
    namesakes = [place for place in changed if names & defined_names(cells[place].source)]
    return in_place[:1] or namesakes[-1:]


def _written_answer(
    stub: Cell,
    released: list[Cell],
    cells: list[Cell],
    origins: list[Cell | None],
    changed: list[int],
) -> list[int]:
    """All new text from the question to the next graded cell; failing that, any new cell there."""
    question = released[released.index(stub) - 1]
    places, is_near = [], False
    for place, (cell, origin) in enumerate(zip(cells, origins, strict=True)):
        if origin is stub or origin is question or (not origin and _opens_like(cell, question)):
            is_near = True
        elif origin and origin.role:
            is_near = False
        if is_near and place in changed and (origin is stub or not (origin and origin.role)):
            places.append(place)
    places = [p for p in places if origins[p] or not _is_earlier_wording(cells[p], released)]
    text = [place for place in places if cells[place].kind != "code" or origins[place] is stub]
    return text or [place for place in places if origins[place] is None]


def _opens_like(cell: Cell, other: Cell) -> bool:
    return cell.source.split()[:_OPENING_WORDS] == other.source.split()[:_OPENING_WORDS]


def _is_earlier_wording(cell: Cell, released: list[Cell]) -> bool:
    """Its id proves that. Without one, it is like a released cell and adds no words."""
    if cell.is_as_released:
        return True
    for other in (other for other in released if not other.role and other.kind == cell.kind):
        words = SequenceMatcher(None, other.source.split(), cell.source.split(), autojunk=False)
        if words.real_quick_ratio() >= _ALIKE and words.ratio() >= _ALIKE:
            edits = words.get_opcodes()
            return all(to - since <= end - start for _, start, end, since, to in edits)
    return False


def _is_extra(changed: Cell, origin: Cell) -> bool:
    """A changed copy of a fixed cell may hold an import, a helper or another try."""
    new_names = defined_names(changed.source) - defined_names(origin.source)
    return origin.role != "test" or bool(new_names)


def _same(cell: Cell, other: Cell) -> bool:
    return cell.source.split() == other.source.split()
