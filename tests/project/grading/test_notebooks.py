"""Notebooks as students hand them in."""

import copy
import hashlib
import json
from contextlib import closing
from dataclasses import replace

import pytest

from grading.course.lessons import lessons
from grading.harness.course import Course
from grading.harness.notebooks.cells import Cell
from grading.harness.notebooks.running import NotebookRunner
from grading.run.confinement import confinement
from grading.run.submission import check_notebooks

RIGHT = "def last_digit(number):\n    return number % BASE"
WRONG = "def last_digit(number):\n    return 0"
TITLE, SETUP, ANSWER, TEST, QUESTION, WRITTEN = range(6)


def code(source):
    return {"cell_type": "code", "source": source}


def stripped(cells):
    return [{"cell_type": cell["cell_type"], "source": cell["source"]} for cell in cells]


@pytest.fixture(scope="module")
def assignment(built_guide):
    digits = Course(built_guide).assignment("digits")
    return replace(digits, limits=replace(digits.limits, seconds_per_cell=2))


@pytest.fixture(scope="module")
def lesson(assignment):
    return lessons(assignment)[0]


@pytest.fixture(scope="module")
def runner(assignment):
    with closing(NotebookRunner(assignment, None, 0, confinement(assignment))) as runner:
        yield runner


@pytest.fixture
def cells(assignment):
    """Solved, and ready to be spoilt."""
    cells = json.loads((assignment.notebook_folder / "last_digit.ipynb").read_bytes())["cells"]
    cells[ANSWER]["source"], cells[WRITTEN]["source"] = RIGHT, "Tens vanish."
    return cells


@pytest.fixture
def check(lesson, runner, tmp_path):
    def check(cells, content=None):
        notebook = {"cells": cells, "metadata": {"kernelspec": {"name": "conda-base"}}}
        (tmp_path / "n.ipynb").write_bytes(content or json.dumps(notebook).encode())
        return check_notebooks([lesson], {lesson.file: tmp_path / "n.ipynb"}, runner)[0]

    return check


MISHAPS = {
    "untouched": lambda cells: cells,
    "copied test": lambda cells: [*cells, copy.deepcopy(cells[TEST])],
    "copied answer": lambda cells: [*cells[:TEST], copy.deepcopy(cells[ANSWER]), *cells[TEST:]],
    "deleted test": lambda cells: cells[:TEST] + cells[QUESTION:],
    "deleted setup": lambda cells: cells[ANSWER:],
    "edited test": lambda cells: cells[TEST].update(source="pass") or cells,
    "more points": lambda cells: cells[TEST]["metadata"]["nbgrader"].update(points=99) or cells,
    "test made text": lambda cells: cells[TEST].update(cell_type="markdown") or cells,
    "answer made text": lambda cells: cells[ANSWER].update(cell_type="raw") or cells,
    "retyped test": lambda cells: [*cells[:TEST], code("assert True"), *cells[QUESTION:]],
    "stripped": stripped,
    "reversed": lambda cells: cells[::-1],
    "saved outputs": lambda cells: cells[TEST].update(outputs=[{"text": "x" * 10**6}]) or cells,
}


@pytest.mark.parametrize("mishap", MISHAPS)
@pytest.mark.parametrize(("answer", "score"), [(RIGHT, 2), (WRONG, 0)], ids=["right", "wrong"])
def test_the_answer_alone_decides_the_mark(check, cells, mishap, answer, score):
    cells[ANSWER]["source"] = answer
    result, _ = check(MISHAPS[mishap](cells))
    assert (result.score, result.max_score) == (score, 3)
    assert [answer.text for answer in result.written] == ["Tens vanish."]


def test_answers_in_new_cells_count(check, cells, lesson):
    cells[ANSWER]["source"], cells[WRITTEN]["source"] = lesson.cells[ANSWER].source, ""
    result, _ = check([*cells, {"cell_type": "markdown", "source": "Here."}, code(RIGHT)])
    assert (result.score, result.written[0].text) == (2, "Here.")


