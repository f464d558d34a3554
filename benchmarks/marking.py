"""The marking page for a large class: how long it takes to open, and to save a mark.

It marks answers, so give it a folder from `python -m benchmarks.term --keep DIR`.
"""

import shutil
import subprocess
import sys
import time
from argparse import ArgumentParser
from statistics import median

from playwright.sync_api import Page, sync_playwright

_TIMES = 5


def measure(page: Page, out: str) -> tuple[float, float, float]:
    """Seconds until the server listens, from then until an answer shows, and for a save."""
    command = [sys.executable, "-m", "grading", "mark", out, "--no-browser"]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as server:
        assert server.stdout
        address = next(line for line in server.stdout if "http://" in line).split()[-1]
        listening = time.perf_counter()
        page.goto(address)
        page.wait_for_selector("#answer:not(:empty)")
        shown = time.perf_counter()
        time.sleep(5)  # the teacher reads
        pressed = time.perf_counter()
        page.keyboard.press("1")
        page.wait_for_selector("#saved:has-text('All saved')")
        saved = time.perf_counter()
        server.terminate()
    return listening - start, shown - listening, saved - pressed


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("out", metavar="DIR")
    out = parser.parse_args().out
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        runs = [measure(page, out) for _ in range(_TIMES)]
    start, opening, saving = map(median, zip(*runs, strict=True))
    print(
        f"The command starts in {start:.2f} s, and the page opens in {opening:.2f} s (target: 1)."
    )
    print(f"A mark is saved in {saving:.2f} s, while the next answer already shows.")


if __name__ == "__main__":
    main()
