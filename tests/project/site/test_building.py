"""What `celltower site` refuses."""

import pytest

from grading.commands import main


def site(*options):
    return main(["site", "../www", "--through", "digits", *map(str, options)])


def test_a_folder_without_pyodide_is_named(digits, tmp_path, capsys):
    assert site("--pyodide", tmp_path) == 2
    assert "npm pack pyodide@" in capsys.readouterr().err
    assert not (tmp_path / "www").exists()


def test_another_zip_of_its_name_is_not_overwritten(digits, tmp_path, capsys):
    (tmp_path / "www.zip").write_bytes(b"the teacher's own")
    assert site() == 2
    assert "www.zip exists" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("file", "text", "says"),
    [
        ("assignments/digits/README.md", "return sum(int(d) for d in str(number))\n", "README.md"),
        pytest.param(
            "solutions/digits.py",
            "import curses\n\n\n",
            "curses is needed",
            marks=pytest.mark.exhaustive,
        ),
    ],
)
def test_what_cannot_go_out_is_named(digits, pyodide, tmp_path, capsys, file, text, says):
    path = digits.root / file
    path.write_text(text + path.read_text(encoding="utf-8"), encoding="utf-8")
    assert main(["build"]) == 0
    assert site() == 2
    assert says in capsys.readouterr().err
    assert not (tmp_path / "www").exists()
