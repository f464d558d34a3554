"""When a plain test earns its points, and what the student reads if it does not."""

import re

import pytest

ENDINGS = """
    import unittest, pytest
    from shop import f

    class TestPlain(unittest.TestCase):
        def test_fails(self): self.assertEqual(f(), 2)
        def test_a_subtest_fails(self):
            for n in (1, 2, 1):
                with self.subTest(n=n): self.assertEqual(f(), n)
        def test_skips(self): self.skipTest("no")
        @unittest.skip("no")
        def test_is_skipped(self): pass
        @unittest.expectedFailure
        def test_is_expected_to_fail(self): self.assertEqual(f(), 2)
        def test_generates(self): yield
        async def test_is_not_awaited(self): pass
        def test_cleans_up_badly(self): self.addCleanup(lambda: self.assertEqual(f(), 2))

    class TestBefore(unittest.TestCase):
        def setUp(self): self.assertEqual(f(), 2)
        def test_set_up_fails(self): pass

    class TestAfter(unittest.TestCase):
        def tearDown(self): self.assertEqual(f(), 2)
        def test_tear_down_fails(self): pass

    class NotCollected:
        def test_is_not_collected(self): pass

    @pytest.fixture
    def late():
        yield
        assert f() == 2

    def test_its_fixture_fails_late(late): pass
    @pytest.mark.xfail
    def test_xfails(): assert f() == 2
    def test_calls_xfail(): pytest.xfail("no")
    @pytest.mark.parametrize("n", [1, 2, 1])
    def test_a_parameter_fails(n): assert f() == n
    @pytest.mark.parametrize("n", [])
    def test_has_no_parameters(n): pass
    async def test_is_a_coroutine(): assert f() == 2
    def test_passes(): assert f() == 1
"""


def test_only_a_test_that_is_known_to_have_passed_earns_points(graded):
    checks = graded("def f(): return 1", ENDINGS, re.findall(r"def (test_\w+)", ENDINGS))
    assert [check.name for check in checks if check.score] == ["test_passes"]


def test_tests_of_one_name_are_told_apart_by_their_class(graded):
    tests = """
        from shop import f
        class TestOne:
            def test_it(self): assert f() == 1
        class TestTwo:
            def test_it(self): assert f() == 2
    """
    checks = graded("def f(): return 1", tests, ["TestOne::test_it", "TestTwo::test_it"])
    assert [check.score for check in checks] == [1, 0]


def test_pass_is_not_a_solution_that_returns_none(graded):
    [check] = graded("def f():\n    pass", "from shop import f\ndef test_it(): assert not f()")
    assert check.status == "not started"


def test_a_failed_assert_names_the_call_and_both_values(graded):
    code = """
        class Cart:
            def __init__(self): self.count = 0
            def add(self, n): self.count = 7
            def share(self, n): return 1 / n
        def f(value): return value
    """
    tests = """
        import unittest, pytest
        from shop import f, Cart
        def test_pytest(): assert f("a") == "b", "Think of b."
        def test_long(): assert f(list(range(40))) == [*range(30), 0, *range(31, 40)]
        def test_types(): assert f([1]) == (1,)
        def test_derived(): assert sorted(f([2, 1])) == [1, 3]
        @pytest.mark.parametrize("items", [[2, 1]])
        def test_named(items):
            result = f(items)
            assert result == 3
        def test_true(): assert f(0)
        def test_crash():
            for n in (1, 0): assert 1 == Cart().share(n)
        def test_raising():
            with pytest.raises(KeyError): f(1)
        class TestIt(unittest.TestCase):
            def test_unittest(self): self.assertEqual("b", f("a"), "Think of b.")
            def test_object(self):
                cart = Cart()
                cart.add(2)
                self.assertEqual(cart.count, 2)
    """
    said = {c.name: c.message for c in graded(code, tests, re.findall(r"def (test_\w+)", tests))}
    for name in ("test_pytest", "test_unittest"):
        assert said[name].startswith("f('a') returned 'a'\n\nThe test expects 'b'\nThink of b.")
    assert "They first differ at [30]:\n    30\n    0" in said["test_long"]
    assert said["test_named"].startswith("f([2, 1]) returned [2, 1]\n\nThe test expects 3")
    assert said["test_true"].startswith("f(0) returned 0\n\nThe test expects True")
    assert said["test_crash"].startswith("Cart().share(0) stopped with ZeroDivisionError")
    assert "list is not tuple" in said["test_types"]
    assert "sorted(f([2, 1])) is [1, 2]\n\nThe test expects [1, 3]" in said["test_derived"]
    assert "f(1) raised no error.\n\nIt must raise KeyError." in said["test_raising"]
    assert said["test_object"].startswith("cart.count is 7\n\nThe test expects 2")
    assert said["test_object"].endswith("the test ran:\n    cart = Cart()\n    cart.add(2)")


