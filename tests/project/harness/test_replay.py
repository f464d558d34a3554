"""The page on which students step through their own code."""

import re
from contextlib import closing
from dataclasses import replace
from textwrap import dedent

import pytest

from grading.harness.answer import Mistake
from grading.harness.course import Limits
from grading.harness.execution.student import Student
from grading.harness.execution.watched import Surroundings
from grading.harness.outcome import Outcome
from grading.harness.replay.page import save_replay
from grading.harness.replay.recording import read_recording
from grading.harness.worker.tracing import FIRST_STEPS, LAST_STEPS

WRONG = """
    BASE = 10
    UNUSED = 0
    def last_digit(number):
        return number % BASE
    def digit_sum(number):
        total = 0
        while number > BASE:
            total += last_digit(number)
            print("total", total)
            number //= BASE
        return total
"""


@pytest.fixture
def save(digits, tmp_path):
    """Judge digit_sum(47) as wrong, and return the saved page, if there is one."""

    def student_with(limits, file):
        return closing(Student(replace(digits, limits=limits), file, 0, Surroundings()))

    def save(code):
        file, path = tmp_path / "handed_in.py", tmp_path / "replay.html"
        file.write_text(dedent(code).lstrip(), encoding="utf-8")
        # Only the recording needs the usual time.
        with student_with(Limits(0.2), file) as student, pytest.raises(Mistake) as failure:
            raise student.call("digit_sum", 47).wrong("is wrong:", drawing="4 + 7")
        with student_with(Limits(), file) as student:
            saved = save_replay(student, "Digits are added", failure.value, path)
        assert saved == path.exists()
        return path if saved else None

    return save


@pytest.fixture
def page(reused_page):
    return reused_page


@pytest.fixture
def replay(save, page):
    return lambda code: page.goto(save(code).as_uri())


def press(page, *buttons):
    for button in buttons:
        page.click(f"#{button}")


def variables(page, selector):
    rows = page.locator(selector)
    names, values = (rows.locator(tag).all_inner_texts() for tag in ("b", "span"))
    return dict(zip(names, values, strict=True))


def all_events(page):
    events = [page.inner_text("#event")]
    for _ in range(int(page.get_attribute("#slider", "max"))):
        page.keyboard.press("ArrowRight")
        events.append(page.inner_text("#event"))
    return events


def test_a_wrong_answer_is_followed_to_its_return(replay, page):
    replay(WRONG)
    assert "digit_sum(47) is wrong:" in page.inner_text("#failure")
    assert page.inner_text("#failure .drawing") == "    4 + 7"
    press(page, "next", "next", "next", "next")
    assert page.locator("#stack span").all_inner_texts() == [
        "last_digit(number=47)",
        "digit_sum(number=47)",
    ]
    assert variables(page, "#top_level .variable") == {"BASE": "10"}
    press(page, "back", "over")
    assert page.inner_text(".current").strip() == 'print("total", total)'
    assert variables(page, ".changed") == {"total": "7"}
    assert not page.is_visible("#printed")
    press(page, "last")
    assert page.inner_text("#event") == "digit_sum returns 7"
    assert page.inner_text("#printed") == "total 7\n"


def test_keys_and_slider_move_one_step_at_a_time(replay, page):
    replay(WRONG)
    page.locator("#slider").fill("5")
    page.keyboard.press("ArrowLeft")
    assert page.inner_text("#position").startswith("Step 5 of")
    press(page, "first")
    page.keyboard.press("ArrowRight")
    assert page.inner_text("#position").startswith("Step 2 of")


def test_a_crash_ends_on_its_line_with_the_attributes_of_self(replay, page):
    replay("""
        class Digits:
            def __init__(self, number):
                self.digits = list(str(number))
            def __repr__(self):
                raise SystemExit
            def at(self, place):
                return self.digits[place]
        def digit_sum(number):
            return Digits(number).at(2)
    """)
    press(page, "last")
    assert page.inner_text("#event") == "Line 7 fails with IndexError: list index out of range"
    assert variables(page, "#own .variable") == {"self.digits": "['4', '7']", "place": "2"}
    assert "crashes with IndexError" in page.inner_text("#ending")


def test_comprehensions_and_lambdas_are_a_part_of_their_line(replay, page):
    replay("""
        def digit_sum(number):
            digits = [int(digit) for digit in str(number)]
            digits.sort(key=lambda digit: -digit)
            return sum(digit * digit for digit in digits)
    """)
    lines = [f"Line {line} runs next." for line in (2, 3, 4)]
    assert all_events(page) == ["digit_sum is called.", *lines, "digit_sum returns 65"]


def test_only_real_results_and_errors_are_steps(replay, page):
    replay("""
        def digits(number):
            yield number % 10
            yield number // 10
        def half(number):
            return number / 0
        def digit_sum(number):
            for digit in digits(number):
                try:
                    half(digit)
                except ZeroDivisionError:
                    return digit
    """)
    assert [event for event in all_events(page) if not event.endswith(".")] == [
        "digits yields 7",
        "Line 5 fails with ZeroDivisionError: division by zero",
        "digit_sum returns 7",
    ]


