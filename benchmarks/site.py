"""Check in Chromium beside `pytest`, and what a first and a second visit download."""

import shutil
import tempfile
import time
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median
from threading import Thread
from typing import Any

from playwright.sync_api import Page, sync_playwright

from grading.harness.course import Course
from grading.site.building import build_site

from .quick_run import seconds, students_clone

RUNS = 5
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}
_HANG = "    sum(__import__('itertools').repeat(0))\n"


@contextmanager
def served(folder: Path) -> Iterator[tuple[str, list[int]]]:
    """By a server that knows few types. Gives its address, and the size of each file it sends."""
    sizes: list[int] = []

    class Handler(SimpleHTTPRequestHandler):
        def guess_type(self, path: Any) -> str:
            return _TYPES.get(Path(path).suffix, "application/octet-stream")

        def copyfile(self, source: Any, outputfile: Any) -> None:
            sizes.append(outputfile.write(source.read()))

        def log_message(self, *_: object) -> None:
            """It would fill the screen."""

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/", sizes
        finally:
            server.shutdown()


def arrive(page: Page, address: str | None, name: str = "Tries The Site") -> None:
    if address:
        page.goto(address)
    page.fill("#name", name)
    page.keyboard.press("Enter")
    page.wait_for_selector("#me:not(:empty)", state="attached")


def write_code(page: Page, code: str, editor: str = "#editors") -> None:
    page.locator(f"{editor} .CodeMirror:visible").evaluate(
        "(it, code) => it.CodeMirror.replaceRange(code, {line: 0, ch: 0}, {line: 1e6, ch: 0})", code
    )


def press(page: Page, button: str) -> str:
    """Return the output."""
    page.click(f"#{button}")
    page.wait_for_selector("#stop:disabled", timeout=180_000)
    return page.inner_text("#output")


def check_seconds(page: Page) -> float:
    start = time.perf_counter()
    assert "Score: 40/40" in press(page, "check")
    return time.perf_counter() - start


def hang_seconds(page: Page, code: str) -> float:
    write_code(page, code.replace("    ### BEGIN SOLUTION\n", _HANG, 1))
    start = time.perf_counter()
    assert "did not finish" in press(page, "check")
    return time.perf_counter() - start


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--pyodide", type=Path, metavar="PATH")
    course = Course.find()
    reference = course.assignment("a1").reference
    with tempfile.TemporaryDirectory() as temporary, sync_playwright() as playwright:
        folder, chromium = Path(temporary), shutil.which("chromium")
        list(
            build_site(
                course,
                folder / "site",
                [course.assignment("a1")],
                "en",
                parser.parse_args().pyodide,
            )
        )
        clone = students_clone(course, folder / "clone")
        launch = partial(playwright.chromium.launch_persistent_context, executable_path=chromium)
        with served(folder / "site") as (address, sizes):
            for visit, target in (("first", "under 20"), ("second", "next to nothing")):
                with launch(folder / "profile") as browser:
                    sizes.clear()
                    (page := browser.new_page()).wait_for_timeout(5000)  # for Chromium's own start
                    start = time.perf_counter()
                    page.goto(f"{address}#model.py")
                    arrive(page, None) if visit == "first" else page.click("dialog[open] .main")
                    write_code(page, code := reference.read_text(encoding="utf-8"))
                    editing = time.perf_counter() - start
                    page.wait_for_function("!document.querySelector('#state').textContent")
                    ready = time.perf_counter() - start
                    runs = [(check_seconds(page), seconds(clone, reference)) for _ in range(RUNS)]
                    hang = hang_seconds(page, code) if visit == "second" else 0
                print(f"The {visit} visit: {sum(sizes) / 1e6:.2f} MB (target: {target})")
                print(f"The editor works after {editing:.1f} s, and Python after {ready:.1f} s")
                there, here = map(median, zip(*runs, strict=True))
                print(f"Check: {there:.1f} s, the first {runs[0][0]:.1f} s. pytest: {here:.1f} s")
                print(f"That is {there / here:.2f} times as long (target: at most 2.5)")
    print("(targets: the editor in under 1 s, and on the second visit Python in under 2 s)")
    print(f"With a hang inside C in step 1, Check takes {hang:.0f} s (target: at most 20)")


if __name__ == "__main__":
    main()