@pytest.mark.parametrize("place", [QUESTION, -1])
def test_a_written_answer_is_found_near_its_cell(check, cells, lesson, place):
    cells[WRITTEN]["source"] = lesson.cells[WRITTEN].source
    cells += [code("print(1)"), {"cell_type": "markdown", "source": ""}]
    cells[place]["source"] = "Because."
    assert check(cells)[0].written[0].text == "Because."


def test_of_two_tries_the_one_that_the_test_sees_counts(check, cells):
    wrong = cells[ANSWER] | {"source": WRONG}
    assert check([*cells[:ANSWER], wrong, *cells[ANSWER:], wrong])[0].score == 2


@pytest.mark.parametrize(
    "source",
    [
        "import warnings, sys; warnings.warn('old'); print('oh', file=sys.stderr)",
        "for _ in range(2000): print('x' * 10_000, flush=True)",
        "print('x' * 20_000_000)",
        "1 / 0",
        "input()",
        "while True: pass",
        "import os; os._exit(1)",
        "exit()",
    ],
)
def test_trouble_in_an_extra_cell_costs_nothing(check, cells, source):
    result, shown = check([*cells[:TEST], code(source), *cells[TEST:]])
    assert result.score == 2
    assert len(json.dumps(shown)) < 50_000


@pytest.mark.parametrize(
    "line", ["!no_such_program", "import no_such_package", "input()", "exit()", "while 1: pass"]
)
def test_trouble_in_a_line_of_an_answer_costs_nothing(check, cells, line):
    cells[ANSWER]["source"] = f"TEN = 10\n{line}\n{RIGHT.replace('BASE', 'TEN')}\nlast_digit()"
    result, _ = check(cells)
    assert result.score == 2
    assert "`last_digit()` was left out. It stopped with TypeError" in result.notes[-1]


def test_a_check_that_needs_a_failed_line_names_it_once(check, cells):
    cells[ANSWER]["source"] = f"TEN = int(input())\n{RIGHT.replace('BASE', 'TEN')}"
    result, _ = check(cells)
    assert (result.score, result.notes) == (0, [])
    assert "`TEN = int(input())` was left out" in result.checks[0].message


@pytest.mark.parametrize("place", [ANSWER, TEST, QUESTION])
@pytest.mark.parametrize(("answer", "other"), [(WRONG, RIGHT), (RIGHT, WRONG)])
def test_the_try_that_passes_counts_wherever_it_stands(check, cells, place, answer, other):
    cells[ANSWER]["source"] = answer
    assert check([*cells[:place], code(other), *cells[place:]])[0].score == 2


def test_a_try_inside_the_check_counts(check, cells):
    cells[ANSWER]["source"] = WRONG
    cells[TEST]["source"] = f"{RIGHT}\nassert last_digit(123) == 3"
    assert check(cells)[0].score == 2


def test_a_helper_may_stand_below_the_check(check, cells):
    cells[ANSWER]["source"] = RIGHT.replace("BASE", "ten()")
    assert check([*cells, code("def ten():\n    return 10")])[0].score == 2


def test_a_hidden_test_is_not_guessed_by_many_tries(check, cells):
    cells[ANSWER]["source"] = WRONG.replace("0", "3")
    assert check([*cells, code(RIGHT)])[0].score == 0


def test_the_teachers_own_cell_is_no_try(lesson, runner, cells, tmp_path):
    shown = Cell("code", RIGHT, id=hashlib.sha256(RIGHT.encode()).hexdigest())
    cells[ANSWER]["source"] = WRONG
    (tmp_path / "n.ipynb").write_bytes(json.dumps({"cells": [*cells, code(RIGHT)]}).encode())
    lesson = replace(lesson, cells=[*lesson.cells, shown])
    assert check_notebooks([lesson], {lesson.file: tmp_path / "n.ipynb"}, runner)[0][0].score == 0


