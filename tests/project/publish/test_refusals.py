"""Nothing goes out if it gives an answer away, or if its marks are wrong."""

import json
import textwrap

import pytest

from grading.course.build import build
from grading.harness.course import Course
from grading.harness.errors import UserError
from grading.publish.leaks import refuse_leaks

from .helpers import NOTEBOOK, REFERENCE, add_notebook, edit, refs, write

TWO_LINES = "\n".join(REFERENCE.format(name="a3").splitlines()[6:8])


def as_notebook(text):
    return json.dumps({"cells": [{"source": text.splitlines(keepends=True)}]}, indent=1)


@pytest.fixture
def refused(publish, target):
    def check(message, *arguments):
        with pytest.raises(UserError, match=message):
            publish(*arguments or ["a1"])
        assert not target.exists()

    return check


@pytest.mark.parametrize(
    "text",
    [
        textwrap.dedent(TWO_LINES),
        TWO_LINES.replace("    ", "\t").replace("\n", "\r\n"),
        textwrap.indent(TWO_LINES, "# "),
        TWO_LINES.replace("\n", "  # a remark\n\n"),
        TWO_LINES.replace("sum(", "sum(\n"),
        as_notebook(TWO_LINES),
        as_notebook('return number / len("notebook secret".split())'),
        "assert halve(1234567890) == 617283945, 'hidden secret'",
    ],
)
def test_secret_text_is_found_in_any_form(course, text):
    write(course / "solutions/notebooks/a1/halving.md", NOTEBOOK)
    with pytest.raises(UserError, match="hints.md holds secret text from solutions/"):
        refuse_leaks({"hints.md": text.encode()}, Course(course).assignments())


def test_a_short_common_line_is_no_leak(course, target, publish):
    write(course / "assignments/a1/hints.md", "return third_secret_of_a1")
    publish("a1")
    assert "a1" in refs(target)


def test_a_later_solution_in_an_early_file_is_refused(course, refused):
    write(course / "assignments/a1/hints.md", "Use the toolkit.")
    write(course / "assignments/toolkit/helper.py", textwrap.indent(TWO_LINES, "# "))
    refused("helper.py holds secret text from solutions/primes.py")


def test_a_later_solution_on_the_solution_branch_is_refused(course, refused):
    write(course / "solutions/extras/a1/release.txt", "solutions/vowels.py")
    refused("secret text from solutions/vowels.py", "a1", "a1")


def test_solutions_cannot_run_ahead_of_their_assignment(refused):
    refused("Use --through a2", "a1", "a2")


def test_an_unknown_assignment_is_refused(refused):
    refused("Choose from: a1, a2, a3", "a9")


def test_stale_files_are_refused(course, refused):
    edit(course / "solutions/digits.py", "Double it", "Changed")
    refused("`celltower build` first, to update digits.py")


def test_a_reference_below_full_marks_is_refused(course, refused):
    edit(course / "solutions/digits.py", "range(2)", "range(3)")
    refused("reference of a1 misses full marks")


def test_a_stub_that_earns_marks_is_refused(course, refused):
    edit(course / "solutions/digits.py", '"""Double it."""', "return 8")
    build(Course(course))
    refused("stub of a1 scores 2")


def test_a_test_that_needs_an_unpublished_file_is_refused(course, refused):
    write(course / "tests/a1/number.txt", "4")
    needs_it = 'open(__file__.replace("test_answer.py", "number.txt")).close()\ndef test_'
    edit(course / "tests/a1/test_answer.py", "def test_", needs_it)
    refused("keep it in tests/a1/data/")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("617283945", "0", "misses full marks"),
        ("def halve(number):", "def halve(number):\n    return number / 2", "stub of a1 scores 1"),
    ],
)
def test_a_notebook_with_wrong_marks_is_refused(course, refused, old, new, message):
    add_notebook(course)
    edit(course / "solutions/notebooks/a1/halving.md", old, new)
    build(Course(course))
    refused(f"{message}.* halve_check in solutions/notebooks/a1/halving.md")