@pytest.mark.parametrize("call", ["digit_sum(number // 10)", "sum(digit_sum(0) for _ in 'a')"])
def test_an_endless_recursion_names_the_call_that_recurs(replay, page, call):
    replay(f"def digit_sum(number):\n    return number % 10 + {call}\n")
    assert "too many calls" in page.inner_text("#ending")
    assert "makes the same call as step" in page.inner_text("#ending")
    press(page, "last")
    stack = page.locator("#stack li").all_inner_texts()
    assert len(stack) < 10 and "number=47" in stack[-1]
    assert re.search(r"Calls not shown: \d{3}", "".join(stack))


def test_an_endless_loop_shows_its_circle_in_spite_of_a_bare_except(replay, page):
    replay("""
        def digit_sum(number):
            while number >= 0:
                try:
                    number //= 10
                except:
                    pass
    """)
    assert "Steps 8 to 10 repeat" in page.inner_text("#ending")
    page.click("#ending button")
    assert variables(page, "#own .variable") == {"number": "0"}
    assert page.locator(".repeating").count() == 3


@pytest.mark.parametrize(
    "start, line",
    [("pass", "number += 1"), ("seen = [0] * 500", "seen[-1] += 1"), ("s = ''", "s += 'a'")],
)
def test_a_loop_whose_values_change_is_not_said_to_repeat(replay, page, start, line):
    replay(f"""
        def digit_sum(number):
            {start}
            while True:
                {line}
    """)
    assert "was still running" in page.inner_text("#ending")
    assert "repeat" not in page.inner_text("#ending")


def test_an_endless_loop_that_begins_late_is_shown_too(replay, page):
    replay("""
        def digit_sum(number):
            for _ in range(3000):
                number //= 10
            while number == 0:
                number *= 10
    """)
    page.click("#ending button")
    lines = [line.strip() for line in page.locator(".repeating").all_inner_texts()]
    assert lines == ["while number == 0:", "number *= 10"]


LONG_CALL = """
    def count(number):
        for digit in range(3000):
            number += digit
        return number
    def digit_sum(number):
        {before}
        while number:
            {inside}
"""


@pytest.mark.parametrize(
    "before, inside",
    [
        ("pass", "count(number)"),
        ("[count(0) for _ in range(40)]", "count(number)"),
        ("[count(0) for _ in range(40)]", "number += 1"),
    ],
)
def test_an_endless_loop_shows_its_own_lines(replay, page, before, inside):
    replay(LONG_CALL.format(before=before, inside=inside))
    assert page.evaluate("[...new Set(steps.slice(-20).map(step => step.line))].sort()") == [7, 8]
    assert ("only the lines of digit_sum" in page.inner_text("#ending")) == ("count" in inside)


@pytest.mark.parametrize("size", [(1366, 650), (800, 500), (390, 660)], ids=str)
def test_the_current_line_is_in_view_below_a_long_failure(replay, page, size):
    page.set_viewport_size({"width": size[0], "height": size[1]})
    replay("def digit_sum(number):\n" + "    number += 1\n" * 40)
    page.evaluate("byId('failure').append('a drawing\\n'.repeat(25))")
    is_seen = """row => {
        const {x, y, height} = row.getBoundingClientRect();
        return document.elementFromPoint(x + 20, y + height / 2) === row;
    }"""
    for _ in range(41):
        page.keyboard.press("ArrowRight")
        assert page.locator(".current").evaluate(is_seen)


def test_a_late_crash_keeps_the_first_and_the_last_steps(replay, page):
    replay("""
        def share(number, people):
            return number / people
        def digit_sum(number):
            for people in range(3000, -1, -1):
                share(number, people)
    """)
    assert f"The middle is left out: after step {FIRST_STEPS}," in page.inner_text("#ending")
    assert int(page.get_attribute("#slider", "max")) + 1 == FIRST_STEPS + LAST_STEPS
    press(page, "last")
    assert page.inner_text("#event").startswith("Line 2 fails with ZeroDivisionError")
    assert page.locator("#stack span").all_inner_texts() == [
        "share(number=47, people=0)",
        "digit_sum(number=47)",
    ]


def test_the_last_steps_are_never_those_of_a_different_run(replay, page):
    replay("""
        def digit_sum(number, seen=[]):
            for digit in range(3000):
                seen.append(digit)
            return len(seen)
    """)
    assert "The replay goes only as far as" in page.inner_text("#ending")


def test_a_students_text_stays_text_and_fits_a_phone(replay, page):
    text = "</script><img src=x><!-- $data {line} " + "wide" * 40
    page.set_viewport_size({"width": 390, "height": 800})
    replay(f"def digit_sum(number):\n    print({text!r})\n    return {text!r}\n")
    press(page, "last")
    assert all(text in page.inner_text(part) for part in ("#code", "#printed", "#event"))
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    policy = page.get_attribute("[http-equiv=Content-Security-Policy]", "content")
    assert policy.startswith("default-src 'none'")


@pytest.mark.parametrize("code", ["def digit_sum(number)", "def digitsum(number): pass"])
def test_there_is_no_page_if_none_of_the_code_ran(save, code):
    assert save(code) is None


@pytest.mark.parametrize(
    "fault",
    [{"caller": 0}, {"frame": 1}, {"variable": 1}, {"variable": "0"}, {"kind": "title"}],
)
def test_a_recording_that_makes_no_sense_is_refused(fault):
    def outcome(caller=-1, frame=0, variable=0, kind="line"):
        step = [1, kind, 2, frame, [variable], [], "", ""]
        return Outcome(seen=["finished", 1, [["n", "47"]], [["f", [], caller, 0]], [step]])

    assert read_recording(outcome()) is not None
    assert read_recording(outcome(**fault)) is None
