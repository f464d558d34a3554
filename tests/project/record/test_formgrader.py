"""nbgrader's tools, on our folder."""

import os
import re
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from grading.folder import read_marks
from grading.marking.desk import Desk, Typed
from grading.record.entries import Line

from .serving import ROOT
from .term import read_csv


@contextmanager
def formgrader(term):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "grading", "formgrader", term.out, "--no-browser"]
    with subprocess.Popen(
        [*command, f"--port={port}"],
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        stderr=subprocess.PIPE,
        encoding="utf-8",
    ) as server:
        try:
            found = (re.search(r"http://127\S+token=\w+", line) for line in server.stderr)
            yield next(filter(None, found))[0]
        finally:
            server.terminate()
            server.communicate()


@pytest.mark.exhaustive
def test_the_formgrader_stores_what_was_typed_or_says_why_not(real_term, page):
    term = real_term
    term.grade("letters", term.download({"one": term.work("letters", 1)}))
    [(notebook,)] = term.sql("SELECT id FROM submitted_notebook")
    no_mathjax = "MathJax = {Hub: {Config() {}, Queue() {}, Startup: {signal: {Interest() {}}}}}"
    page.route(re.compile("^https:"), lambda route: route.fulfill(body=no_mathjax))
    with formgrader(term) as address:
        page.goto(address)
        page.goto(f"{address.partition('/formgrader')[0]}/formgrader/submissions/{notebook}")
        expect(page.locator(".score")).to_have_attribute("placeholder", "4", timeout=60_000)
        page.wait_for_function("formgrader.comments.loaded")
        for wrong in ("11", "-1", "7,5,", "x"):
            page.fill(".score", wrong)
            page.keyboard.press("Escape")
            expect(page.locator("#failure")).to_contain_text("from 0 to 10")
        assert term.sql("SELECT manual_score FROM grade") == [(None,)]
        page.fill(".score", "")
        for mark in ("7,5", "0,5"):
            page.keyboard.type(mark)
            page.keyboard.press("Tab")
        page.keyboard.type("Typed, then reloaded.")
        expect(page.locator("#failure")).to_be_hidden()
        page.reload()
        expect(page.locator("textarea")).to_have_value("Typed, then reloaded.")
    code = read_marks(term.out)[0].code
    assert (code.own.score, code.own.extra, code.remark) == (7.5, 0.5, "Typed, then reloaded.")


def test_a_remark_leaves_the_comments_on_lines(term):
    term.grade("letters", term.download({"one": term.work("letters", 1)}))
    desk, line = Desk(term.out), Line("letters.py", 1, "def first")
    work = desk.mark("letters", "one").code.work
    desk.save([Typed("letters", "one", "code/code", "line", "Here.", 10, work, line=line)])
    assert term.sql("SELECT manual_comment FROM comment") == [(None,)]
    term.mark_by_hand("letters", "one", None, comment="Overall.")
    code = read_marks(term.out)[0].code
    assert (code.remark, code.line_comments) == ("Overall.", [(line, "Here.")])


def test_nbgrader_export_has_only_final_marks_also_in_an_older_folder(term):
    work = {"refused": {"work.7z": ""}, "zero": term.work("digits", 0)}
    term.grade("digits", term.download(work | {"waits": term.work("digits", 2, "Tens.")}))
    config = term.out / "nbgrader_config.py"
    config.write_bytes(config.read_bytes().replace(b"c.ExportApp.plugin_class", b"their_own"))
    term.grade("digits")
    assert b"their_own" in config.read_bytes()
    command = [sys.executable, "-m", "nbgrader", "export"]
    subprocess.run(command, cwd=term.out, check=True, capture_output=True)
    rows = read_csv(term.out / "nbgrader.csv")
    scores = {row["student_id"]: row["raw_score"] + row["score"] for row in rows}
    assert (scores["refused"], scores["waits"], float(scores["zero"])) == ("", "", 0)
