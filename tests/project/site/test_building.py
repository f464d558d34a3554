"""What `celltower site` refuses, and what it warns of."""

import json
import shutil

import pytest

from grading.commands import main


def site(*options):
    return main(["site", "../www", "--through", "digits", *map(str, options)])


def test_without_pyodide_it_says_how_to_get_it(digits, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", "")
    assert site() == site("--pyodide", tmp_path) == 2
    assert capsys.readouterr().err.count("npm pack pyodide@") == 2
    assert not (tmp_path / "www").exists()


def test_a_version_that_does_not_fit_is_named(digits, tmp_path, pyodide, capsys):
    old = shutil.copytree(pyodide, tmp_path / "old")
    (old / "package.json").write_text(json.dumps({"version": "0.21.3"}), encoding="utf-8")
    assert site("--pyodide", old) == 2
    assert "Pyodide 0.21.3, which does not fit" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("file", "text", "status", "says"),
    [
        ("solutions/digits.py", "import threading\n\n\n", 0, "digits uses threading, which the"),
        (
            "assignments/digits/README.md",
            "return sum(int(digit) for digit in str(number))\n",
            2,
            "README.md",
        ),
    ],
)
def test_what_cannot_go_out_is_named(digits, pyodide, capsys, file, text, status, says):
    path = digits.root / file
    path.write_text(text + path.read_text(encoding="utf-8"), encoding="utf-8")
    assert main(["build"]) == 0
    assert site("--pyodide", pyodide) == status
    assert says in "".join(capsys.readouterr())
