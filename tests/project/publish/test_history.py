"""Tags form one line that only grows, and merging them never costs a student work."""

import pytest

from grading.course.build import build
from grading.harness.course import Course

from .helpers import (
    add_notebook,
    edit,
    files,
    git,
    merge,
    read,
    refs,
    save,
    snapshot,
    start_as_student,
    write,
)

pytestmark = pytest.mark.usefixtures("without_grading")


def line_of(target, ref):
    return git(target, "log", "--reverse", "--format=%s", ref).replace("Release ", "").split()


def test_each_assignment_gets_a_tag_of_its_own(target, publish):
    assert "git checkout tags/a1" in publish("a2")
    assert line_of(target, "HEAD") == ["a1", "a2"]
    assert set(refs(target)) == {"a1", "a2", "main"}
    assert {"digits.py", "vowels.py"} & files(target, "a1") == {"digits.py"}


def test_publishing_twice_or_asking_for_less_changes_nothing(target, publish):
    publish("a2", "a2")
    before = snapshot(target)
    for arguments in [("a2", "a2"), ("a2",), ("a1", "a1")]:
        assert "up to date, at tag a2" in publish(*arguments)
    assert snapshot(target) == before


def test_fixes_get_new_tags_and_no_tag_moves(course, target, publish):
    seen = {}
    for number, through in enumerate(["a1", "a1", "a1", "a2", "a1", "a3"]):
        write(course / "assignments/a1/README.md", f"Version {number}")
        publish(through)
        assert seen.items() <= refs(target).items()
        seen = {name: commit for name, commit in refs(target).items() if name != "main"}
    assert line_of(target, "main") == ["a1", "a1.1", "a1.2", "a2", "a2.1", "a3"]
    assert git(target, "show", "a2.1:assignments/a1/README.md") == "Version 4"
    assert "vowels.py" in files(target, "a2.1")


@pytest.mark.parametrize(("through", "tag"), [("a1", "a1.1"), ("a2", "a2")])
def test_a_correction_goes_beside_the_students_file(
    course, target, publish, tmp_path, through, tag
):
    add_notebook(course)
    publish("a1")
    student = start_as_student(target, tmp_path / "student")
    edited = ["digits.py", "assignments/a1/notebooks/halving.ipynb"]
    for path in edited:
        write(student / path, "mine")
    save(student)
    edit(course / "solutions/digits.py", "Double it", "Corrected")
    edit(course / "solutions/notebooks/a1/halving.md", "Halving", "Corrected")
    build(Course(course))
    report = publish(through)
    assert f"git merge --no-edit {tag}" in report
    merge(student, tag)
    for path in edited:
        assert read(student / path) == "mine"
        assert "Corrected" in read(student / f"{path}.new")
        assert f"{path}.new" in report
    assert "up to date" in publish(through)


def test_a_withdrawn_test_goes_but_a_withdrawn_notebook_stays(course, target, publish):
    add_notebook(course)
    write(course / "tests/a1/old.py", "")
    publish("a1")
    (course / "tests/a1/old.py").unlink()
    (course / "solutions/notebooks/a1/halving.md").unlink()
    publish("a1")
    assert files(target, "a1") - files(target, "a1.1") == {"tests/a1/old.py"}


def test_the_solution_branch_only_grows(target, publish):
    publish("a1", "a1")
    first = refs(target)["solution"]
    publish("a2")
    assert refs(target)["solution"] == first
    publish("a2", "a2")
    assert git(target, "rev-parse", "solution^") == first


def test_what_others_push_stays_out_of_the_line(target, publish, tmp_path):
    publish("a1")
    student = start_as_student(target, tmp_path / "student")
    write(student / "digits.py", "mine")
    save(student)
    git(student, "tag", "handed-in")
    git(student, "push", "--tags", "origin", "dev", "dev:main")
    before = refs(target)
    assert "Someone has committed to main" in publish("a2")
    assert before.items() < refs(target).items()
    assert line_of(target, "a2") == ["a1", "a2"]
