"""A table as a platform writes it, or as Excel saves it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from grading.harness.errors import UserError
from grading.harness.text import decode

_DELIMITERS = ";\t,|"
_MAX_TITLE_ROWS = 30
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True)
class Table:
    path: Path
    delimiter: str
    header: list[str]  # empty if no column is known
    columns: dict[str, int]  # by meaning
    rows: dict[int, list[str]]  # by row number, without the empty ones

    def cell(self, row: list[str], meaning: str) -> str:
        return tidy(row[self.columns[meaning]]) if meaning in self.columns else ""

    def headed(self, pattern: str) -> list[int]:
        """All the columns whose heading fits."""
        return [i for i, cell in enumerate(self.header) if re.fullmatch(pattern, letters(cell))]

    @contextmanager
    def at(self, number: int) -> Iterator[None]:
        """A ValueError is a fault in this row."""
        try:
            yield
        except ValueError as error:
            raise UserError(f"{self.path}, row {number}: {error}") from None


def read_table(path: Path, headings: Mapping[str, str]) -> Table:
    """`headings` has a pattern for each meaning, matched against a heading's lowercase letters."""
    if not path.is_file():
        raise UserError(f"There is no file {path}. Check the name.")
    data = path.read_bytes()
    if data.startswith(_WORKBOOK_MARKS):
        return _from_workbook(path, headings)
    text = decode(data)
    try:
        splits = {each: csv.reader(io.StringIO(text), delimiter=each) for each in _DELIMITERS}
        readings = [_reading(path, list(rows), each, headings) for each, rows in splits.items()]
    except csv.Error as error:
        raise UserError(f"{path} is not a CSV file ({error}). Save the table as CSV.") from None
    return max(readings, key=_plausibility)


def tidy(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFC", re.sub("[\0\x1a\u200b\ufeff]", "", cell)).split())


def letters(heading: str) -> str:
    return re.sub(r"[\W_]", "", tidy(heading).lower())


def _from_workbook(path: Path, headings: Mapping[str, str]) -> Table:
    from .workbooks import read_sheets

    tables = {name: _reading(path, rows, ",", headings) for name, rows in read_sheets(path).items()}
    most = max((len(table.columns) for table in tables.values()), default=0)
    fits = [name for name, table in tables.items() if table.rows and len(table.columns) == most]
    if len(fits) > 1:
        raise UserError(
            f"{path} has a table on each of the sheets {', '.join(fits)}. "
            "Save the one that you mean as CSV, and give that."
        )
    return tables[fits[0]] if fits else Table(path, ",", [], {}, {})


def _reading(
    path: Path, rows: list[list[str]], delimiter: str, headings: Mapping[str, str]
) -> Table:
    found = [_columns(row, headings) for row in rows[:_MAX_TITLE_ROWS]]
    columns = max(found, key=len, default={})
    start = found.index(columns) + 1 if columns else 0
    header = rows[start - 1] if columns else []
    body = {
        number: row + [""] * (len(header) - len(row))
        for number, row in enumerate(rows[start:], start + 1)
        if any(map(tidy, row)) and row != header
    }
    return Table(path, delimiter, header, columns, body)


def _columns(row: list[str], headings: Mapping[str, str]) -> dict[str, int]:
    columns: dict[str, int] = {}
    for index, cell in enumerate(row):
        for meaning, pattern in headings.items():
            if re.fullmatch(pattern, letters(cell)):
                columns.setdefault(meaning, index)
    return columns


def _plausibility(table: Table) -> tuple[int, bool]:
    is_split = all(len(row) > 1 for row in table.rows.values())
    return len(table.columns), is_split and not table.header