def test_the_faulty_line_is_found_also_in_a_method(graded):
    code = """
        class Cart:
            def __init__(self):
                self.count = 0
            def add(self, n):
                self.count -= n
    """
    tests = """
        import unittest
        from shop import Cart
        class TestIt(unittest.TestCase):
            def setUp(self): self.cart = Cart()
            def test_it(self):
                self.cart.add(2)
                self.assertEqual(self.cart.count, 2)
    """
    [check] = graded(code, tests, function="add")
    assert "+= n" in check.repair
    assert check.can_replay


def test_a_test_that_catches_everything_does_not_pass_on_a_hang_or_a_stub(graded):
    code = """
        def f():
            while True: pass
        def stub(): raise NotImplementedError
    """
    tests = """
        import pytest
        from shop import f, gone, stub
        def test_f(): pytest.raises(BaseException, f)
        def test_stub(): pytest.raises(Exception, stub)
        def test_gone(): pytest.raises(TypeError, gone)
    """
    hang, stub, gone = graded(code, tests, ["test_f", "test_stub", "test_gone"])
    assert hang.message.startswith("f() did not finish in time") and "while True" in hang.message
    assert stub.status == "not started"
    assert gone.message.startswith("The tests need gone, which is missing from shop.py.")


@pytest.mark.parametrize(
    ("code", "tests", "said"),
    [
        ("def f(): return 1\ninput()", "def test_it(): assert f()", ""),
        ("def f(): return 1", "from shop import g\ndef test_it(): assert f()", ""),
        ("def f(): 1 / 0", "X = f()\ndef test_it(): assert X", "ZeroDivisionError"),
        ("def f(): print(1)", "def test_it(): assert len(f()) == 1", "has no len()"),
        ("def f(): return 1", "def test_it(): assert f(2)", "f(2) cannot be called like this"),
        ("def f(): import pytest", "def test_it(): f()", "pytest, which is not allowed"),
        ("def f(): return x", "def test_it(request): request.addfinalizer(f)", "NameError"),
        ("def f(): return 1\ndef G(): 1", "from shop import *\ndef test_it(): g()", "there is `G`"),
        ("def f(): return input()", "def test_it(): f()", "f() waited for input()"),
        ("def f():\n while 1: yield", "def test_it(): any(f())", "did not finish in time"),
        ("def f(n=[]): n += [1]; return n", "def test_it(): f(); assert f() == [1]", "only once"),
    ],
)
def test_what_goes_wrong_is_the_students(graded, no_experiment, code, tests, said):
    [check] = graded(code, f"from shop import f\n{tests}")
    assert said in check.message and check.status == ("failed" if said else "passed")


def test_a_file_may_have_tests_of_both_kinds(graded):
    tests = """
        from unittest.mock import Mock
        from grading.harness import Mistake
        from shop import f
        def test_plain(): assert f(mock := Mock()) is mock
        def test_ours(student): assert student.call("f", 1).value == f(1) == 1
    """
    names = ["test_plain", "test_ours"]
    assert [check.score for check in graded("def f(x): return x", tests, names)] == [1, 1]
    assert [check.status for check in graded("def f(x): return 2", tests, names)] == ["failed"] * 2


@pytest.mark.parametrize(("code", "status"), [("int(input()) * 2", "passed"), ("x", "failed")])
def test_a_script_is_started_as_the_test_says(graded, code, status):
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
    assert all("NameError" in check.message for check in checks if status == "failed")


HIDDEN = """
    from shop import f
    ### BEGIN HIDDEN TESTS
    def test_secret():
        "Takes 4711."
        assert f(4711) == 4711
    ### END HIDDEN TESTS
    def test_partly():
        assert f(1) == 1
        ### BEGIN HIDDEN TESTS
        assert f(815) == 815
        ### END HIDDEN TESTS
    def test_open():
        assert f(2) == 2
"""


def test_code_that_collects_hidden_cases_cannot_show_them(graded):
    code = "seen = []\ndef f(n):\n    seen.append(n)\n    return 1 if n == 1 else str(seen)"
    checks = graded(code, HIDDEN, ["test_secret", "test_partly", "test_open"])
    assert [check.status for check in checks] == ["failed"] * 3
    assert not re.search("4711|815", str([(c.title, c.message, c.cause) for c in checks]))
    assert "f(4711)" in checks[0].secret
    assert "f(2) returned" in checks[2].message
