"""CSV files in which a student's text stays text, written whole or not at all."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from grading.harness.text import read_text

from .files import write_atomically

CsvValue = str | float | None


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[CsvValue]]) -> None:
    """For programs: UTF-8, commas and decimal points."""
    write_atomically(path, csv_text([header, *rows]).encode())


def read_rows(table: Path) -> tuple[list[list[str]], str]:
    """Of a table that we wrote; with the delimiter, which a spreadsheet may have changed."""
    text = read_text(table) if table.is_file() else ""
    delimiter = max(",;\t", key=text.partition("\n")[0].count)
    return list(csv.reader(io.StringIO(text), delimiter=delimiter)), delimiter


def write_rows(table: Path, rows: list[list[str]], delimiter: str) -> None:
    """The teacher's cells stay as they are, formulas too."""
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    write_atomically(table, text.getvalue().encode("utf-8-sig"))


def csv_text(rows: Iterable[Sequence[CsvValue]], delimiter: str = ",", decimal: str = ".") -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter)
    writer.writerows([_cell(cell, decimal) for cell in row] for row in rows)
    return text.getvalue()


def number(value: float, decimal: str = ".") -> str:
    return f"{value:z.4f}".rstrip("0").rstrip(".").replace(".", decimal)


def _cell(cell: CsvValue, decimal: str) -> str:
    if cell is None:
        return ""
    if not isinstance(cell, str):
        return number(cell, decimal)
    return defused(re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", " ", cell))


def defused(cell: str) -> str:
    """Defuse a formula, also after a separator: a spreadsheet may split where we do not."""
    return re.sub(r"""(^|[,;\t\n])(?=[\s"]*[=+\-@]\s*\S)""", r"\1'", cell)
