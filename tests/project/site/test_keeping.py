"""Whose work it is, and that none is lost. None of this needs Python in the browser."""

import json
import shutil
import zipfile

import nbformat
import pytest
from playwright.sync_api import expect

from benchmarks.site import arrive, write_code
from grading.commands import main
from grading.folder import read_marks

from .conftest import choose, code_in, expect_code, hand_in

pytestmark = pytest.mark.exhaustive
RIGHT = "def digit_sum(number):\n    return sum(map(int, str(number)))\n"


@pytest.fixture(autouse=True)
def broken_python(page):
    page.context.route("**/python/*", lambda route: route.fulfill(status=404))


def test_two_students_at_one_computer(page, link, digits, tmp_path):
    arrive(page, link, "Solves Zürich")
    expect(page.locator("#output")).to_contain_text("“Hand in” still works")
    write_code(page, RIGHT)
    expect(page.locator("#kept")).to_contain_text("not handed in yet")
    assert hand_in(page, tmp_path / "class").name == "digits_Solves_Zürich.zip"
    expect(page.locator("#kept")).to_contain_text("All your work is in the file")

    second = page.context.new_page()
    second.goto(link)
    expect(second.locator("dialog[open]")).to_contain_text("Are you Solves Zürich?")
    choose(second, "somebody else")
    arrive(second, None, "<b>Waits</b> $&")
    assert (second.inner_text("#me"), "NotImplemented" in code_in(second)) == (
        "<b>Waits</b> $&",
        True,
    )
    hand_in(second, tmp_path / "class")
    page.reload()
    choose(page, "Yes")
    expect(page.locator("#me")).to_have_text("Solves Zürich")
    expect_code(page, RIGHT)

    assert main(["grade", "digits", "../class", "--out", "../out"]) == 0
    marks = {mark.name: mark.score for mark in read_marks(tmp_path / "out")}
    assert marks == {"Solves Zürich": 4, "<b>Waits</b> $&": 0}


def test_the_next_student_takes_over_the_same_tab(page, link, tmp_path):
    arrive(page, link, "First")
    write_code(page, RIGHT)
    page.click("#me")
    with page.expect_navigation():
        page.click("#switch")
    page.fill("#name", "Half")
    for _ in range(3):
        page.keyboard.press("Escape")
    arrive(page, None, "7 3 Second")
    assert page.inner_text("#me") == "7 3 Second" and "NotImplemented" in code_in(page)
    assert hand_in(page, tmp_path).name == "digits_7-3-Second.zip"


def test_no_reset_displaces_the_undo_of_another(page, link):
    arrive(page, link)
    for code in (RIGHT, "later = 1"):
        write_code(page, code)
        page.dblclick("#reset")
    for code in ("later = 1", RIGHT):
        page.click("#me")
        page.click("#undo-last")
        expect_code(page, code)


def test_work_is_taken_along_and_wiped(page, link, tmp_path):
    arrive(page, link)
    write_code(page, RIGHT)
    page.click("#me")
    with page.expect_download() as download:
        page.click("#wipe")
    download.value.save_as(taken := tmp_path / "taken.zip")
    with page.expect_navigation():
        choose(page, "wipe my work here")
    assert page.evaluate("localStorage.length") == 0
    arrive(page, None, "Another Name")
    page.set_input_files("#upload", taken)
    choose(page, "it is mine")
    expect(page.locator("#notice span")).to_have_text("Restored: digits.py")
    expect_code(page, RIGHT)


def test_the_path_may_change_and_another_course_stays_apart(page, link, www):
    arrive(page, link)
    write_code(page, RIGHT)
    shutil.copytree(www / "course", www / "revision 2", dirs_exist_ok=True)
    page.goto(link.replace("course", "revision 2"))
    choose(page, "Yes")
    expect_code(page, RIGHT)
    record = json.loads((www / "course/site.json").read_bytes()) | {"id": "other"}
    (www / "revision 2/site.json").write_text(json.dumps(record), encoding="utf-8")
    arrive(page, link.replace("course/", "revision 2/?again"))
    choose(page, "No")
    assert "NotImplemented" in code_in(page)


