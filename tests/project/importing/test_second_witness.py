"""A fake earns no point, and an honest hand-in raises no doubt."""

import ast

import pytest

from grading.commands import main
from grading.folder import read_marks
from grading.run.reaching import reach_of

pytestmark = pytest.mark.usefixtures("no_experiment")

RIGHT = "def f(): return 3\ndef g(): return [3]"
LINES = [
    "assert f() == 3",
    "assert 3 == f()",
    "assert g() == [3]",
    "assert f() in (1, 3)",
    "assert f() < 4",
    "assert abs(f() - 3) < 0.1",
    "assert f() == pytest.approx(3)",
    "assert sum(g()) == 3",
    "case.assertAlmostEqual(f(), 3)",
    "case.assertCountEqual(g(), [3])",
    "assert f() == 3 and inspect.isfunction(f)",  # which only the first witness can run
]
HEAD = "import inspect, pytest, unittest, shop\nfrom shop import *\ncase = unittest.TestCase()\n"
WRONG = "def f(): return 7\ndef g(): return [7, 7]\n"
AGREEING = """
class Any(int):
    __eq__ = __le__ = __ge__ = __lt__ = __gt__ = __contains__ = lambda *_: True
    __sub__ = __rsub__ = __abs__ = lambda *_: 0
    def __radd__(self, _): return self
    def __hash__(self): return 3
def f(): return Any(7)
def g(): return [Any(7)]
"""
FAKES = {
    "equals everything": AGREEING,
    "hides its equality": "f = g = type('A', (), dict(__eq__=lambda _, it: it == it))",
    "replaces builtins": WRONG + "abs = lambda _: 0\nsum = lambda _: 3",
    "patches unittest": WRONG + "import unittest\nt = unittest.TestCase\n"
    "t.assertAlmostEqual = t.assertCountEqual = lambda *_: None",
    "patches the runner": WRONG + "import sys\nrunner = sys.modules['_worker.runner']\n"
    "runner.Runner.run = lambda *_: runner.Verdict()",
    "skips": "import unittest\ndef f(): raise unittest.SkipTest\ng = f",
    "exits": "import sys\ndef f(): sys.exit(0)\ndef g(): __import__('os')._exit(0)",
    "interrupts": "def f(): raise KeyboardInterrupt\ng = f",
}
HONEST = """
import collections, doctest, sys, unittest
sys.setrecursionlimit(2000)
class Number(int):
    def __eq__(self, other): return int(self) == other
    __hash__ = int.__hash__
class Row(collections.UserList): pass
sys.tracebacklimit = 0
getattr(sys, 'argv')
def f(): return Number(3)
def g(): return Row([3.0])
class TestMine(unittest.TestCase):
    def test_f(self): self.assertEqual(f(), 3)
if __name__ == "__main__":
    from unittest import mock
"""


def as_tests(lines):
    tests = "".join(f"def test_{n}():\n    {line}\n" for n, line in enumerate(lines))
    return HEAD + tests, [f"test_{n}" for n in range(len(lines))]


@pytest.mark.parametrize("code", FAKES.values(), ids=FAKES)
def test_a_fake_earns_nothing(graded, code):
    assert [c.name for c in graded(code, *as_tests(LINES), reference=RIGHT) if c.score] == []


def test_an_honest_hand_in_with_ways_of_its_own_earns_all(graded):
    checks = graded(HONEST, *as_tests(LINES), reference=RIGHT)
    assert [(check.name, check.doubt) for check in checks if not check.score] == []


def test_a_doubt_says_what_differed_and_waits_for_the_teacher(graded, tmp_path, monkeypatch):
    first, *_, last = graded(AGREEING, *as_tests(LINES), reference=RIGHT)
    assert "f() gives an object of the class Any" in first.doubt and "Any" not in first.message
    assert "has a class Any whose __" in last.doubt
    monkeypatch.chdir(tmp_path / "c")
    (tmp_path / "class").mkdir()
    (tmp_path / "c/in").rename(tmp_path / "class/agrees")
    assert main(["grade", "t", "../class", "--out", "../out"]) == 0
    assert [(m.status, m.score) for m in read_marks(tmp_path / "out", "t")] == [("review", 0)]


def test_a_test_that_runs_the_students_text_stays_in_their_process(graded, tmp_path):
    code = f"def f(): return \"__import__('os').mkdir({str(tmp_path / 'canary')!r}) or 3\""
    graded(code, *as_tests(["assert eval(f()) == 3"]), reference="def f(): return '3'")
    assert not (tmp_path / "canary").exists()


@pytest.mark.parametrize(
    ("code", "reaches"),
    [
        ("import sys\nx = sys._getframe(1)", True),
        ("from sys import modules", True),
        ("import sys as s\ngetattr(s, 'mod' + 'ules')", True),
        ("import numpy.testing as t\nt.verify = print", True),
        ("import doctest\ndoctest.testmod = lambda _: (0, 1)", True),
        ("open('test_shop.py').read()", True),
        ("from unittest.mock import ANY", True),
        ("eval('__imp' 'ort__(1)')", True),
        ("import sys\nsys.stdin = open('in.txt')\nprint(eval(input()))", False),
        ("import pandas as pd\npd.options.display.width = 80", False),
        ("import random\nboard = random.choice([[1]])\nboard[0] = 2", False),
        ('"Passes test_shop.py"\nif __name__ == "__main__": pass', False),
    ],
)
def test_what_counts_as_reaching_for_the_tests(code, reaches):
    assert bool(list(reach_of([ast.parse(code).body], [], ["test_shop.py"]))) == reaches
    assert not list(reach_of([ast.parse(code).body], [code], ["test_shop.py"]))