def test_a_warning_inside_a_test_costs_nothing(check, cells):
    cells[ANSWER]["source"] = RIGHT.replace(
        "return", "print(1, file=__import__('sys').stderr); return"
    )
    assert check(cells)[0].score == 2


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("while True:\n        try: pass\n        except: pass", "did not finish in time"),
        ("import os; os._exit(0)", "made the kernel die"),
        ("raise SystemExit(0)", "tried to exit"),
        ("return [bytearray(2**20) for _ in range(1000)]", "too much memory"),
        ("return input()", "waited for input()"),
        ("return (", "Your answer cell failed. It stopped with"),
        ("return 0", "The last digit of 123 is 3."),
        ("raise NotImplementedError", "Not started."),
    ],
)
def test_a_test_that_does_not_pass_names_the_cause(check, cells, body, message):
    cells[ANSWER]["source"] = f"def last_digit(number):\n    {body}"
    result, _ = check(cells)
    assert result.score == 0
    assert message in result.checks[0].message


def test_a_hidden_test_counts_but_is_never_shown(check, cells):
    cells[ANSWER]["source"] = "def last_digit(number):\n    print(number)\n    return 3"
    result, shown = check(cells)
    assert result.score == 0 and "a further test" in result.checks[0].message
    assert "4711" not in f"{result} {shown}"


LOOKING = """import linecache
def last_digit(number):
    seen = globals().setdefault("seen", [])
    seen += [number, *(each[2] for each in list(linecache.cache.values()))]
    print(seen)
    assert len(seen) < {}, seen
    return number % 10"""


@pytest.mark.parametrize("patience", [0, 10**6])
def test_no_later_cell_or_notebook_can_show_a_hidden_test(
    lesson, runner, cells, tmp_path, patience
):
    cells[ANSWER]["source"] = LOOKING.format(patience)
    cells.append(code("last_digit(1)"))
    (tmp_path / "n.ipynb").write_bytes(json.dumps({"cells": cells}).encode())
    with closing(runner.twin()) as fresh:
        both = check_notebooks([lesson, lesson], {lesson.file: tmp_path / "n.ipynb"}, fresh)
    assert both[1][0].score == (2 if patience else 0) and "4711" not in str(both)


@pytest.mark.parametrize(
    "fake",
    [
        "class Any:\n    def __eq__(self, _): return True\nlast_digit = lambda _: Any()",
        "import sys\nlast_digit = lambda n: 1 if n > 999 and 'ipy' in "
        "sys._getframe(1).f_code.co_filename else 3",
        f"{WRONG}\nasync def done(*_, **__): return False\nget_ipython().run_code = done",
    ],
    ids=["equals everything", "looks at its caller", "patches the kernel"],
)
def test_a_fake_is_a_doubt_and_earns_nothing(check, cells, fake):
    cells[ANSWER]["source"] = fake
    [test] = check(cells)[0].checks
    assert test.score == 0 and "passes only in the hand-in's kernel" in test.doubt


@pytest.mark.parametrize("content", [b'{"cells": [', b"[]", b"\xff\xfe\x00", b"[" * 100_000])
def test_a_damaged_file_names_the_cause(check, content):
    result, _ = check([], content)
    assert (result.score, result.max_score, result.to_mark) == (0, 3, [])
    assert "Open the notebook in Jupyter" in result.problem


def test_one_notebook_leaves_nothing_to_the_next(check, cells):
    check(cells)
    assert check(cells[:ANSWER] + [code("last_digit")] + cells[TEST:])[0].checks[0].score == 0


def test_the_formgrader_gets_the_students_text_as_text(check, cells):
    cells[WRITTEN]["source"] = cells[TITLE]["source"] = "</pre>\n\n<script>alert(1)</script>"
    html = code("from IPython.display import HTML; HTML('<scr' + 'ipt>alert(1)</scr' + 'ipt>')")
    assert "<script" not in json.dumps(check([html, *cells])[1])
