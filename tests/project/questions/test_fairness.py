"""What may be asked, and what may not."""

import random
from contextlib import closing

import pytest

from grading.course.variants import Example
from grading.harness.course import Course
from grading.harness.source.file import read_file
from grading.questions.examples import with_variants
from grading.questions.observer import observe
from grading.questions.runs import Runner
from grading.questions.sheet import sheet_for

LOOP = "def f(n):\n    total = 0\n    for i in range(n):\n        total += {}\n    return total\n"


@pytest.fixture
def sheet(built_guide, tmp_path):
    def make(code, given=(), examples=None):
        (path := tmp_path / "own.py").write_text(code, encoding="utf-8")
        examples = examples or [Example(f"f({n})", expected="0") for n in range(2, 9)]
        with closing(Runner(Course(built_guide).assignment("digits"), [])) as runner:
            file = read_file(path, "own.py", isolates=True)
            return sheet_for(file, set(given), [examples], runner, random.Random(0))

    return make


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("sorted({'b', 'a'})", "['a', 'b']"),
        ("max({1, 2} | {3})", "3"),
        ("{n for n in [10, 9]}", "{9, 10}"),
        ("list({'b', 'a'})", None),
        ("set('ab').pop()", None),
        ("str({1} | {2})", None),
        ("min({'a', 'b'}, key=len)", None),
        ("[*{'a': 1, 'b': 2}.keys() & {'a': 1, 'b': 2}.keys()]", None),
        ("hash('a')", None),
        ("open('data.txt').read()", None),
        ("2 / 3", None),
        ("round(8.5)", None),
        ("round(8.25)", "8"),
        ("chr(ord('y') + 1)", "'z'"),
        ("chr(ord('y') + 2)", None),
    ],
)
def test_only_what_a_pencil_can_know_has_a_value(expression, value):
    code = f"def f():\n    try:\n        return {expression}\n    except:\n        return 0"
    assert observe(code, "f()", [])[2] == value


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("import random\n" + LOOP.format("random.random()"), "f uses random."),
        ("from time import time as now\n" + LOOP.format("now()"), "f uses time."),
        ("from helper import STEP\n" + LOOP.format("STEP"), "f uses helper."),
        (
            "def f(n):\n    raise NotImplementedError",
            "f does nothing that can be followed by hand.",
        ),
        ("def f(n):\n" + "    n += 1\n" * 40, "f is too long for a sheet."),
        ("def g(n):\n    return n", "f is not there."),
        (LOOP.format("(i"), "f has a syntax error."),
    ],
)
def test_the_key_says_why_there_is_no_question(sheet, code, reason):
    made = sheet(code)
    assert (made.questions, made.reasons) == ([], [reason])


def test_given_lines_are_not_the_students(sheet):
    code = LOOP.format("i")
    assert sheet(code, given=map(str.strip, code.splitlines())).questions == []


def test_the_listing_has_all_that_counts_and_no_comment(sheet):
    code = "STEPS = [1]\nSTEPS.append(5)\nOTHER = 2\ndef g():\n    pass\n" + LOOP.format(
        'STEPS[i % 2]  # gives 6\n        """Adds."""'
    )
    lines = sheet(code + "print(f(3))").listing.lines
    assert list(lines) == [1, 2, 6, 7, 8, 9, 11]
    assert lines[9] == "        total += STEPS[i % 2]"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("def g():\n    a = 1\n  return a\n", ""),
        ("def g():\n    return (1\n", ""),
        ("", "    def given():\n        import random  # given\n"),
        ("", "    if __name__ == '__main__':\n        print(f(3))\n"),
        ("", "    raise NotImplementedError\n"),
    ],
)
def test_a_slip_brings_no_comment_and_no_given_code_onto_the_sheet(sheet, before, after):
    made = sheet(before + LOOP.format("i  # gives 6") + after)
    assert list(made.listing.lines.values()) == LOOP.format("i").splitlines()


@pytest.mark.parametrize(
    "code",
    [
        LOOP.format("[4, 5, 6][i + 1]"),
        "def f(n):\n    while True:\n        try:\n            n = n * 2 % 11\n"
        "        except:\n            pass",
    ],
    ids=["crashes", "never ends"],
)
def test_wrong_code_gets_questions_too(sheet, code):
    assert len(sheet(code).questions) == 4


def test_what_the_wording_gives_is_not_asked(sheet):
    examples = [Example(f"f({n})", expected=str(sum(range(n)))) for n in range(2, 9)]
    kinds = {each.kind for each in sheet(LOOP.format("i"), examples=examples).questions}
    assert len(kinds) == 4
    assert "result" not in kinds


def test_a_script_is_asked_about_with_what_is_typed(sheet):
    code = "total = 0\nwhile price := input('Price: '):\n    total += int(price)\nprint(total)"
    made = sheet(code, examples=with_variants([Example("", ("3", "4", "9", ""))]))
    assert list(made.listing.lines) == [1, 2, 3, 4]
    assert len({each.kind for each in made.questions}) == 4


@pytest.mark.parametrize(
    ("calls", "fewest"),
    [
        (["f(2, [[2, 3], [0, 1]])", "f(1, [[1], [0], [2]])"], 30),
        (["f(2, [[0, 1], [2, 3]])", "f(1, [[0], [1], [2]])"], 10),  # sorted rows stay sorted
    ],
)
def test_variants_keep_the_rules_of_the_tests_own_inputs(calls, fewest):
    variants = with_variants(list(map(Example, calls)))
    assert len(variants) > fewest
    for variant in variants:
        number, rows = eval(variant.code[1:])
        assert number > 0
        assert sorted(n for row in rows for n in row) == list(range(len(rows) * len(rows[0])))


def test_what_fills_a_variable_is_shown_and_is_no_part_of_the_call(sheet):
    code = "V = []\ndef fill():\n    for n in (4, 5):\n        V.append(n)\n"
    made = sheet(code + LOOP.format("V[i % 2]") + "fill()\n")
    assert list(made.listing.lines) == list(range(1, 11))
    assert not any(4 in question.lines for question in made.questions if question.kind == "count")
