"""Before marks change, the files that show them say so. Then no kill leaves one silently old."""

import csv
import io
import re
from collections.abc import Collection
from contextlib import suppress

from grading.harness.language import ENGLISH, speaking, tr
from grading.harness.text import read_text
from grading.record.layout import GRADES, Layout
from grading.support.files import write_atomically
from grading.support.spreadsheet import write_csv

_BODY = b"<body>"
_BANNER = re.compile(rb'<body><p class="stale">.*?</p>')
_LANGUAGE = re.compile(rb'<html lang="([\w-]+)">')


def flag(layout: Layout, students: Collection[str], is_a_run: bool = False) -> None:
    """The class page, and these students' rows in grades.csv; and their pages, unless it is a run.

    Until a run ends, a student's page is still the last word on what they had handed in.
    """
    if (path := layout.out / GRADES).is_file():
        table = csv.DictReader(io.StringIO(read_text(path)))
        rows, columns = list(table), table.fieldnames or []
        for row in rows:
            if row.get("assignment") == layout.assignment and row.get("student") in students:
                row["status"] = "unfinished" if is_a_run else "out of date"
        with suppress(PermissionError):  # it is open in Excel, as the command will say
            write_csv(path, columns, [[row[column] for column in columns] for row in rows])
    for page in (layout.class_page, *map(layout.feedback_page, () if is_a_run else students)):
        if page.is_file() and not _BANNER.search(content := page.read_bytes()):
            write_atomically(page, _flagged(content), durable=False)


def _flagged(page: bytes) -> bytes:
    """In the page's own language. What is added at its end makes sure that it is written anew."""
    language = _LANGUAGE.search(page)
    with speaking(language[1].decode() if language else ENGLISH):
        warning = tr(
            "This page may be out of date: marks were being changed. "
            "{mark} or {grade} brings it up to date.",
            mark="<code>celltower mark</code>",
            grade="<code>celltower grade</code>",
        )
    return page.replace(_BODY, f'<body><p class="stale">{warning}</p>'.encode(), 1) + b"\n"
