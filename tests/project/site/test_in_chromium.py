"""Python on the site, as its student and their teacher use it."""

import re
import shutil
import socket
import subprocess
import time
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.site import arrive, press, write_code
from grading.commands import main
from grading.folder import read_marks
from grading.harness.course import Course
from grading.run.code import check_code
from solutions.samples import samples
from tests.project.editing import replace_in

from .conftest import build, expect_code, hand_in

pytestmark = pytest.mark.exhaustive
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
NGINX = """daemon off; master_process off; pid pid; events {{}}
http {{ include /etc/nginx/mime.types; default_type application/octet-stream; access_log off;
server {{ listen 127.0.0.1:{port}; root www; }} }}"""


def test_from_the_link_to_a_mark(digits, tmp_path, www, page, link):
    build(digits.root, www / "own", "digits")
    arrive(page, link.replace("course", "own"))
    page.click("#begin")
    expect(page.locator("article:visible")).to_contain_text("Press Check")

    write_code(page, ENDLESS)
    report = press(page, "check")
    assert "Score: 1/4" in report and "not begun the notebooks" in report
    assert "digit_sum(12) did not finish" in report
    write_code(page, ENDLESS + "digit_sum(12)")
    page.click("#run")
    expect(page.locator("#output")).to_contain_text("12\n12", timeout=30_000)
    assert "Stopped. Your work is safe." in press(page, "stop")

    write_code(page, RIGHT.replace("sum(map", "max(map"))
    press(page, "replay")
    expect(page.frame_locator("#made iframe").locator("body")).to_contain_text("digit_sum(12)")
    page.click("#made button")

    other = page.context.new_page()
    other.goto(page.url)
    other.click("dialog[open] .main")
    write_code(other, RIGHT)
    page.click("nav a:has-text('The last digit')")
    write_code(page, "last_digit = lambda number: number % BASE", ".cell.answer")
    page.fill("article textarea[placeholder]", "Tens leave no rest.")
    other.close()
    report = press(page, "check")
    assert "Score: 4/4" in report and "Notebooks: 2/3" in report

    replace_in(digits.reference, "that is not negative", "from 0 on")
    assert main(["build"]) == 0
    build(digits.root, www / "own", "digits")
    page.reload()
    expect_code(page, RIGHT)
    expect(page.locator("#corrected:visible")).to_contain_text("from 0 on")
    hand_in(page, tmp_path / "class")
    assert main(["grade", "digits", "../class", "--out", "../out"]) == 0
    assert [(mark.score, mark.pending) for mark in read_marks(tmp_path / "out")] == [(6, 1)]


def test_cells_wait_their_turn_ask_for_input_and_fade(page, link):
    arrive(page, link)
    page.click("nav a:has-text('The last digit')")
    slow = "import time; time.sleep(1); last_digit = lambda number: number % BASE; seen = []"
    write_code(page, slow, ".cell.answer")
    page.click(".cell.answer [title^=Add]")
    write_code(page, "seen.append(1)\nprint(len(seen), input('Which? ') * 2)", ".cell.own")
    for cell in ("answer", "own", "test"):
        page.click(f".cell.{cell} > button")
    expect(page.locator(".cell.test > button")).to_have_text("…")
    page.fill(".cell.own .output input", "ab")
    page.keyboard.press("Enter")
    page.wait_for_selector(".cell.passed:not(.stale)")
    assert page.inner_text(".cell.own .output").strip() == "Which? ab\n1 abab"
    page.click(".cell.own [title^=Delete]")
    write_code(page, "def last_digit(number) return 1", ".cell.answer")
    page.wait_for_selector(".cell.test.stale")
    page.click(".cell.test > button")
    page.wait_for_selector(".cell.test.failed")
    write_code(page, "while True: pass", ".cell.answer")
    assert "Notebooks: 0/3" in press(page, "check")


def test_a_hang_inside_c_costs_only_its_test(page, link):
    arrive(page, link)
    hang = "    if number == 12:\n        sum(__import__('itertools').repeat(0))\n    return"
    write_code(page, RIGHT.replace("    return", hang))
    assert "digit_sum(12) did not finish" in (report := press(page, "check"))
    assert "Score: 0/4" not in report


@pytest.mark.skipif(not shutil.which("nginx"), reason="nginx is not installed")
def test_the_zip_works_under_nginx_as_installed(page, www, tmp_path):
    with zipfile.ZipFile(www / "course.zip") as archive:
        archive.extractall(tmp_path / "www")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (tmp_path / "conf").write_text(NGINX.format(port=port), encoding="utf-8")
    with subprocess.Popen(["nginx", "-p", tmp_path, "-c", "conf", "-e", "stderr"]) as nginx:
        try:
            while not (tmp_path / "pid").exists() and nginx.poll() is None:
                time.sleep(0.05)
            arrive(page, f"http://127.0.0.1:{port}/")
            write_code(page, RIGHT)
            assert "Score: 4/4" in press(page, "check")
        finally:
            nginx.terminate()


def test_samples_get_the_points_that_they_get_at_home(tmp_path, www, page, link):
    build(COURSE.root, www / "a2", "a2")
    arrive(page, link.replace("course/", "a2/#puzzle.py"))
    at_home = replace(COURSE.assignment("a2"), follow_through=False)
    chosen = ("lazy_and_immutable", "error_names_no_length", "fills_words_backwards")
    files = [each.write(tmp_path / each.name) for each in samples(at_home) if each.name in chosen]
    for file in files:
        write_code(page, file.read_text(encoding="utf-8"))
        score = re.search(r"Score: \D*(\d+)/40", press(page, "check"))[1]
        assert int(score) == check_code(at_home, file).score
    assert len(files) == 3
