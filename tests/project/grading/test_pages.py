"""The pages for a class of a1, as a browser shows them."""

from pathlib import Path

import pytest

from grading.commands import main
from grading.harness.course import Course
from solutions.samples import samples
from solutions.samples.sample_class import write_notebooks

A1 = Course(Path(__file__).parents[3]).assignment("a1")


@pytest.fixture(scope="module")
def out(chromium, tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    for sample in samples(A1):
        if sample.name in ("rows_wrap_around", "syntax_error", "numbers_from_one"):
            sample.write(folder / "in" / sample.name)
        if sample.name == "rows_wrap_around":
            sample.write(folder / "in" / "wraps_too")
    write_notebooks(A1, folder / "in" / "numbers_from_one", solved=3)
    assert main(["grade", "a1", str(folder / "in"), "--out", str(folder / "out"), "--seed=1"]) == 0
    return folder / "out"


def test_the_class_page_and_a_students_page(out, page):
    page.set_viewport_size({"width": 390, "height": 800})
    fits = "document.documentElement.scrollWidth <= innerWidth"
    page.goto((out / "class-a1.html").as_uri())
    assert page.evaluate(fits)
    assert page.inner_text("h3").split("\n") == ["1 The edges of the board", "2 of 4"]
    assert page.inner_text("h3 + div") == "rows_wrap_around, wraps_too"
    step_6 = page.locator("tr", has_text="6 Random regions").locator("td.number")
    assert step_6.all_inner_texts() == ["1", "0", "0"]
    assert "Follow-through" in page.inner_text("body")
    assert "Notebooks that were not handed in" in page.inner_text(".eye:has-text('wraps_too')")

    def first_row():
        rows = page.locator(".sortable tbody a").all()
        return min(rows, key=lambda row: row.bounding_box()["y"]).inner_text()

    firsts = []
    for _ in range(3):
        page.locator("label:visible", has_text="Mark").click()
        firsts.append(first_row())
    assert firsts[0] == firsts[2] != firsts[1]

    page.click(".sortable a:text('numbers_from_one')")
    assert page.evaluate(fits)
    text = page.inner_text("body")
    assert "of which 4 bonus" in page.inner_text(".total")
    assert "Work on step 6, random_regions" in text and "go on with Exercise 1" in text
    assert "why_trees" not in text and "In a tree, why is it enough" in text
    assert "def random_regions(self)" in page.inner_text(".code")
    assert page.evaluate(
        "[...document.querySelectorAll('pre')].every(p => p.scrollWidth <= p.clientWidth)"
    )
