import re
import shutil

import pytest

from grading.course.lessons import lessons
from grading.harness.course import Course
from grading.harness.judging.scorecard import Scorecard
from grading.harness.notebooks.cells import read_cells
from grading.harness.notebooks.verdicts import unjudged, written_answers
from grading.harness.scores import NotebookResult
from grading.record.result import Result
from grading.run.batch import Batch

from .term import Term, add_letters


def quick_results(batch, files, jobs):
    """In place of `Batch.results`: the code says itself how many tests it passes."""
    for key, own in files.items():
        code = Scorecard(batch.assignment, batch.seed).result
        file = own.get(batch.assignment.file)
        said = re.search(r"passes (\d)", file.read_text(encoding="utf-8")) if file else None
        for number, check in enumerate(code.checks):
            check.status = "passed" if said and number < int(said[1]) else "failed"
            check.message = "Wrong."
        result = Result(code)
        for lesson in batch.lessons:
            cells = read_cells(own[lesson.file]) if lesson.file in own else lesson.cells
            checks = [unjudged(cell) for cell in lesson.cells if cell.role == "test"]
            written = written_answers(cells, lesson.cells)
            result.notebooks.append(NotebookResult(lesson.name, checks, written))
            result.auto_scores[lesson.name] = {check.name: 0 for check in checks}
            result.autograded[lesson.file] = "{}"
        yield key, result


@pytest.fixture(scope="session")
def two_assignments(built_guide, tmp_path_factory):
    root = shutil.copytree(built_guide, tmp_path_factory.mktemp("term") / "course")
    add_letters(root)
    return root, {each.name: lessons(each) for each in Course(root).assignments()}


@pytest.fixture
def real_term(two_assignments, tmp_path, monkeypatch):
    root = shutil.copytree(two_assignments[0], tmp_path / "course")
    monkeypatch.chdir(root)
    return Term(root, tmp_path)


@pytest.fixture
def term(real_term, two_assignments, monkeypatch):
    """No code runs. Notebooks earn only what the teacher gives."""
    monkeypatch.setattr(Batch, "results", quick_results)
    monkeypatch.setattr(
        "grading.classroom.grading.lessons", lambda each: two_assignments[1][each.name]
    )
    monkeypatch.setattr("os.fsync", lambda _: None)
    return real_term
