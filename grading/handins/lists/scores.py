"""The teacher's table of marks from elsewhere, such as an exam."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from grading.harness.errors import UserError

from ..identity import Identity
from ..name_columns import PERSON_HEADINGS, read_person
from ..tables import Table, letters, read_table, tidy

_SCORE = (
    r"\w*(points?|punkte?|punktzahl|pkt|score)\w*"
    r"|(total|gesamt)?(marks?|total|gesamt|summe|result|resultat|ergebnis|bewertung)"
    r"(max|maximum|of|outof|von)?\d*"
)
_GRADE = r"\w*note|(final|total)?grade(max|maximum|of|outof)?\d*"
_NO_SCORE = "n[or]?|num(ber|mer)|class|klasse|gr(oup|uppe)|year|jahr(gang)?|age|alter|"
_OUT_OF = re.compile(r"(?:\b(?:of|von|max\w*)\W*|/ ?)(\d+(?:[.,]\d+)?)", re.I)
_NOT_A_STUDENT = re.compile(
    r"total|sum|summe|average|mean|median|(klassen)?(durch)?schnitt|mittel(wert)?"
    r"|(min|max)(imum)?(points|punkte)?|pointspossible"
)
_NUMBER = re.compile(r"(\d+(?:[.,]\d*)?|[.,]\d+)(?: ?/ ?(\d+(?:[.,]\d+)?))?", re.ASCII)
_NO_MARK = ("", "-", "–", "—")


class Span(NamedTuple):
    maximum: float
    minimum: float = 0
    scale: str = ""  # if the marks are grades


def read_scores(
    path: Path, name: str, span: Span, column: str | None, is_student: Callable[[str], object]
) -> dict[int, tuple[Identity, float | str]]:
    """By row: a number, or the words in its place. `name` may head the column."""
    maximum, usual = span.maximum, f"{_SCORE}|{_GRADE}|{re.escape(letters(name))}"
    wanted = re.escape(letters(column)) if column else usual
    table = read_table(path, PERSON_HEADINGS | {"score": wanted})
    has_headings = bool(table.columns.keys() & PERSON_HEADINGS)
    index = _column(table, wanted, column, has_headings)
    heading = tidy(table.header[index]) if table.header else ""
    is_grade = re.fullmatch(_GRADE, letters(heading)) and (
        maximum == 6 or "note" in heading.lower()
    )
    if is_grade and not (span.scale or column):
        raise UserError(
            f"{path}: {heading!r} may hold grades. If so, give --scale swiss, or your own, in "
            f"place of --max. If those are points, add --column {heading!r}."
        )
    if span.scale and not column and re.search("point|punkt", letters(heading)):
        raise UserError(f"{path}: {heading!r} holds points. Give --max in place of --scale.")
    if (said := _OUT_OF.search(heading)) and float(said[1].replace(",", ".")) != maximum:
        raise UserError(f"{path}: {heading!r} is not out of {maximum:g}. Correct it, or --max.")
    scores: dict[int, tuple[Identity, float | str]] = {}
    for number, row in table.rows.items():
        cells = [*map(tidy, row), *[""] * index]
        identity = (
            read_person(table, row) if has_headings else Identity(tidy(" ".join(cells[:index])))
        )
        label = identity.name or next(filter(None, cells), "")
        if _NOT_A_STUDENT.fullmatch(letters(label)) and not is_student(label):
            continue
        with table.at(number):
            if any(cells[len(table.header) or index + 1 :]):
                raise ValueError(
                    "It has more cells than the others. Put a number like 4,5 in quotes."
                )
            if cells[index] not in _NO_MARK:
                if not identity.name:
                    raise ValueError(f"There is no name beside {cells[index]!r}. Add it.")
                scores[number] = identity, _score(cells[index], span)
            elif identity.name:
                scores[number] = identity, ""
    return scores


def _column(table: Table, wanted: str, column: str | None, has_headings: bool) -> int:
    fits = table.headed(wanted)
    if not fits and not column:
        taken = {*table.columns.values(), *(i for i in table.headed(_NO_SCORE) if table.header[i])}
        cells = ((i, cell) for row in table.rows.values() for i, cell in enumerate(row))
        fits = sorted({i for i, cell in cells if i not in taken and _NUMBER.fullmatch(tidy(cell))})
    if len(fits) == 1 and (has_headings or fits[0]):
        return fits[0]
    if headings := ", ".join(repr(tidy(each)) for each in table.header if tidy(each)):
        raise UserError(
            f"Say with --column which column of {table.path} has the marks: {headings}."
        )
    raise UserError(
        f"It is open which column of {table.path} has the marks. Give it a first row with the "
        "headings Name and Points, and put a number like 4,5 in quotes."
    )


def _score(text: str, span: Span) -> float | str:
    maximum = span.maximum
    if not any(map(str.isdigit, text)):
        return text
    if not (match := _NUMBER.fullmatch(text)):
        raise ValueError(f"{text!r} is not a number of points. Write one, or leave the cell empty.")
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", match[1]):
        raise ValueError(f"{text!r} could have decimals or thousands. Round it to two decimals.")
    score, out_of = (float(each.replace(",", ".")) for each in (match[1], match[2] or f"{maximum}"))
    if out_of != maximum:
        raise ValueError(f"{text!r} is not out of {maximum:g}. Correct it, or --max.")
    if score > maximum:
        raise ValueError(f"{text} is above the maximum of {maximum:g}. Correct it, or --max.")
    if score < span.minimum:
        raise ValueError(f"{text} is below the lowest grade, {span.minimum:g}. Correct it.")
    return round(score, 4)
