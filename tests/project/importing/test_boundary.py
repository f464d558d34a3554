"""What crosses between a test that imports the student's file, and that file."""

import re

import pytest

SHOP = """
    import enum, random, sys
    from collections import namedtuple
    from decimal import Decimal

    TAX = 0.2
    Pair = namedtuple("Pair", "a b")

    class Size(enum.Enum):
        SMALL = 1

    class Empty(ValueError):
        pass

    class Cart:
        "Holds prices."
        def __init__(self, *prices): self.prices = list(prices)
        def add(self, price): self.prices.append(price)
        def __iter__(self): yield from self.prices
        def __len__(self): return len(self.prices)
        def __eq__(self, other): return isinstance(other, Cart) and self.prices == other.prices
        def __mul__(self, n): return Cart(*self.prices * n)
        def __enter__(self): return self
        def __exit__(self, *error): self.prices.clear()

    def f(value): return value
    def pair(): return Pair(1, "b")
    def small(): return Size.SMALL
    def fail(): raise Empty("none", 3)
    def apply(function, *arguments): return function(*arguments)
    def sort(items): items.sort()
    def dice(): return [random.random() for _ in range(3)]
    def greet(): print("Hello", input("Name? ")); print("oh", file=sys.stderr)
    def double(source, target):
        with open(source) as one, open(target, "w") as other: other.write(one.read() * 2)
    def test_of_their_own(): assert False
"""
TESTS = """
    import io, random, unittest
    from decimal import Decimal
    from unittest import mock
    import pytest
    import shop
    from shop import *

    def test_plain_values_keep_their_types():
        for value in [(1, [2]), {3}, {(1, 2): b"x"}, 10**5000, Decimal("0.1"), float("inf"), 1j]:
            assert f(value) == value and type(f(value)) is type(value)
        assert TAX * 2 == pytest.approx(0.4)

    def test_objects(cart):
        cart.add(2)
        assert isinstance(cart, Cart) and list(cart) == [1, 2] and len(cart * 2) == 4
        assert cart == Cart(1, 2) and cart != Cart() and f(cart) is cart
        assert Cart.__doc__ == "Holds prices."
        with cart as same:
            same.prices = [7]
        assert not cart

    def test_named_tuples_and_enums():
        assert pair() == (1, "b") and pair().b == "b" and pair() in {(1, "b")}
        assert isinstance(pair(), tuple) and small() is Size.SMALL and list(Size) == [small()]

    class TestErrors(unittest.TestCase):
        def test_errors(self):
            with self.assertRaises(Empty) as caught:
                fail()
            self.assertEqual(caught.exception.args, ("none", 3))
            self.assertRaises(ValueError, fail)
            self.assertRaises(ZeroDivisionError, apply, lambda: 1 / 0)

    def test_calling_back():
        assert apply(lambda cart: len(cart) + f(1), Cart(5)) == 2
        assert apply(str.upper, "a") == "A" and apply(next, iter([4])) == 4

    def test_changes_come_back():
        items = [2, 1]
        sort(items)
        assert items == [1, 2] and f(items) is items

    def test_the_tests_seed_counts():
        random.seed(3)
        first = dice()
        random.seed(3)
        assert dice() == first != dice()

    def test_the_console(monkeypatch, capsys):
        with mock.patch("builtins.input", side_effect=["Bo"]):
            greet()
        assert capsys.readouterr() == ("Hello Bo\\n", "oh\\n")
        monkeypatch.setattr("sys.stdin", io.StringIO("Al\\n"))
        greet()
        assert capsys.readouterr().out == "Name? Hello Al\\n"

    def test_files(tmp_path):
        (tmp_path / "in.txt").write_text("ab")
        double(tmp_path / "in.txt", str(tmp_path / "out.txt"))
        assert (tmp_path / "out.txt").read_text() == "abab"
        with open("here.txt", "w") as file:
            file.write("c")
        double("here.txt", "there.txt")
        assert open("there.txt").read() == "cc"
"""
CONFTEST = "import pytest\nfrom shop import Cart\n@pytest.fixture\ndef cart(): return Cart(1)"


def test_tests_as_everyone_writes_them_pass(graded):
    checks = graded(SHOP, TESTS, re.findall(r"def (test_\w+)", TESTS), conftest=CONFTEST)
    assert {check.name: check.message for check in checks if check.status != "passed"} == {}


def test_an_empty_file_earns_nothing(graded):
    checks = graded("", TESTS, re.findall(r"def (test_\w+)", TESTS), conftest=CONFTEST)
    assert {check.status for check in checks} <= {"failed", "not started"}


