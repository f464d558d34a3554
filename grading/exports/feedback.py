"""The zip that takes each student's feedback back to the platform."""

import io
import json
import re
import zipfile
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from grading.folder import Folder
from grading.handins.people import Person
from grading.harness.language import tr
from grading.harness.report.notebooks import notebook_report
from grading.harness.report.table import report
from grading.harness.text import printable
from grading.marks.mark import Mark
from grading.reports.exercises import Exercise, read_exercises
from grading.reports.listing import read_listing
from grading.reports.pages import feedback_page
from grading.reports.summary import short_summary
from grading.run.result import CODE

PAGE = "feedback.html"
_OURS = b"Feedback from celltower"
_MOODLE_FOLDER = re.compile(r"(.*)_(\d+)_assignsubmission_[a-z]+(_?)", re.S)


@dataclass
class Feedback:
    """Collects the files of one assignment. Each is made from the marks as they stand."""

    title: str
    exercises: Mapping[str, Exercise]
    language: str
    files: dict[str, bytes] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, out: Path, assignment: str) -> "Feedback":
        coursework = Folder(out).school.assignments[assignment]
        exercises = read_exercises(out, assignment, as_spoken=True)
        return cls(coursework.heading, exercises, coursework.language)

    def page(self, mark: Mark) -> bytes:
        return feedback_page(self.title, mark, self.exercises).encode("utf-8", "replace")

    def leave_out(self, mark: Mark, why: str) -> None:
        self.remarks.append(f"{mark.student}: no feedback in the zip, {why}.")


def for_moodle(feedback: Feedback, rows: Sequence[tuple[Mark, Person, str]]) -> None:
    """Each row has a mark, the participant, and their group if the assignment has groups."""
    groups: dict[str, dict[str, Mark]] = defaultdict(dict)
    for mark, person, group in rows:
        own = _MOODLE_FOLDER.fullmatch(mark.origin)
        if not group:
            name = own[1] if own and own[2] == person.platform_id else person.name
            folder = _moodle_folder(name, person.platform_id, own[3] if own else "")
            feedback.files[f"{folder}/{PAGE}"] = feedback.page(mark)
        elif own and _letters(own[1]) == _letters(group):
            groups[_moodle_folder(*own.groups())][mark.student] = mark
        else:  # a participant's id would reach the group that has the same one
            feedback.leave_out(mark, f"the download has no folder with the id of {group}")
    for folder, members in groups.items():
        _for_group(feedback, folder, list(members.values()))


def _for_group(feedback: Feedback, folder: str, marks: list[Mark]) -> None:
    names = ", ".join(mark.name for mark in marks)
    pages = {feedback.page(replace(mark, name=names)) for mark in marks}
    if len(pages) == 1:
        feedback.files[f"{folder}/{PAGE}"] = pages.pop()
        return
    for mark in marks:
        feedback.files[f"{folder}/feedback-{mark.student}.html"] = feedback.page(mark)
    feedback.remarks.append(f"{names}: their feedback differs, and Moodle shows all of it to each.")


def _moodle_folder(name: str, number: str, ending: str) -> str:
    """Moodle takes what stands between the first two underscores for the id."""
    return f"{_safe(name).replace('_', ' ')}_{number}_assignsubmission_file{ending}"


def for_canvas(feedback: Feedback, marks: Sequence[Mark]) -> None:
    """Canvas shows a file under the name of the student's own, so it must be of the same kind."""
    for mark in marks:
        name = mark.origin if mark.platform == "canvas" else ""
        kind = Path(name).suffix.lower()
        if not name:
            feedback.leave_out(mark, "the download has no file of theirs to attach it to")
        elif kind == ".zip":
            feedback.files[name] = zipped({PAGE: feedback.page(mark)})
        elif kind in (".ipynb", ".json"):
            feedback.files[name] = _as_notebook(_annotated(feedback, mark))
        else:
            feedback.files[name] = _annotated(feedback, mark).encode("utf-8", "replace")


def _annotated(feedback: Feedback, mark: Mark) -> str:
    """The student's code, with the feedback above it and the line comments in it, as comments."""
    parts = [feedback.title, "\n".join(short_summary(mark, feedback.exercises))]
    if mark.result:
        parts.append(report(mark.result.code))
        parts += [notebook_report(mark.result.notebooks)] if mark.result.notebooks else []
    lines = [f"# {line}".rstrip() for line in printable("\n\n".join(parts)).split("\n")]
    listing = read_listing(mark.handin.files, mark.parts[CODE].comments.get(CODE, ""))
    for name, code in listing.files.items():
        lines += ["", f"# ---- {name} ----"]
        for line in code:
            indent = line.text[: len(line.text) - len(line.text.lstrip())]
            said = (tr("Your teacher: {comment}", comment=text) for text in line.comments)
            lines += [f"{indent}# >>> {printable(text)}" for text in said]
            lines.append(line.text)
    return "\n".join([*lines, ""])


def _as_notebook(code: str) -> bytes:
    cell = {"cell_type": "raw", "metadata": {}, "source": code}
    return json.dumps(
        {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    ).encode()


def for_ilias(feedback: Feedback, marks: Sequence[Mark]) -> None:
    for mark in marks:
        if mark.platform == "ilias" and mark.platform_id:
            folder = _safe(mark.origin or f"{mark.name}_{mark.platform_id}")
            feedback.files[f"feedback/{folder}/{PAGE}"] = feedback.page(mark)
        else:
            feedback.leave_out(mark, "no download from ILIAS has given their id")


def for_openolat(feedback: Feedback, marks: Sequence[Mark]) -> None:
    for mark in marks:
        feedback.files[f"{_safe(mark.person.login)}/{PAGE}"] = feedback.page(mark)


def zipped(files: Mapping[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = _OURS
        for name, data in sorted(files.items()):
            archive.writestr(name, data)
    return content.getvalue()


def is_ours(path: Path) -> bool:
    """Whether an earlier export wrote this zip. Any other may be the teacher's download."""
    return path.read_bytes().endswith(_OURS)


def _safe(name: str) -> str:
    """One level of a path, and no hidden one."""
    return re.sub(r"[/\\\x00-\x1f]", " ", name).lstrip(".~ ") or "student"


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())
