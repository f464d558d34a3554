import shutil

import pytest

from grading.harness.course import Course
from grading.run.batch import Batch
from grading.run.lesson import lessons

from .term import Term, add_letters, quick_results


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
    monkeypatch.setattr("grading.classroom.lessons", lambda each: two_assignments[1][each.name])
    monkeypatch.setattr("os.fsync", lambda _: None)
    return real_term
