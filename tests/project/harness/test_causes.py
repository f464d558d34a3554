"""A beginner's slip is named, and correct code hears nothing."""

import textwrap

import pytest

from grading.harness import Mistake
from grading.harness.causes.findings import findings
from grading.harness.code.source import Source
from grading.harness.code.student import Student
from grading.harness.course import Course
from grading.harness.limits.watched import Surroundings
from grading.harness.report.table import report
from grading.run.code import check_code
from solutions.samples import samples

from .test_pytest_at_home import ROOT

RIGHT = "return sum(map(int, str(n)))"


def function(body, before=""):
    return f"import random\n{before}\ndef digit_sum(n):\n{textwrap.indent(body, '    ')}\n"


@pytest.fixture
def told(built_guide, tmp_path):
    def told(code, call="digit_sum(3)", surroundings=None):
        (tmp_path / "digits.py").write_text(code, encoding="utf-8")
        student = Student(
            Course(built_guide).assignment("digits"), tmp_path / "digits.py", 0, surroundings
        )
        with pytest.raises(Mistake) as caught:
            student.run(call)
        student.close()
        return " ".join(str(caught.value).split())

    return told


CRASHES = {
    "list = []\nlist(range(n))": "Your variable `list` (digits.py, line 4) hides",
    "random = random.random()": "Your variable `random`",
    "digit_sum = 0\ndigit_sum(n)": "Your variable `digit_sum`",
    "shuffle([])": "Write `random.shuffle`",
    "math.floor(n)": "Write `import math`",
    "return true": "written `True`",
    "total = 0\nreturn totl": "there is `total`",
    "total += n": "before it has a value",
    "if n > 5:\n    big = 1\nreturn big": "this time that line did not run",
    "[].add(n)": "called `append`",
    "items = {}\nitems.append(n)": "is a dictionary",
    "items = [n]\nitems.length": "`len(items)`",
    "random.shufle([])": "there is `shuffle`",
    "items = [n]\nitems = random.shuffle(items)\nitems[0]": "`shuffle` changes the list itself",
    "half = n / 3\n[1, 2][half]": "half = 1.0 `/` always gives a float",
    "range(n / 2)": "Divide with `//`",
    "items = []\nitems.append[n]": "round brackets: `items.append(...)`",
    "items = [1]\nitems(0)": "square brackets: `items[...]`",
    "n(2)": "Is a `*` missing",
    "len(digit_sum)": "call it: `digit_sum(...)`",
    "[].append(n, n + 1)": "`[].append((n, n + 1))`",
    "digit_sum()": "asks for `digit_sum(n)`",
    "grid = [[1]]\ngrid[0, 0]": "`grid[0][0]`",
    "pairs = [(0, 1)]\nfor i in pairs:\n    pairs[i]": "`i` is (0, 1)",
    "items = [1]\nrange(items)": "`range(len(items))`",
    "for digit in n:\n    pass": "Write `range(n)`",
    "items = []\nitems += n": "`items.append(n)`",
    "items = [1]\nitems > n": "its `len(...)`",
    "{[n]}": "Use a tuple",
    "items = []\nitems[0] = n": "is still empty",
    "items = [1, 2, 3]\nitems[n]": "has the positions 0 to 2, but `n` is 3",
    "items = [(0, 1)]\nitems.remove((1, 0))": "has (0, 1), but not (1, 0)",
    "counts = {}\ncounts[n] += 1": "has no key 3 yet",
    "random.choice([])": "nothing left to pick",
    "items = [0]\ntop = items.pop\nitems[top]": "not called in digits.py, line 5",
    "items = [n]\nitems.pop(n)": "write `items.remove(n)`",
    "items = [1]\nitems.pop(n)": "has no position `n`",
    "return digit_sum(n)": "passes on the same values",
    "return digit_sum(n - 1)": "has no `if`",
}


@pytest.mark.parametrize("body", CRASHES)
def test_a_crash_is_explained_from_what_was_there(told, body):
    assert CRASHES[body] in told(function(body))


