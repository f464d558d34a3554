"""A slip costs once, and the second run gives nothing away."""

from dataclasses import asdict, replace

import pytest

from grading.commands import main
from grading.course.build import build
from grading.course.new import write_assignment
from grading.harness.course import Course, Step
from grading.harness.execution.loading import Loader
from grading.harness.report import report
from grading.run.code import check_code

from ..editing import replace_in
from .test_pytest_at_home import run_pytest

REFERENCE = """
def double(n):
    ### BEGIN SOLUTION
    return n + n
    ### END SOLUTION


def triple(n):
    ### BEGIN SOLUTION
    return double(n) + n
    ### END SOLUTION
"""
MANIFEST = """
title = "Times"
file = "times.py"
follow_through = true
step = [
    {function = "double", title = "Twice", tests.test_double = 1},
    {function = "triple", title = "Thrice", tests.test_triple = 4},
]
"""
TESTS = """
def test_double(student):
    assert student.call("double", 4321).value == 2 * 4321

def test_triple(student):
    assert student.call("triple", 4321).value == 3 * 4321
"""
SLIP = "def double(n):\n    return n * n + 1\n"
TRIPLE = "def triple(n):\n    return double(n) + n\n"


@pytest.fixture
def times(tmp_path, monkeypatch):
    (root := tmp_path / "course").mkdir()
    monkeypatch.chdir(root)
    write_assignment(root, "times")
    (root / "solutions/times.py").write_text(REFERENCE, encoding="utf-8")
    (root / "assignments/times/assignment.toml").write_text(MANIFEST, encoding="utf-8")
    (root / "tests/times/test_times.py").write_text(TESTS, encoding="utf-8")
    build(Course(root))
    return Course(root).assignment("times")


def check(assignment, code):
    (assignment.root / assignment.file).write_text(code, encoding="utf-8")
    return check_code(assignment, assignment.root / assignment.file)


@pytest.mark.parametrize("slip", [SLIP, "def double(n)\n    return n + n + 0\n"])
def test_a_slip_costs_its_own_step(times, slip):
    result = check(times, slip + TRIPLE)
    assert result.score == 4 and "follow-through: step 1" in report(result)
    assert check(replace(times, follow_through=False), slip + TRIPLE).score == 0


def test_cases_that_can_be_collected_only_once_follow_through_too(times):
    test = times.root / "tests/times/test_times.py"
    cases = 'import pytest\n@pytest.mark.parametrize("n", zip([1, 2]))\n'
    replace_in(test, "def test_triple(student)", f"{cases}def test_triple(student, n)")
    assert check(times, SLIP + TRIPLE).score == 4


@pytest.mark.parametrize(("triple", "score"), [("n", 4), ("1", 0)])
def test_a_hang_behind_a_broken_step_is_waited_for_only_if_points_depend_on_it(
    times, monkeypatch, triple, score
):
    waited, note_hang = [], Loader.note_hang

    def noting(loader, outcome, function):
        waited.extend([function] * (outcome.error == "timeout"))
        note_hang(loader, outcome, function)

    monkeypatch.setattr(Loader, "note_hang", noting)
    times = replace(times, limits=replace(times.limits, seconds_per_call=0.3))
    waits = (
        f"def triple(n):\n    while double(1) < 2:\n        pass\n    return double(n) + {triple}\n"
    )
    result = check(times, "def double(n):\n    return n * n + 0\n" + waits)
    assert result.score == score and not result.grader_fault
    assert not result.steps[1].is_postponed and waited == ([] if score else ["triple"])


@pytest.mark.parametrize(
    ("triple", "follows", "score"),
    [
        ("return 3 * n + 0 * double(n)", [], 4),
        ("return [n + double(n)][double(0)]", [1], 4),
        ("return [double(n)][double(0)]", [], 0),
    ],
    ids=["passes by itself", "crashes", "crashes, and has a slip of its own"],
)
def test_in_class_a_slow_machine_reports_the_same(times, monkeypatch, triple, follows, score):
    series = 'for each in [*student.attempts(9, "triple(4321)")]:\n'
    series += "        if isinstance(each, AssertionError):\n            raise each\n"
    series += "        assert each"
    replace_in(times.tests / "test_times.py", 'assert student.call("triple", 4321)', series)
    code = f"{SLIP}def triple(n):\n    {triple}\n"
    quick = check(times, code)
    monkeypatch.setattr("grading.harness.execution.meter.Meter.restart", lambda _: 0.39)
    monkeypatch.setattr("grading.harness.judging.grader._BLOCKED_SECONDS", 1)
    assert check(times, code) == quick
    assert (quick.steps[1].follows, quick.score) == (follows, score)
    assert score or "IndexError" in quick.checks[1].message


