"""A tiny course that has nothing to do with graphs, from the page "Add your own assignment"."""

import os
import re
import shutil
from pathlib import Path

import pytest

from grading.course.build import build
from grading.harness.course import Course

GUIDE = Path(__file__).parents[2] / "docs" / "add-an-assignment.md"
FILE_IN_GUIDE = re.compile(r"^`(\S+)`\n\n(`{3,})\w+\n(.*?)^\2$", re.MULTILINE | re.DOTALL)


@pytest.fixture(scope="session")
def built_guide(tmp_path_factory):
    root = tmp_path_factory.mktemp("guide")
    for name, _, text in FILE_IN_GUIDE.findall(GUIDE.read_text(encoding="utf-8")):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    (root / "tests" / "digits" / "__init__.py").touch()
    build(Course(root))
    return root


@pytest.fixture(scope="module")
def chromium():
    """Not for the session: while Playwright runs, no other test could run an event loop."""
    from playwright.sync_api import sync_playwright

    names = (os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        stop = pytest.fail if os.environ.get("BROWSER_REQUIRED") else pytest.skip
        stop("The pages are not tested, since Chromium is not installed.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def page(chromium):
    """A script error or a blocked request fails the test."""
    errors = []
    with chromium.new_context() as context:
        page = context.new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", errors.append)
        page.on("console", lambda line: "Security Policy" in line.text and errors.append(line.text))
        yield page
    assert errors == []


@pytest.fixture
def digits(built_guide, tmp_path, monkeypatch):
    """A copy to change at will, which is also the current folder. Its limits are short."""
    root = shutil.copytree(built_guide, tmp_path / "course")
    with (root / "assignments/digits/assignment.toml").open("a", encoding="utf-8") as manifest:
        manifest.write("\n[limits]\nseconds_per_call = 1\nseconds_per_cell = 2\n")
    monkeypatch.chdir(root)
    return Course(root).assignment("digits")


def pytest_addoption(parser):
    parser.addoption("--stories", type=int, default=4, help="random terms to check the laws on")
