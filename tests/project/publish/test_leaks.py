"""A whole solution is found however short it is, and whatever its names are."""

from textwrap import indent

import nbformat
import pytest

from grading.harness.course import Course
from grading.harness.errors import UserError
from grading.publish.leaks import refuse_leaks

from .helpers import MANIFEST, write

EVEN = "return number % 2 == 0"
HEADING = 'def answer(number):\n    """Work it out."""\n'
LOOP = "total = 0\nfor digit in str(number):\n    total += int(digit) ** 2\nreturn total"
RENAMED = "s = 0\nfor d in str(n):\n    # Square it.\n    s += int(d)**2\nreturn s"


@pytest.fixture(params=["marked", "own stub", "notebook", "whole cell"])
def is_refused(request, tmp_path):
    def search(body, text, path="tests/a1/test_answer.py"):
        plain = HEADING + indent(body, "    ") + "\n"
        marked = HEADING + indent(f"### BEGIN SOLUTION\n{body}\n### END SOLUTION\n", "    ")
        manifest = MANIFEST.format(file="task.py")
        if request.param == "marked":
            write(tmp_path / "solutions/task.py", marked)
        elif request.param == "own stub":
            write(tmp_path / "solutions/task.py", plain)
            write(tmp_path / "solutions/stubs/task.py", HEADING + "    pass\n")
        else:
            manifest = 'title = "T"'
            cell = nbformat.v4.new_code_cell(marked if request.param == "notebook" else plain)
            cell.metadata.nbgrader = {"solution": True, "grade_id": "answer"}
            notebook = nbformat.writes(nbformat.v4.new_notebook(cells=[cell]))
            write(tmp_path / "solutions/notebooks/a1/task.ipynb", notebook)
        write(tmp_path / "assignments/a1/assignment.toml", manifest)
        return finds(tmp_path, path, text)

    return search


def finds(root, path, text):
    try:
        refuse_leaks({path: text.encode()}, Course(root).assignments())
    except UserError as error:
        assert f"{path} holds secret text from solutions/" in str(error)
        return True
    return False


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (EVEN, f"def expected(number):\n    {EVEN}\n"),
        (EVEN, "def expected(n): return n%2==0  # as it should be"),
        (EVEN, "# return (n % 2 == 0)"),
        (EVEN, "Write `return größe % 2 == 0` there."),
        (EVEN, r"exec('def f(n):\n\treturn n % 2 == 0\n')"),
        ("# A remark.\nreturn (-number)", "return -x"),
        ("return f'number {number}'", 'return f"number {n}"'),
        ("return number.number + 1", "return n.number + 1"),
        ("print(number[::-1])", "def show(text):\n    print(text[::-1])"),
        (LOOP, RENAMED),
    ],
)
def test_a_whole_solution_is_refused(is_refused, body, text):
    assert is_refused(body, text)


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (EVEN, "return n % 2 == 0 and n > 2"),
        (EVEN, "return n % 2 == 01"),
        (EVEN, "return n % 3 == 0"),
        ("return number", "return result"),
        ("return -1", "return -1"),
        ("result = number * 7\nreturn result", "return result"),
        ("return number * number", "return width * height"),
        ("return len(number)", "return sum(n)"),
        ("return answer(number)", "return run(case)"),
        ("other = 1\nreturn number + other", "a = 1\nreturn a + a"),
    ],
)
def test_other_code_is_not(is_refused, body, text):
    assert not is_refused(body, text)


def test_only_a_longer_solution_is_sought_in_shared_files(is_refused):
    assert not is_refused(EVEN, EVEN, "assignments/toolkit/numbers.py")
    assert is_refused(LOOP, RENAMED, "assignments/toolkit/numbers.py")


@pytest.mark.parametrize("hint", [f"# {EVEN}", f'"""Try:\n    {EVEN}\n    """'])
def test_a_stub_may_give_code_but_not_the_solution(tmp_path, hint):
    given = "def double(n):\n    return 2 * n\n"
    write(tmp_path / "assignments/a1/assignment.toml", MANIFEST.format(file="task.py"))
    write(tmp_path / "solutions/task.py", f"{given}{HEADING}    {EVEN}\n")
    for body, is_leak in (("pass", False), (f"{hint}\n    pass", True)):
        write(tmp_path / "solutions/stubs/task.py", stub := f"{given}{HEADING}    {body}\n")
        assert finds(tmp_path, "task.py", stub) == is_leak


def test_a_cell_without_a_function_is_a_solution_too(tmp_path):
    cell = "### BEGIN SOLUTION\ntotal = sum(prices)\n### END SOLUTION"
    write(tmp_path / "assignments/a1/assignment.toml", 'title = "T"')
    write(tmp_path / "solutions/notebooks/a1/sum.md", f'```python answer="total"\n{cell}\n```\n')
    assert finds(tmp_path, "assignments/a1/hints.md", "expected = sum(prices)")
    assert not finds(tmp_path, "assignments/a1/hints.md", "weight = sum(weights)")
