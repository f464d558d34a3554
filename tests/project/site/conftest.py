import shutil
from contextlib import chdir, suppress

import pytest
from playwright.sync_api import TimeoutError

from benchmarks.site import served
from grading.commands import main


def build(course, folder, through):
    with chdir(course):
        assert main(["site", str(folder), "--through", through]) == 0


@pytest.fixture(scope="module")
def www(built_guide, pyodide, tmp_path_factory):
    """It has the tiny course's site in course/."""
    folder = tmp_path_factory.mktemp("www")
    build(shutil.copytree(built_guide, folder / "source"), folder / "course", "digits")
    return folder


@pytest.fixture
def link(www, page):
    """A request to any other place fails the test."""
    requests = []
    page.context.on("request", lambda request: requests.append(request.url))
    with served(www) as (address, _):
        yield f"{address}course/"
    assert [url for url in requests if not url.startswith((address, "blob:"))] == []


def code_in(page):
    return page.locator("#editors .CodeMirror:visible").evaluate("it => it.CodeMirror.getValue()")


def expect_code(page, code):
    """A dialog's answer reaches the page some time after the click."""
    editor = page.wait_for_selector("#editors .CodeMirror:visible")
    with suppress(TimeoutError):
        is_there = "([it, code]) => it.CodeMirror.getValue() === code"
        page.wait_for_function(is_there, arg=[editor, code])
    assert code_in(page) == code


def choose(page, text):
    page.click(f"dialog[open] button:has-text('{text}')")


def hand_in(page, folder):
    with page.expect_download() as download:
        page.click("#hand-in")
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path
