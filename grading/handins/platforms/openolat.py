"""OpenOlat: <task>/<Last>_<First>_<login>/<n>_submissions/<file>, and the bulk assessment."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from grading.harness.errors import UserError
from grading.harness.text import some_of

from ..files import File, Parts
from .base import PAGE, Found, ListUpload, Parcel, Platform, Recipient, Rows, Upload, named, safe

_STEP = re.compile(r"\d_(task|submissions?|corrections?|revisions?\w*)")
_GROUP = re.compile(r"(.+)_(\d{5,})")
_IS_LATE = {"Late_submission.txt": True, "Extended_submission.txt": False}
_REVISED = "OpenOlat has a revision, which was not graded. Give it with --student if it counts."
_LOGINS = (
    "OpenOlat's folders lack a login's punctuation, so a.b reads ab. For the real logins, grade "
    "with a --roster that has a column Login."
)


def read(entries: list[File]) -> Found:
    students: dict[Parts, list[File]] = {}
    for entry in entries:
        steps = (i for i, part in enumerate(entry.parts[:-1]) if _STEP.fullmatch(part))
        if depth := next(steps, 0):
            folder = entry.parts[:depth]
            if folder[-1].count("_") >= 2 or _GROUP.fullmatch(folder[-1]):
                # The dates in a platform's zip may be those of the download.
                students.setdefault(folder, []).append(replace(entry.below(depth), time=None))
    if len(roots := {folder[:-1] for folder in students}) != 1:
        return Found()
    solutions = (*roots.pop(), "solutions")
    no_work = [entry for entry in entries if entry.parts[: len(solutions)] == solutions]
    return Found([_upload(folder, own, no_work) for folder, own in students.items()], no_work)


def _upload(folder: Parts, entries: list[File], no_work: list[File]) -> Upload:
    """The other steps hold the teacher's files."""
    files = [e.below(1) for e in entries if "submission" in e.parts[0] and e.name not in _IS_LATE]
    no_work += [e for e in entries if "submission" not in e.parts[0] or e.name in _IS_LATE]
    upload, group = named(folder[-1], "openolat", files), _GROUP.fullmatch(folder[-1])
    is_group_task = any(part.startswith("grouptask") for part in folder)
    if group and (is_group_task or "_" not in group[1]):
        upload = replace(upload, name=group[1].replace("_", " "), login="", is_group=True)
    revised = tuple(e.path for e in entries if e.name and "revision" in e.parts[0])
    return replace(
        upload,
        marked_late=next((_IS_LATE[e.name] for e in entries if e.name in _IS_LATE), None),
        warnings=(_REVISED,) if revised else (),
        left_out=revised,
    )


def rows(
    students: Sequence[Recipient], grades: Mapping[str, Any], remarks: list[str]
) -> tuple[Rows, list[Recipient]]:
    """To paste into a bulk assessment: a login and a score on each line."""
    logins = Counter(each.identity.login.casefold() for each in students if each.identity.login)
    if not logins:
        raise UserError(
            "No student's login is known. Grade OpenOlat's download, or give a --roster with a "
            "column Login."
        )
    final = [each for each in students if each.student in grades]
    known = [each for each in final if logins[each.identity.login.casefold()] == 1]
    if any(isinstance(grades[each.student], str) for each in known):
        raise UserError("OpenOlat takes numbers only. Choose a --scale that gives numbers.")
    remarks += [
        f"{each.student}: not exported, the login is not certain. Give a --roster with logins."
        for each in final
        if each not in known
    ]
    if guessed := [each.student for each in known if not each.is_listed]:
        remarks.append(f"Check the logins of {some_of(guessed)}. {_LOGINS}")
    return [[each.identity.login, grades[each.student]] for each in known], known


def for_openolat(feedback: Parcel, students: Sequence[Recipient]) -> None:
    for each in students:
        feedback.files[f"{safe(each.identity.login)}/{PAGE}"] = feedback.page(each)


PLATFORM = Platform(
    "openolat",
    read,
    without_roster=_LOGINS,
    upload=ListUpload(rows, for_openolat, "\t", (".txt", ".tsv", ".csv")),
    help="write a bulk assessment's rows",
    how_to_upload="Add it to the bulk assessment as the return files.",
)