def test_work_from_before_there_were_names_is_still_there(page, link):
    """As the site of commit 3545c46 stored it."""
    answer = "assignments/digits/notebooks/last_digit.ipynb#last"
    page.goto(link)
    for key, text in {"digits.py": RIGHT, answer: "kept = 1", "assignment": "digits"}.items():
        page.evaluate("it => localStorage.setItem(...it)", [f"celltower /course/ {key}", text])
    arrive(page, None)
    choose(page, "it is mine")
    expect_code(page, RIGHT)
    page.click("nav a:has-text('The last digit')")
    expect(page.locator(".cell.answer")).to_contain_text("kept = 1")


def test_own_cells_and_resets_can_be_undone_and_travel(page, link, tmp_path):
    arrive(page, link)
    page.click("nav a:has-text('The last digit')")
    write_code(page, "answer = 1", ".cell.answer")
    page.click(".cell.answer [title^=Add]")
    page.keyboard.type("trial = 2")
    for cell, tool, text in [(".answer", "Reset", "answer = 1"), (".own", "Delete", "trial = 2")]:
        page.click(f".cell{cell} [title^={tool}]")
        expect(page.locator("article:visible")).not_to_contain_text(text)
        page.click("#notice button:has-text('Undo')")
        expect(page.locator(f".cell{cell}")).to_contain_text(text)
    with zipfile.ZipFile(hand_in(page, tmp_path)) as archive:
        archive.extractall(tmp_path / "loose")
    [path] = (tmp_path / "loose").rglob("*.ipynb")
    nbformat.validate(notebook := nbformat.read(path, 4))
    assert "trial = 2" in [cell.source for cell in notebook.cells]
    page.click(".cell.own [title^=Delete]")
    page.set_input_files("#upload", [path, tmp_path / "loose/digits.py"])
    expect(page.locator("#notice span")).to_have_text("Restored: last_digit.ipynb")
    expect(page.locator(".cell.own")).to_have_count(1)


def test_restore_takes_files_as_they_are_saved_and_nothing_damaged(page, link, tmp_path):
    arrive(page, link)
    code = f"# Grüsse\n{RIGHT}"
    with zipfile.ZipFile(whole := tmp_path / "whole.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("folder/digits.py", code.replace("\n", "\r\n").encode("cp1252"))
        archive.writestr("__MACOSX/folder/._digits.py", b"\0\5")
    content = whole.read_bytes()
    files = {
        "cut.zip": (content[:60], "cut.zip is damaged"),
        "flipped.zip": (content[:60] + b"\xff" + content[61:], "flipped.zip is damaged"),
        "last_digit.ipynb": (b'{"cells": [', "last_digit.ipynb is damaged"),
        "photo.png": (b"\x89PNG", "photo.png holds no work"),
        "whole.zip": (content, "Restored: digits.py"),
        "digits (1).py": (code.encode("utf-16"), "holds nothing new"),
    }
    for name, (data, says) in files.items():
        page.set_input_files("#upload", {"name": name, "mimeType": "", "buffer": data})
        expect(page.locator("#notice")).to_contain_text(says)
    expect_code(page, code)


@pytest.mark.parametrize(
    "fault",
    [
        "Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') }",
        "for (const name of ['localStorage', 'sessionStorage']) "
        "Object.defineProperty(window, name, { get() { throw new DOMException('') } })",
    ],
    ids=["full", "blocked"],
)
def test_without_storage_the_work_can_still_be_handed_in(page, link, tmp_path, fault):
    page.add_init_script(fault)
    arrive(page, link)
    write_code(page, RIGHT)
    expect(page.locator("#unsaved")).to_be_visible()
    with zipfile.ZipFile(hand_in(page, tmp_path)) as archive:
        assert archive.read("digits.py").decode() == RIGHT


def test_from_a_disk_it_says_what_to_do(chromium, www):
    with chromium.new_page() as page:
        page.goto((www / "course/index.html").as_uri())
        assert page.inner_text("body").startswith("This page cannot run from a disk.")
