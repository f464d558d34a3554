"""When a plain test earns its points, and what the student reads if it does not."""

import re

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
    async def test_is_a_coroutine(): pass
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
        def f(value): return value
    """
    tests = """
        import unittest, pytest
        from shop import f, Cart
        def test_pytest(): assert f("a") == "b", "Think of b."
        def test_long(): assert f(list(range(40))) == [*range(30), 0, *range(31, 40)]
        def test_types(): assert f([1]) == (1,)
        def test_derived(): assert sorted(f([2, 1])) == [1, 3]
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
    assert "list is not tuple" in said["test_types"]
    assert "assert sorted(f([2, 1])) == [1, 3]" in said["test_derived"]
    assert "f(1) returned 1\n\nIt must raise KeyError." in said["test_raising"]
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
