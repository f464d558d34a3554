"""The next day: a saved notebook and a sheet, in a new JupyterLab that runs no kernel."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
import tomllib
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.sign import NotebookNotary
from playwright.sync_api import expect

ROOT = Path(__file__).resolve().parents[3]
TEMPLATES = ROOT / "grading" / "publish" / "templates"
TOP = {"x": 0, "y": 0, "width": 1200, "height": 2200}
OPEN = """path => jupyterapp.commands.execute('docmanager:open',
    {path, factory: 'Notebook', kernelPreference: {shouldStart: false, canStart: false}})
    .then(panel => panel.id)"""
CLOSE_ALL = "[...jupyterapp.shell.widgets('main')].forEach(widget => widget.dispose())"


def save_notebooks(folder, data):
    """As a student who ran all cells leaves it: signed on their computer, and unsigned."""
    path = ROOT / "assignments" / "a1" / "notebooks" / "3_trees.ipynb"
    notebook = nbformat.read(path, as_version=4)
    client = NotebookClient(notebook, allow_errors=True, record_timing=False)
    client.execute(cwd=path.parent)
    nbformat.write(notebook, folder / "trusted.ipynb")
    NotebookNotary(data_dir=str(data)).sign(nbformat.read(folder / "trusted.ipynb", as_version=4))
    notebook.metadata["saved"] = "elsewhere"
    nbformat.write(notebook, folder / "untrusted.ipynb")


def install_settings(prefix):
    """Where pip puts them, by the package's own description."""
    package = tomllib.loads((TEMPLATES / "jupyterlab.toml").read_text(encoding="utf-8"))
    (place,) = package["tool"]["hatch"]["build"]["targets"]["wheel"]["shared-data"].values()
    (prefix / place).parent.mkdir(parents=True)
    shutil.copy(TEMPLATES / "jupyterlab.json", prefix / place)
    return prefix / "share" / "jupyter" / "lab" / "settings"


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    home = tmp_path_factory.mktemp("lab")
    for name in ("files", "data", "config", "runtime"):
        (home / name).mkdir()
    save_notebooks(home / "files", home / "data")
    shutil.copy(ROOT / "assignments" / "a1" / "hints.md", home / "files")
    return home / "files"


@pytest.fixture(scope="module")
def server(files):
    home, token = files.parent, secrets.token_hex()
    folders = {f"JUPYTER_{n.upper()}_DIR": str(home / n) for n in ("data", "config", "runtime")}
    command = [
        *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"),
        *("--port=0", f"--IdentityProvider.token={token}", "--expose-app-in-browser"),
        f"--LabApp.app_settings_dir={install_settings(home)}",
        f"--LabApp.labextensions_path={home / 'none'}",  # students have none
        *("--LabApp.news_url=None", "--LabApp.extension_manager=readonly"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    with subprocess.Popen(command, cwd=files, env=os.environ | folders) as process:
        try:
            while not list((home / "runtime").glob("*-open.html")):  # written after its address
                assert process.poll() is None
                time.sleep(0.1)
            (info,) = (home / "runtime").glob("jpserver-*.json")
            yield json.loads(info.read_text(encoding="utf-8"))["url"], token
        finally:
            process.kill()


@pytest.fixture(scope="module")
def started(server, modules_page):
    (url, token), (page, _) = server, modules_page
    page.set_viewport_size({"width": 1200, "height": 5000})  # Jupyter draws only cells in view
    page.goto(f"{url}lab?reset&token={token}")
    page.locator(".jp-Launcher").wait_for()
    page.evaluate("jupyterapp.restored.then(() => null)")
    return page


@pytest.fixture
def lab(server, started):
    (url, token), page = server, started
    yield page
    page.evaluate(CLOSE_ALL)
    assert page.request.get(f"{url}api/kernels?token={token}").json() == []


def open_steps(lab, name):
    """The notebook, and its first steps."""
    notebook = lab.locator(f"#{lab.evaluate(OPEN, name)}")
    steps = notebook.locator(".course-steps").first
    steps.wait_for()
    return notebook, steps


def shown(place):
    """The descriptions of the pictures that are visible, and that the browser could draw."""
    return place.locator("img:visible").evaluate_all(
        "images => Promise.all(images.map(image => image.decode().then(() => image.alt)))"
    )


def test_a_saved_notebook_can_be_stepped_through(files, lab, tmp_path):
    notebook, steps = open_steps(lab, "trusted.ipynb")
    assert shown(steps) == ["Each node has its own label."]
    steps.get_by_role("slider").press("ArrowRight")
    assert shown(steps) == ["A and B differ: keep the edge. Every B becomes A."]
    steps.get_by_role("slider").fill("6")
    assert "would close a cycle" in shown(steps)[0]
    expect(steps).to_contain_text("6 / 7")
    expect(notebook.locator(".course-steps").nth(1)).to_contain_text("1 / 7")
    lab.screenshot(path=tmp_path / "trusted.png", clip=TOP)
    assert (files / "trusted.ipynb").stat().st_size < 100_000

    # The notebook's instruction for a written answer.
    lab.get_by_text("YOUR ANSWER HERE").last.click()
    lab.keyboard.press("Enter")
    editor = lab.locator(".jp-mod-active .cm-focused")
    editor.wait_for()
    lab.keyboard.type("Because.")
    expect(editor).to_contain_text("Because.")


def test_an_untrusted_notebook_shows_all_pictures(lab, tmp_path):
    open_steps(lab, "trusted.ipynb")  # whose style must not reach the other
    notebook, steps = open_steps(lab, "untrusted.ipynb")
    assert len(shown(steps)) == 7
    expect(steps.get_by_role("slider")).to_be_hidden()
    assert "A spanning tree" in shown(notebook)[0]
    lab.screenshot(path=tmp_path / "untrusted.png", clip=TOP)


def test_a_double_click_shows_the_hints_rendered_and_closed(lab):
    lab.locator(".jp-DirListing-item", has_text="hints.md").dblclick()
    lab.locator(".jp-MarkdownViewer summary").first.wait_for()
    assert lab.locator(".jp-MarkdownViewer details[open]").count() == 0
