"""A tiny course that has nothing to do with graphs, from the page "Add your own assignment"."""

import gc
import os
import pickle
import re
import shutil
from concurrent.futures import Executor, Future
from contextlib import contextmanager, nullcontext
from pathlib import Path

import pytest

from grading.course.build import build
from grading.harness.course import Course
from grading.harness.errors import GraderFault
from grading.harness.startup import collect_garbage_seldom, import_less
from grading.pyodide.runtime import runtime
from grading.sandbox.choice import using

GUIDE = Path(__file__).parents[2] / "docs" / "writing-tests.md"
FILE_IN_GUIDE = re.compile(r"^`(\S+)`\n\n(`{3,})\w+\n(.*?)^\2$", re.MULTILINE | re.DOTALL)
# They begin, so that no core is left alone with one of them at the end.
LONGEST = ("test_in_chromium.py", "test_jupyterlab.py", "test_notebook.py", "test_packaging.py")
# Each new window would load pages for its address bar. This list replaces Playwright's own.
UNUSED_FEATURES = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess,AimEnabled,"
    "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,HttpsUpgrades,LensOverlay,"
    "MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,PreconnectToSearch"
)
LEFT_OUT = pytest.StashKey[int]()

import_less()
collect_garbage_seldom()


class InThisProcess(Executor):
    """Work and result are copied, as on their way to another process and back."""

    def submit(self, function, *arguments):
        function, arguments = pickle.loads(pickle.dumps((function, arguments)))
        future = Future()
        future.set_result(pickle.loads(pickle.dumps(function(*arguments))))
        return future


@pytest.fixture(autouse=True)
def quick_pool(request, monkeypatch):
    """A pool takes seconds to start. Students' code still runs in its own, confined process."""
    if not request.node.get_closest_marker("real_pool"):
        for module in ("grading.run.batch", "grading.questions.writing"):
            monkeypatch.setattr(f"{module}.processes", lambda _: nullcontext(InThisProcess()))


@pytest.fixture
def no_experiment(monkeypatch):
    """Leaves out the search for a faulty line."""
    monkeypatch.setattr("grading.harness.diagnosis.rules._CALLS", 0)


@pytest.fixture(scope="session")
def pyodide():
    """From $PYODIDE, or else as a teacher gets it."""
    try:
        return runtime(Path(path) if (path := os.environ.get("PYODIDE")) else None)
    except GraderFault as error:
        (pytest.fail if os.environ.get("BROWSER_REQUIRED") else pytest.skip)(str(error))


@pytest.fixture
def portable(pyodide):
    with using("portable"):
        yield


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
        arguments = [f"--disable-features={UNUSED_FEATURES}"]
        yield playwright.chromium.launch(executable_path=path, args=arguments)


@contextmanager
def watched_page(chromium):
    """A script error or a blocked request fails the test."""
    errors = []
    with chromium.new_context() as context:
        page = context.new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda line: "Security Policy" in line.text and errors.append(line.text))
        yield page, errors
    assert errors == []


@pytest.fixture
def page(chromium):
    with watched_page(chromium) as (page, _):
        yield page


@pytest.fixture(scope="module")
def modules_page(chromium):
    with watched_page(chromium) as both:
        yield both


@pytest.fixture
def reused_page(modules_page):
    """Quicker than `page`, for tests that only open files in it."""
    page, errors = modules_page
    page.set_viewport_size({"width": 1280, "height": 720})
    yield page
    page.evaluate("location.protocol === 'file:' && localStorage.clear()")
    found, errors[:] = list(errors), []
    assert found == []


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
    parser.addoption("--everything", action="store_true", help="also the tests marked exhaustive")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("everything"):
        left_out = [item for item in items if item.get_closest_marker("exhaustive")]
        items[:] = [item for item in items if not item.get_closest_marker("exhaustive")]
        config.hook.pytest_deselected(items=left_out)
        config.stash[LEFT_OUT] = getattr(config, "workeroutput", {})["left_out"] = len(left_out)
    items.sort(key=lambda item: item.path.name not in LONGEST)


def pytest_collection_finish():
    gc.freeze()  # all that is imported by now stays to the end


@pytest.hookimpl(optionalhook=True)
def pytest_testnodedown(node):
    node.config.stash[LEFT_OUT] = getattr(node, "workeroutput", {}).get("left_out", 0)


def pytest_terminal_summary(terminalreporter, config):
    if count := config.stash.get(LEFT_OUT, 0):
        terminalreporter.write_line(
            f"Left out: {count} tests that complete a sweep or take long. "
            "Add --everything to run them, as .ci/run does."
        )
