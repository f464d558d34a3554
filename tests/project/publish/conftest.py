import os

import pytest

from grading.harness.course import Course
from grading.publish import publishing
from grading.publish.target import Target

from .helpers import make_course


@pytest.fixture(autouse=True)
def plain_git(monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")


@pytest.fixture
def course(tmp_path):
    return make_course(tmp_path / "course")


@pytest.fixture
def target(tmp_path):
    return tmp_path / "class.git"


@pytest.fixture
def publish(course, target):
    def run(through, solutions=None, *, to=target, dry_run=False, root=course, language=None):
        found = Target.find(str(to), Course(root))
        every = Course(root).assignments()
        wanted = every[: every.index(Course(root).assignment(through)) + 1]
        return "\n".join(
            publishing.publish(Course(root), found, wanted, solutions, dry_run, language)
        )

    return run


@pytest.fixture
def without_grading(monkeypatch):
    """Grading the reference is the slow part, and test_refusals.py covers it."""
    monkeypatch.setattr(publishing, "refuse_wrong_marks", lambda *_: None)
