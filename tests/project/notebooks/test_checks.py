"""What the instant checks accept, and what they say when they do not."""

import sys

import pytest

from assignments.toolkit.checks import (
    NotYet,
    checking,
    expect,
    expect_prediction,
    fingerprint,
    practise,
)


def stub(numbers):
    raise NotImplementedError


def prints(numbers):
    print(numbers)


def reads_too_far(numbers):
    return numbers[len(numbers)]


def never_stops(numbers):
    return never_stops(numbers)


def drops_the_last(numbers):
    numbers.pop()
    return numbers


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (stub, "stub is not written yet"),
        (prints, "`print` only shows a value"),
        (lambda numbers: [1, 3 / 2], "divide with `//`"),
        (drops_the_last, "drops_the_last([2, 1])\n  returned  [2]\n  expected  [1, 2]\nSort them."),
        (list, "returned  [2, 1]"),
        (lambda: [1, 2], "Keep the line with `def` as it was."),
        ([1, 2], "put `return` before your answer"),
    ],
)
def test_a_wrong_answer_gets_short_advice(function, message):
    with pytest.raises(NotYet) as caught:
        expect(function, [2, 1], gives=[1, 2], hint="Sort them.")
    lines = caught.value._render_traceback_()
    assert message in "\n".join(lines)
    assert len(lines) <= 4


def interrupt():
    raise KeyboardInterrupt


def is_interrupted(numbers):
    while numbers:
        interrupt()


@pytest.mark.parametrize(
    ("function", "language", "parts"),
    [
        (reads_too_far, "en", ["return numbers[len(numbers)]", "has the positions 0 to 1"]),
        (reads_too_far, "de", ["Antwortzelle, Zeile", "hat die Positionen 0 bis 1"]),
        (never_stops, "en", ["endless recursion", "must come closer"]),
        (is_interrupted, "en", ["while numbers:", "Nothing inside this loop changes `numbers`"]),
    ],
)
def test_a_crash_gets_the_help_that_it_gets_in_a_file(function, language, parts, monkeypatch):
    monkeypatch.setenv("CELLTOWER_LANGUAGE", language)
    with pytest.raises(NotYet) as caught:
        expect(function, [2, 1], gives=[1, 2], hint="")
    assert all(part in " ".join(str(caught.value).split()) for part in parts)


def test_without_the_harness_a_crash_gets_its_line(monkeypatch):
    monkeypatch.setitem(sys.modules, "grading.harness.notebooks.help", None)
    with pytest.raises(NotYet, match=r"Look at this line: return numbers\[len"):
        expect(reads_too_far, [2, 1], gives=[1, 2], hint="")


def test_letters_without_quotes_are_told_so():
    with pytest.raises(NotYet, match='Write "A", not A'):
        expect_prediction(lambda: [A, D], fingerprint(["A", "D"]), hint="")  # noqa: F821


@pytest.mark.parametrize("answer", [[1, 2], (2, 1), {1, 2}, range(1, 3), [2.0, 1]])
def test_any_form_of_the_right_answer_passes(answer, capsys):
    with checking():
        expect(lambda: answer, gives=[1, 2], any_order=True, hint="")
        expect(lambda: iter(answer), gives=[1, 2], any_order=True, hint="")
        expect_prediction(lambda: answer, fingerprint([1, 2], True), any_order=True, hint="")
    assert capsys.readouterr().out == "✓ Correct.\n"


@pytest.mark.parametrize(("answer", "hint"), [(83, "Those stay."), (5, "Count again.")])
def test_a_wrong_prediction_gets_its_hint_but_not_the_answer(answer, hint):
    with pytest.raises(NotYet, match=hint) as caught:
        slips = {83: "Those stay."}
        expect_prediction(lambda: answer, fingerprint(66), hint="Count again.", slips=slips)
    assert "66" not in str(caught.value)


@pytest.mark.parametrize(
    ("answer", "right", "advice"),
    [
        (["3", "4", "6"], [3, 4, 6], "quotes make text"),
        (["3", "4"], [3, 4, 6], "has quotes"),
        ("3, 4, 6", [3, 4, 6], "quotes make text"),
        (["False", "True"], [False, True], "quotes make text"),
        (["(0, 1)"], [(0, 1)], "quotes make text"),
        ([66], 66, "brackets too many"),
        (6, [6], "is a list"),
        ("A, D", ["A", "D"], "write a list"),
    ],
)
def test_an_answer_in_the_wrong_form_is_told_so(answer, right, advice):
    with pytest.raises(NotYet, match=f"Check the form.*{advice}"):
        expect_prediction(lambda: answer, fingerprint(right), hint="Follow the edges.")


def test_a_function_that_returns_text_for_numbers_is_told_so():
    with pytest.raises(NotYet, match="quotes make text"):
        expect(lambda: ["1"], gives=[1], hint="Follow the edges.")


@pytest.mark.parametrize(("function", "verdict"), [(stub, "✗ stub is not"), (sorted, "✓ Correct")])
def test_practice_is_checked_but_never_raises(function, verdict, capsys):
    practise(lambda: expect(function, [2, 1], gives=[1, 2], hint=""))
    assert capsys.readouterr().out.startswith(verdict)


def test_an_answer_cell_that_never_ran_is_named(capsys):
    with pytest.raises(NotYet, match="does not know is_path yet"), checking():
        exec("is_path", {})
    assert capsys.readouterr().out == ""
