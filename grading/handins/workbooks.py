"""The cells of an Excel workbook, as the text that Excel shows."""

import warnings
import zipfile
from datetime import datetime, time
from itertools import islice
from pathlib import Path
from typing import Any

from openpyxl import load_workbook

from grading.harness.errors import UserError

from .files import MEGABYTE

_MAX_MEGABYTES = 50  # unpacked
_MAX_ROWS, _MAX_COLUMNS = 20_000, 200


def read_sheets(path: Path) -> dict[str, list[list[str]]]:
    """The visible ones, by name."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MAX_MEGABYTES * MEGABYTE:
                raise UserError(f"{path} holds over {_MAX_MEGABYTES} MB. Save the table as CSV.")
        values, formulas = (_cells(path, data_only) for data_only in (True, False))
    except UserError:
        raise
    except Exception:  # openpyxl has no error of its own for a file that it cannot read
        raise UserError(
            f"{path} is a workbook or a zip that cannot be read. "
            "Save the table as CSV or as .xlsx without a password, and give that."
        ) from None
    return {
        name: [
            [_text(*cell) for cell in zip(*rows, strict=True)]
            for rows in zip(values[name], formulas[name], strict=True)
        ]
        for name in values
    }


def _cells(path: Path, data_only: bool) -> dict[str, list[Any]]:
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        sheets = load_workbook(file, read_only=True, data_only=data_only).worksheets
        return {
            sheet.title: [row[:_MAX_COLUMNS] for row in islice(sheet.iter_rows(), _MAX_ROWS)]
            for sheet in sheets
            if sheet.sheet_state == "visible"
        }


def _text(cell: Any, as_typed: Any) -> str:
    value = cell.value
    if value is None:  # a formula that was never computed must not pass for an empty cell
        return "" if cell.data_type in ("s", "str") else str(as_typed.value or "")
    if isinstance(value, datetime) and value.time() == time.min:
        return str(value.date())
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    if "%" in cell.number_format:
        return f"{100 * value:g}%"
    # Never three decimals, which would look like thousands.
    return f"{value:.10g}" if value == round(value, 2) else f"{value:.4f}"