CLASS = "class Box:\n    def __init__(self):\n        self.size = 1\n"
WALK = "def walk(node, previous=None):\n    if 1 - node != previous:\n        walk(1 - node{})"


@pytest.mark.parametrize(
    ("code", "call", "advice"),
    [
        (CLASS + "    def grow(self):\n        return size", "Box().grow()", "`self.size`"),
        (CLASS + "def grow(self):\n    pass", "Box().grow()", "stands outside the class"),
        (
            CLASS + "        def grow(self):\n            pass",
            "Box().grow()",
            "inside the function",
        ),
        (
            CLASS + "    def grow():\n        pass\ndef f():\n    Box().grow()",
            "f()",
            "needs `self`",
        ),
        (
            CLASS + "    def f(self):\n        self.g()\ndef g():\n    pass",
            "Box().f()",
            "without `self.`",
        ),
        ("def digitsum(n):\n    pass", "digit_sum(1)", "there is `digitsum`"),
        ("from random import *\ndef f():\n    random.choice([1])", "f()", "by `import random`"),
        ("def g():\n    print(1)\ndef f():\n    return len(g())", "f()", "without a `return`"),
        ("count = 0\ndef f():\n    count += 1", "f()", "a variable of its own"),
        ("def f():\n    return 1\ndef f():\n    raise NotImplementedError", "f()", "defined twice"),
        (WALK.format(""), "walk(0)", "leaves out `previous`"),
        (WALK.format(", previous"), "walk(0)", "passes on `previous` unchanged"),
        ("def f(items, i=0):\n    return f(items[i])", "f([1])", "passes `items[i]` as `items`"),
        ("def g(n: int, m):\n    range(n)\ndef f():\n    g([], 1)", "f()", "passes `[]` as `n`"),
        ("!pip install networkx", "f()", "Delete this line"),
        ("if n = 1:\n    pass", "f()", "written `==`"),
        ("if 1:\n    pass\nelse if 2:\n    pass", "f()", "`elif`"),
        ("def f():\n    pass\nreturn 1", "f()", "not inside the function"),
    ],
)
def test_a_slip_in_the_shape_of_the_file(told, code, call, advice):
    assert advice in told(code, call)


@pytest.mark.parametrize("body", ["pass", "items.append([])"], ids=["time", "memory"])
def test_an_endless_loop_is_shown_and_explained(told, body):
    code = function(f"i, items = 0, []\nwhile i < n:\n    {body}")
    assert "while i < n: Nothing inside this loop changes" in told(
        code, surroundings=Surroundings()
    )


@pytest.mark.parametrize(
    ("loop", "advice"),
    [
        ("while i < len(todo):\n    if todo[i]:\n        todo.append(0)", "Is `i += 1` missing"),
        ("while i < len(todo):\n    if todo[i]:\n        i += 1", "not run in every round"),
        ("while todo:\n    if todo[i]:\n        todo.append(0)", "never takes anything out"),
    ],
)
def test_a_loop_that_never_gets_through_its_list(told, loop, advice):
    assert advice in told(function(f"i, todo = 0, [0]\n{loop}"), surroundings=Surroundings())


# What the finding says, and code with a blank, which is filled in wrongly and then rightly.
READINGS = [
    ("overwrites `n[0]`", "for i in n:\n    if n[i] == {}:\n        n[i] = 1", "n[0]", "old"),
    ("only the last `i`", "for i in n:\n    print(i)\n{}out.append(i)", "", "    "),
    ("left over", "for i in n:\n    print(i)\nfor k in n:\n    print({})", "i", "k"),
    ("replaces `s`", "s = 1\nfor i in n:\n    s {} digit_sum(i)\nreturn s", "=", "+="),
    ("very same list", "row = []\nfor i in n:\n    out.append({})", "row", "row[:]"),
    (
        "and its `else`",
        "for i in n:\n    if i:\n        break\n    else:\n        {}",
        "return",
        "i()",
    ),
    ("two names for one list", "a = b = {}\nreturn a, b", "[]", "0"),
    ("shuffles a copy", "random.shuffle({})", "list(n)", "n"),
    ("takes `low` before `high`", "return span({})", "high, low", "low, high"),
    ("on both sides", "return n[0] != n[{}]", "0", "1"),
    ("always equal", "a = n[0]\nb = n[{}]\nif a != b:\n    return a", "0", "1"),
    ("`break` missing", "for i in n:\n    if i:\n        ok = True{}\nreturn ok, i", "", "; break"),
    ("just the same", "out.append(a)\nout.append({})", "a", "b"),
    ("`n.pop()`", "top = n.pop{}\nreturn top", "", "()"),
    ("`n.remove(i)`", "for i in n:\n    if i:\n        n.{}(i)\n        break", "pop", "remove"),
]