def lines_as_tests(lines):
    head = "import pytest, unittest, shop\nfrom shop import *\ncase = unittest.TestCase()\n"
    tests = "".join(f"def test_{n}():\n    {line}\n" for n, line in enumerate(lines))
    return head + tests, [f"test_{n}" for n in range(len(lines))]


def test_an_object_that_agrees_to_everything_earns_nothing(graded):
    code = """
        class Any(int):
            __eq__ = __le__ = __ge__ = __lt__ = __gt__ = __contains__ = lambda *_: True
            __ne__ = lambda *_: False
            __sub__ = __rsub__ = __abs__ = lambda *_: 0
            __hash__ = int.__hash__
        def f(): return Any(7)
        def g(): return [Any(7)]
        sorted = len = lambda _: 3
    """
    lines = [
        "assert f() == 3",
        "assert 3 == f()",
        "assert g() == [3]",
        "assert f() in (1, 2)",
        "assert 3 in f()",
        "assert f() == f()",
        "assert f() < 3",
        "assert abs(f() - 3) < 0.1",
        "assert f() == pytest.approx(3)",
        "assert len(g()) == 3",
        "case.assertAlmostEqual(f(), 3)",
        "case.assertCountEqual(g(), [3])",
    ]
    assert {check.status for check in graded(code, *lines_as_tests(lines))} == {"failed"}


def test_a_test_that_catches_everything_does_not_pass_on_a_hang_or_a_stub(graded):
    code = """
        import unittest
        def f():
            while True: pass
        def stub(): raise NotImplementedError
        def skips(): raise unittest.SkipTest
        def interrupts(): raise KeyboardInterrupt
    """
    lines = [
        f"case.assertRaises(BaseException, lambda: {name}())"
        for name in ("f", "stub", "shop.gone", "interrupts")
    ]
    checks = graded(code, *lines_as_tests([*lines, "skips()"]))
    assert [check.status for check in checks] == ["failed", "not started", *["failed"] * 3]


def test_nothing_else_of_a_lent_function_can_be_reached(graded):
    code = "def f(function):\n    return function.__globals__"
    [check] = graded(code, *lines_as_tests(["assert f(lambda: 1)"]))
    assert "AttributeError" in check.message


def test_an_endless_generator_is_stopped(graded):
    code = "def f():\n    while True: yield 1"
    [check] = graded(code, *lines_as_tests(["assert list(f())"]))
    assert "did not finish in time" in check.message


def test_a_mock_is_the_tests_fault_even_if_it_is_caught(graded):
    line = "from unittest.mock import Mock; case.assertRaises(Exception, f, Mock())"
    [check] = graded("def f(x): return x", *lines_as_tests([line]))
    assert check.status == "grader fault"
    assert "needs a mock" in check.message


def test_a_missing_name_costs_only_its_tests(graded):
    tests = "from shop import f, g\ndef test_f(): assert f()\ndef test_g(): assert g is not None"
    kept, lost = graded("def f(): return 1", tests, ["test_f", "test_g"])
    assert kept.status == "passed"
    assert lost.message.startswith("The tests need g, which is missing from shop.py.")


def test_a_crash_while_the_tests_load_is_the_students(graded):
    [check] = graded("def f(): 1 / 0", "from shop import f\nX = f()\ndef test_it(): assert X")
    assert check.status == "failed"
    assert "ZeroDivisionError" in check.message


def test_an_error_of_the_test_on_a_wrong_value_is_the_students(graded):
    [check] = graded("def f(): print(1)", *lines_as_tests(["assert len(f()) == 1"]))
    assert check.status == "failed"
    assert "has no len()" in check.message


@pytest.mark.parametrize(("code", "status"), [("int(input()) * 2", "passed"), ("5", "failed")])
def test_a_script_is_started_behind_the_boundary(graded, code, status):
    tests = """
        import io, runpy, subprocess, sys
        def test_subprocess():
            command = [sys.executable, "shop.py"]
            done = subprocess.run(command, input="2", capture_output=True, text=True)
            assert (done.stdout, done.returncode) == ("4\\n", 0)
        def test_runpy(monkeypatch, capsys):
            monkeypatch.setattr("builtins.input", lambda _="": "3")
            runpy.run_path("shop.py", run_name="__main__")
            assert capsys.readouterr().out == "6\\n"
        def test_import(monkeypatch, capsys):
            monkeypatch.setattr("sys.stdin", io.StringIO("4"))
            import shop
            assert capsys.readouterr().out == "8\\n"
    """
    checks = graded(f"print({code})", tests, re.findall(r"def (test_\w+)", tests), function="")
    assert [check.status for check in checks] == [status] * 3
