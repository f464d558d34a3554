"""ILIAS: <title>/<"submissions">/<Last>_<First>_<login>_<id>/<file>, and the multi-feedback zip."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from grading.harness.errors import UserError

from ..files import File
from .base import PAGE, Found, ListUpload, Parcel, Platform, Recipient, Rows, Upload, named, safe

_STUDENT = re.compile(r"([^_]+_.+_.+)_(\d+)")
_SUBMISSIONS = {"Abgaben", "Submissions"}
_LATE = re.compile(r"(?:Versp(?:ae|ä)tete Abgabe|Late Submission) - (.+)", re.I)


def read(entries: list[File]) -> Found:
    peers = [entry for entry in entries if _is_peer_feedback(entry)]
    files = [entry for entry in entries if entry.name and not _is_peer_feedback(entry)]
    for depth in (2, 1, 3):
        deep = [entry for entry in files if len(entry.parts) > depth + 1]
        inside = [entry for entry in deep if _STUDENT.fullmatch(entry.parts[depth])]
        roots = {entry.parts[:depth] for entry in inside}
        # Plain folders can have such names too, so one level above them proves nothing.
        if len(roots) == 1 and (roots.pop()[-1] in _SUBMISSIONS or (depth, deep) == (2, inside)):
            students = defaultdict(list)
            for entry in inside:
                students[entry.parts[depth]].append(replace(entry.below(depth + 1), time=None))
            return Found([_student(folder, own) for folder, own in students.items()], peers)
    return Found()


def _is_peer_feedback(entry: File) -> bool:
    pairs = zip(entry.parts, entry.parts[1:-1], strict=False)
    return any(to.startswith("to_") and by.startswith("from_") for to, by in pairs)


def _student(folder: str, files: list[File]) -> Upload:
    name, _, user = folder.rpartition("_")
    late = [_LATE.fullmatch(file.name) for file in files]
    entries = [
        replace(file, parts=(*file.parts[:-1], match[1]), upload=1) if match else file
        for file, match in zip(files, late, strict=True)
    ]
    # In another language, we cannot tell the prefix for late work from a part of the name.
    verdict = True if any(late) else None if any(" - " in file.name for file in files) else False
    return replace(
        named(name, "ilias", entries), platform_id=user, marked_late=verdict, origin=folder
    )


def rows(
    students: Sequence[Recipient], grades: Mapping[str, Any], remarks: list[str]
) -> tuple[Rows, list[Recipient]]:
    """To type the marks in from, sorted by last name."""
    if not any(each.platform == "ilias" for each in students):
        raise UserError("These hand-ins did not come from ILIAS. Grade its download first.")
    final = [each for each in students if each.student in grades]
    final.sort(key=lambda each: (each.origin or each.name).casefold())
    listed = [[m.name, m.identity.login, m.identity.platform_id, grades[m.student]] for m in final]
    return [["name", "login", "id", "grade"], *listed], final


def for_ilias(feedback: Parcel, students: Sequence[Recipient]) -> None:
    """Older versions take no other name for the top folder."""
    for each in students:
        if each.platform == "ilias" and each.identity.platform_id:
            folder = safe(each.origin or f"{each.name}_{each.identity.platform_id}")
            feedback.files[f"multi_feedback/{folder}/{PAGE}"] = feedback.page(each)
        else:
            feedback.leave_out(each, "no download from ILIAS has given their id")


PLATFORM = Platform(
    "ilias",
    read,
    has_lasting_ids=True,
    upload=ListUpload(rows, for_ilias),
    help="list the grades, in ILIAS's order",
    how_to_upload="Upload it as the assignment's multi-feedback file.",
)
