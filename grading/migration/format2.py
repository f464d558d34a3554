"""Reads a folder of format 2, whose record is one file."""

import csv
import io
import json
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from cattrs import BaseValidationError, Converter
from cattrs.preconf.json import make_converter

from grading.harness.text import decode

from .records import Record

FILE = "record.json"
BACKUPS = "backups"
LOG = "changes.csv"


def read(path: Path, out: Path) -> Record | None:
    """None if the file is damaged, or of another format."""
    with suppress(FileNotFoundError, ValueError, KeyError, TypeError, BaseValidationError):
        data = json.loads(path.read_bytes())
        if data.pop("format") == 2:
            return converter(out).structure(data | {"out": "."}, Record)
    return None


def read_rows(path: Path) -> list[dict[str, str]]:
    """Of a table that we wrote, and that Excel may have saved since."""
    text = decode(path.read_bytes()) if path.is_file() else ""
    delimiter = max(",;\t", key=text.partition("\n")[0].count)
    return list(csv.DictReader(io.StringIO(text), delimiter=delimiter, restval=""))


def converter(out: Path) -> Converter:
    """Paths are stored from the folder down, so that it can be moved."""
    made = make_converter(omit_if_default=True)
    made.register_unstructure_hook(Path, lambda path: path.relative_to(out).as_posix())
    made.register_structure_hook(Path, lambda text, _: out / text)
    made.register_structure_hook(datetime, lambda text, _: datetime.fromisoformat(text))
    return made
