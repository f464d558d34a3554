"""A student's history, as a teacher reads it aloud."""

from grading.marking.desk import Desk, Typed
from grading.record.format import item_named

from .term import DEADLINE


def test_the_points_add_up_and_each_change_is_a_sentence(real_term, page):
    term = real_term
    download = term.moodle({"Is Late_1": term.work("digits", 1, "Tens.")})
    sheet = term.worksheet((1, "Is Late", "2026-03-28 17:00"))
    term.grade("digits", download, "--roster", sheet, *DEADLINE)
    desk = Desk(term.out)
    for cell, field, values in [
        ("last_digit/why", "score", ["0", "", "0,5"]),
        ("code/code", "remark", ["<b>Nea", "<b>Nearly."]),
        ("code/code", "score", ["3"]),
    ]:
        own = desk.mark("digits", "Is_Late_1").items[item_named(cell)]
        desk.save(
            [Typed("digits", "Is_Late_1", cell, field, v, own.maximum, own.work) for v in values]
        )
    term.grade("digits")
    page.goto((term.out / "history/Is_Late_1.html").as_uri())
    points = page.locator(".points td:nth-child(2)").all_inner_texts()
    assert points == ["1", "0", "2", "0", "0.5", "3.5", "-0.35", "3.15"]
    text = page.inner_text("body")
    assert text.count("The teacher gave 0.5 of 1.") == text.count("commented") == 1
    assert "“<b>Nearly.”" in text and "gave 0 " not in text and "last_digit/" not in text
    assert "test_" not in text
