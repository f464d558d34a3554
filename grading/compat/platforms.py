"""Each platform by its own function."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from grading.exports.feedback import Feedback
from grading.exports.grades import Export, Policy
from grading.exports.returning import in_list, in_sheet
from grading.handins.entries import Entry
from grading.handins.layouts import layout_of
from grading.handins.platforms import PLATFORMS
from grading.handins.sources import open_download
from grading.handins.tables import Table
from grading.handins.upload import Upload
from grading.marks.mark import Mark

_UPLOADS: dict[str, Any] = {name: platform.upload for name, platform in PLATFORMS.items()}


def read_download(source: Path, wanted: Sequence[str], stack: ExitStack) -> list[Upload]:
    return open_download(source, wanted, stack).uploads


def split_class(entries: list[Entry], wanted: Sequence[str]) -> list[Upload]:
    return layout_of(entries, wanted).uploads


def is_from_platform(entry: Entry) -> bool:
    return any(each.read([entry]).uploads for each in PLATFORMS.values() if each.is_flat)


def uploads(entries: list[Entry]) -> list[Upload]:
    return PLATFORMS["openolat"].read(entries).uploads or PLATFORMS["ilias"].read(entries).uploads


def is_draft(table: Table, row: list[str]) -> bool:
    return PLATFORMS["moodle"].status(table.cell(row, "status")).is_draft


def to_moodle(
    path: Path, marks: Sequence[Mark], policy: Policy, feedback: Feedback | None
) -> Export:
    return in_sheet(_UPLOADS["moodle"], path, None, marks, policy, feedback)


def to_canvas(
    path: Path, column: str | None, marks: Sequence[Mark], policy: Policy, feedback: Feedback | None
) -> Export:
    return in_sheet(_UPLOADS["canvas"], path, column, marks, policy, feedback)


def to_ilias(marks: Sequence[Mark], policy: Policy, feedback: Feedback | None) -> Export:
    return in_list(_UPLOADS["ilias"], marks, policy, feedback)


def to_openolat(marks: Sequence[Mark], policy: Policy, feedback: Feedback | None) -> Export:
    return in_list(_UPLOADS["openolat"], marks, policy, feedback)