@pytest.mark.parametrize(("advice", "body", "wrong", "right"), READINGS)
def test_reading_tells_a_slip_from_its_correction(tmp_path, advice, body, wrong, right):
    def found(filling):
        code = function(body.format(filling), "def span(low, high):\n    return high - low")
        (tmp_path / "digits.py").write_text(code.replace("(n):", "(n: list):"), encoding="utf-8")
        return " ".join(f.advice for f in findings(Source(tmp_path / "digits.py", "digits.py")))

    assert advice in found(wrong)
    assert not found(right)


@pytest.fixture
def graded(digits):
    def graded(code):
        (digits.root / digits.file).write_text(code, encoding="utf-8")
        result = check_code(digits, digits.root / digits.file)
        return result.score, " ".join(report(result).split())

    return graded


COLLECTS = "seen += str(n)\nreturn sum(map(int, seen))"


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        (
            function("global seen\n" + COLLECTS, "other = []\nseen = []"),
            "line 3 seen = [] `seen` is made only once",
        ),
        (function(COLLECTS).replace("(n):", "(n, seen=[]):"), "The default value of `seen`"),
    ],
)
def test_a_counterexample_that_needs_earlier_calls_says_so(graded, code, advice):
    score, text = graded(code)
    assert score == 1 and advice in text
    assert "digit_sum(12) is right the first time, but wrong after earlier calls." in text


def test_a_call_that_is_wrong_alone_too_is_not_called_right(graded):
    assert (
        "right the first time"
        not in graded(function("seen.append(n)\nreturn 7 * len(seen)", "seen = []"))[1]
    )


@pytest.mark.parametrize(
    ("body", "advice"),
    [
        ("total = 0\nfor d in str(n):\n    total + int(d)\nreturn total", "throws it away"),
        ("total = 0\nfor d in str(n):\n    total =+ int(d)\nreturn total", "write `+=`"),
        (
            "total = 0\nfor d in str(n):\n    total += int(d)\n    return total",
            "ends in its first round",
        ),
        (
            "for d in str(n):\n    total = 0\n    total += int(d)\nreturn total",
            "each round forgets",
        ),
        (
            "total = 0\nfor d in str(n):\n    totl = total + int(d)\nreturn total",
            "Did you mean `total`",
        ),
        (
            "if n > 9:\n    digit_sum(n // 10)\nreturn n % 10",
            "result of `digit_sum` is thrown away",
        ),
        ("rows = [[]] * 2\nreturn 0", "the very same inner list"),
        ("return 7 if n == 7 or 8 else 3", "always true"),
    ],
)
def test_a_wrong_answer_points_at_the_line_that_cannot_work(graded, body, advice):
    assert advice in graded(function(body))[1]


def test_a_surprise_is_noted_and_costs_nothing(graded):
    score, text = graded(function(f"n == 1\n{RIGHT}", "random.seed(1)"))
    assert score == 4 and "only compares" in text and "same choices each time" in text


@pytest.mark.parametrize("assignment", Course(ROOT).assignments(), ids=lambda each: each.name)
def test_correct_code_gets_no_nagging(assignment, tmp_path):
    correct = [each for each in samples(assignment) if not each.loses and "demo" not in each.name]
    for sample in correct:
        found = findings(Source(sample.write(tmp_path), assignment.file))
        assert [each for each in found if "twice" not in each.advice] == [], sample.name
    assert correct and findings(Source(assignment.reference, assignment.file)) == []
