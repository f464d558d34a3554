"""Grading a class."""

from argparse import Namespace
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from grading.classroom import Summary, grade
from grading.commands.grade import grade_and_print
from grading.folder import Folder
from grading.given import Request
from grading.handins.handin import Handin
from grading.harness.course import Assignment
from grading.migration.records import Record, Round
from grading.run import fingerprint
from grading.run.batch import Batch
from grading.run.store import Store

from .bridge import folder_of, view_of
from .results import load_result, save_result

Amend = Callable[[Record, Round], None]


def grade_class(
    assignment: Assignment,
    handins: Path | Request | None,
    out: Path,
    given: dict[str, Any],
    jobs: int,
    amend: Amend | None = None,
) -> Summary:
    return grade(assignment, out=out, jobs=jobs, **_arguments(assignment, handins, given, amend))


def grade_and_report(options: Namespace, assignment: Assignment, **arguments: Any) -> int:
    return grade_and_print(options, assignment, **_arguments(assignment, **arguments))


def _arguments(
    assignment: Assignment,
    handins: Path | Request | None,
    given: dict[str, Any],
    amend: Amend | None = None,
) -> dict[str, Any]:
    def amend_folder(folder: Folder) -> None:
        if amend:
            amend(record := view_of(folder), record.rounds[assignment.name])
            folder_of(record)

    request = handins if isinstance(handins, Request) else Request(handins)
    return {"request": request, "given": given, "amend": amend_folder}


def run(self: Batch, submissions: Sequence[Handin], store: Store, jobs: int) -> int:
    tests, due = fingerprint.of_tests(self.assignment, self.seed), defaultdict(list)
    for handin in submissions:
        key = fingerprint.of_submission(tests, handin.files)
        if not load_result(store, handin.student, key):
            due[key].append(handin)
    with closing(self.results({key: each[0].files for key, each in due.items()}, jobs)) as results:
        for key, result in results:
            for handin in due[key]:
                save_result(store, handin.student, key, result)
    return sum(map(len, due.values()))
