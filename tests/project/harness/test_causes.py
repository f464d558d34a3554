"""A beginner's slip is named, and correct code hears nothing."""

import textwrap
import time
from contextlib import suppress
from threading import Event, Thread

import psutil
import pytest

from grading.harness import Mistake
from grading.harness.course import Course
from grading.harness.diagnosis.findings import findings
from grading.harness.execution.student import Student
from grading.harness.execution.watched import Surroundings
from grading.harness.report import report
from grading.harness.source.source import Source
from grading.run.code import check_code
from grading.sandbox.choice import using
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
    "digits = [n]\nfor digitz in digitzs:\n    pass": "there is `digits`",
    "total += n": "before it has a value",
    "if n > 5:\n    big = 1\nreturn big": "this time that line did not run",
    "[].add(n)": "called `append`",
    "items = {}\nitems.append(n)": "is a dictionary",
    "items = [n]\nitems.length": "`len(items)`",
    "random.shufle([])": "there is `shuffle`",
    "items = [n]\nitems = random.shuffle(items)\nitems[0]": "`shuffle` changes the list itself",
    "a = [n]\na = a.reverse()\na = a.remove(n)": "`reverse` changes the list itself",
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
    "items = [1]\nitems > n": "its `len(...)`",
    "{[n]}": "Use a tuple",
    "items = []\nitems[0] = n": "is still empty",
    "items = [1, 2, 3]\nitems[n]": "has the positions 0 to 2, but `n` is 3",
    "items = [(0, 1)]\nitems.remove((1, 0))": "has (0, 1), but not (1, 0)",
    "counts = {}\ncounts[n] += 1": "has no key 3 yet",
    "random.choice([])": "nothing left to pick",
    "items = [0]\ntop = items.pop\nitems[top]": "not called in digits.py, line 5",
}


@pytest.mark.parametrize("body", CRASHES)
def test_a_crash_is_explained_from_what_was_there(told, body):
    assert CRASHES[body] in told(function(body))


CLASS = "class Box:\n    def __init__(self):\n        self.size = 1\n"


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
        ("total = 0\nfor d in str(n):\n    total + int(d)\nreturn total", "result of line 6"),
        ("total = 0\nfor d in str(n):\n    int(d)\nreturn total", "result of line 6"),
        (
            "f = lambda a, b: a + int(b)\ns = 0\nfor d in str(n):\n    s = f(b=s, a=d)\nreturn s",
            "line 7",
        ),
        ("total = 0\nfor d in str(n):\n    total =+ int(d)\nreturn total", "line 6"),
        ("total = 0\nfor d in str(n):\n    total += int(d)\n    return total", "line 7 stands"),
        ("for d in str(n):\n    total = 0\n    total += int(d)\nreturn total", "line 5 stands"),
        ("total = 0\nfor d in str(n):\n    totl = total + int(d)\nreturn total", "names in line 6"),
        ("s = 0\nwhile n > 1:\n    s += n % 10\n    n //= 10\nreturn s + n * 0", "in line"),
        ("s = 0\nwhile n >= 0:\n    s += n % 10\n    n //= 10\nreturn s", "comparison in line 5"),
        (
            "s = []\nwhile n:\n    s.append(n % 10)\n    n *= 10\nreturn sum(s)",
            "operator in line 7",
        ),
    ],
)
def test_an_experiment_finds_the_line_and_keeps_the_repair_to_itself(graded, body, advice):
    score, text = graded(function(body))
    assert advice in text and "One small change" in text and score < 4
    assert "n > 0" not in text and text.count("One small change") == 1


def test_a_cause_beats_an_edit_that_only_avoids_the_crash(graded):
    body = "s = sum(map(int, str(n)))\nlen = n - 1\nif len(str(n)):\n    pass\nreturn s"
    text = graded(function(body))[1]
    assert "Your variable `len`" in text and "Look at" not in text


@pytest.mark.exhaustive
def test_feedback_is_the_same_on_a_slow_machine_and_in_either_sandbox(graded, pyodide):
    code = function("s = 0\nfor d in str(n):\n    s = int(d)\nreturn s")
    idle, is_done = graded(code), Event()

    def hold_up():
        """The student's processes run for a fortieth of the time."""
        while not is_done.wait(0.005):
            family = psutil.Process().children(recursive=True)
            for signal in (psutil.Process.suspend, psutil.Process.resume):
                for process in family:
                    with suppress(psutil.Error):
                        signal(process)
                time.sleep(0.2 * (signal is psutil.Process.suspend))

    (thread := Thread(target=hold_up)).start()
    try:
        assert graded(code) == idle and "line 6" in idle[1]
    finally:
        is_done.set()
        thread.join()
    with using("portable"):
        assert graded(code) == idle


def test_code_that_is_far_off_gets_facts_and_no_guess(graded):
    text = graded(function("if n < 0:\n    n = 1\nrest = 'x' * 3\nreturn rest"))[1]
    assert "The last line to work on `rest` was digits.py, line 6" in text
    assert "never ran: 5." in text and "Look at" not in text and "random.seed" not in text


def test_a_function_that_is_defined_twice_is_not_blamed_for_its_first_version(graded):
    assert "Look at" not in graded(function(RIGHT) + "digit_sum = lambda n: 'none'\n")[1]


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
