"""The site, as its student and their teacher use it."""

import re
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.site import press, write_code
from grading.commands import main
from grading.folder import read_marks
from grading.harness.course import Course
from grading.run.code import check_code
from solutions.samples import samples
from tests.project.editing import replace_in

COURSE = Course(Path(__file__).parents[3])
RIGHT = "def digit_sum(number):\n    return sum(map(int, str(number)))\n"
ENDLESS = """def digit_sum(number):
    while number > 9:
        try:
            print(number)
        except:
            pass
    return number
"""


def build(tmp_path, pyodide, through):
    folder = str(tmp_path / "www/course")
    assert main(["site", folder, "--through", through, "--pyodide", str(pyodide)]) == 0


def code_in(page):
    return page.locator("#editors .CodeMirror:visible").evaluate("it => it.CodeMirror.getValue()")


@pytest.mark.exhaustive
def test_from_the_link_to_a_mark(digits, tmp_path, pyodide, page, link, chromium):
    build(tmp_path, pyodide, "digits")
    page.goto(link)
    page.click("#begin")
    expect(page.locator("article:visible")).to_contain_text("Press Check")

    write_code(page, ENDLESS)
    report = press(page, "check")
    assert "Score: 1/4" in report
    assert "digit_sum(12) did not finish" in report
    write_code(page, ENDLESS + "digit_sum(12)")
    page.click("#run")
    expect(page.locator("#output")).to_contain_text("12\n12", timeout=30_000)
    assert "Stopped. Your work is safe." in press(page, "stop")

    write_code(page, RIGHT.replace("sum(map", "max(map"))
    press(page, "replay")
    expect(page.frame_locator("dialog iframe").locator("body")).to_contain_text("digit_sum(12)")
    page.click("dialog button")

    other = page.context.new_page()
    other.goto(f"{link}#digits.py")
    write_code(other, RIGHT)
    page.click("nav a:has-text('The last digit')")
    write_code(page, "last_digit = lambda number: number % BASE", ".cell.answer")
    page.fill("article textarea[placeholder]", "Tens leave no rest.")
    page.locator(".cell > button").last.click()
    page.wait_for_selector(".cell.passed")
    other.close()

    replace_in(digits.reference, "that is not negative", "from 0 on")
    assert main(["build"]) == 0
    build(tmp_path, pyodide, "digits")
    page.reload()
    assert code_in(page) == RIGHT
    assert "from 0 on" in page.text_content("#corrected:visible")

    with page.expect_download() as download:
        page.click("#hand-in")
    download.value.save_as(handed := tmp_path / "class/on_a_tablet/digits.zip")
    expect(page.locator("#kept")).to_contain_text("Last downloaded")
    assert main(["grade", "digits", "../class", "--out", "../out"]) == 0
    assert [(mark.score, mark.pending) for mark in read_marks(tmp_path / "out")] == [(6, 1)]

    with chromium.new_context() as another_device:
        other = another_device.new_page()
        other.goto(f"{link}#digits.py")
        assert code_in(other) != RIGHT
        other.set_input_files("#upload", handed)
        expect(other.locator("#notice")).to_contain_text("Restored", timeout=60_000)
        assert code_in(other) == RIGHT


@pytest.mark.exhaustive
def test_samples_get_the_points_that_they_get_at_home(tmp_path, pyodide, page, link, monkeypatch):
    monkeypatch.chdir(COURSE.root)
    build(tmp_path, pyodide, "a2")
    page.goto(f"{link}#puzzle.py")
    at_home = replace(COURSE.assignment("a2"), follow_through=False)
    chosen = ("lazy_and_immutable", "error_names_no_length", "fills_words_backwards")
    files = [each.write(tmp_path / each.name) for each in samples(at_home) if each.name in chosen]
    for file in files:
        write_code(page, file.read_text(encoding="utf-8"))
        score = re.search(r"Score: \D*(\d+)/40", press(page, "check"))[1]
        assert int(score) == check_code(at_home, file).score
    assert len(files) == 3
