import os
from pathlib import Path

import pytest

from benchmarks.site import served
from grading.harness.errors import UserError
from grading.site.pyodide import pyodide_files


@pytest.fixture(scope="session")
def pyodide(tmp_path_factory):
    """From $PYODIDE, or else from npm."""
    folder, path = tmp_path_factory.mktemp("pyodide"), os.environ.get("PYODIDE")
    try:
        files = pyodide_files(Path(path) if path else None, folder)
    except UserError as error:
        (pytest.fail if os.environ.get("BROWSER_REQUIRED") else pytest.skip)(str(error))
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return folder


@pytest.fixture
def link(tmp_path, page):
    """To tmp_path/www/course. A request to any other place fails the test."""
    requests = []
    page.context.on("request", lambda request: requests.append(request.url))
    with served(tmp_path / "www") as (address, _):
        yield f"{address}course/"
    assert any(url.endswith(".wasm") for url in requests)
    assert [url for url in requests if not url.startswith((f"{address}course/", "blob:"))] == []