def test_in_class_a_step_behind_a_broken_one_has_its_whole_time(times):
    times = replace(times, limits=replace(times.limits, seconds_per_call=4))
    slow = "def triple(n):\n    __import__('time').sleep(1.2)\n    return 3 * n + 0 * double(n)\n"
    result = check(times, SLIP + slow)
    assert (result.score, result.steps[1].follows) == (4, [])


@pytest.mark.parametrize("junk", ["raise NotImplementedError", "pass", "return 0", "return [1, 2]"])
def test_a_step_that_was_not_begun_gets_no_stand_in(times, junk):
    assert check(times, f"def double(n):\n    {junk}\n{TRIPLE}").score == 0


def test_the_step_under_test_is_out_of_reach(times):
    thief = "def triple(n):\n    return double.__globals__['triple'](n + 0) if n else 0\n"
    assert check(times, SLIP + thief).score == 0


@pytest.mark.parametrize(
    "leak", ["return double(n)", "return print(double(n)) or n", "raise OSError(double(n))"]
)
def test_nothing_of_the_second_run_is_kept(times, leak):
    result = check(times, f"{SLIP}def triple(n):\n    {leak}\n")
    assert result.steps[1].has_own_slip
    assert "8642" not in str(asdict(result.steps[1]))


BANK = """
class Account:
    def __init__(self, balance):
        self.balance = balance
    def pay(self, amount):
        self.balance -= amount
class Savings(Account):
    def __init__(self, balance):
        super().__init__(balance)
        self.rate = 2
"""
BANK_TESTS = """
from times import Account, Savings
def test_new(): assert Account(5).balance == 5
def test_pay():
    (account := Account(5)).pay(2)
    assert account.balance == 3
def test_savings(): assert (Savings(4).balance, Savings(4).rate) == (4, 2)
"""


@pytest.mark.parametrize(
    ("slip", "rate", "score"), [("0", 2, 2), ("balance * balance + 1 + 7", 2, 2), ("0", 3, 1)]
)
def test_a_slip_in_init_costs_once(times, no_experiment, slip, rate, score):
    times.reference.write_text(BANK, encoding="utf-8")
    (times.tests / "test_times.py").write_text(BANK_TESTS, encoding="utf-8")
    names = {"Account": "test_new", "pay": "test_pay", "Savings": "test_savings"}
    steps = (Step(n, f, f, f, {names[f]: 1}, False) for n, f in enumerate(names, 1))
    code = BANK.replace("= balance", f"= {slip}").replace("rate = 2", f"rate = {rate}")
    assert check(replace(times, steps=tuple(steps)), code).score == score


def test_at_home_the_score_is_at_least(times):
    check(times, SLIP + TRIPLE)
    printed = run_pytest().stdout
    assert "Score: at least 0/5" in printed and "Step 2 may earn more in class" in printed


def test_a_folder_keeps_its_rule_until_the_teacher_changes_it(times, tmp_path):
    def score(*options):
        assert main(["grade", "times", str(tmp_path / "in"), f"--out={out}", *options]) == 0
        return (out / "grades.csv").read_text(encoding="utf-8-sig").count(",4,5,")

    out, manifest = tmp_path / "out", times.folder / "assignment.toml"
    (tmp_path / "in" / "slips").mkdir(parents=True)
    (tmp_path / "in" / "slips" / "times.py").write_text(SLIP + TRIPLE, encoding="utf-8")
    replace_in(manifest, "true", "false")
    assert score() == 0
    replace_in(manifest, "false", "true")
    assert score() == 1
    assert score("--follow-through=off") == score() == 0
    assert score("--follow-through=on") == score() == 1
    assert "correct step 1" in (out / "feedback/times/slips.html").read_text(encoding="utf-8")


def test_the_feedback_page_says_only_what_is_true_of_this_student(times, tmp_path):
    works = {"carried": TRIPLE, "slips": TRIPLE.replace("+ n", "+ 1")}
    for name, triple in works.items():
        (tmp_path / "in" / name).mkdir(parents=True)
        (tmp_path / "in" / name / "times.py").write_text(SLIP + triple, encoding="utf-8")
    assert main(["grade", "times", str(tmp_path / "in"), "--out", str(tmp_path / "out")]) == 0
    pages = (tmp_path / f"out/feedback/times/{name}.html" for name in works)
    carried, slips = (page.read_text(encoding="utf-8") for page in pages)
    assert "points include 4 for tests" in carried and "no points for follow-through" in carried
    assert "fail even with correct earlier steps" in slips and "follow-through" not in slips
    assert "may still come from step 1" in slips and "hidden tests" not in carried + slips
