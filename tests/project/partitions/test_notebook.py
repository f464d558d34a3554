import shutil
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

COURSE = Path(__file__).parents[3]
EXTRAS = Path("solutions/extras/a1")
NOTEBOOK = EXTRAS / "how_random_is_random.ipynb"


def test_the_source_holds_no_outputs():
    notebook = nbformat.read(COURSE / NOTEBOOK, as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)


@pytest.mark.exhaustive
def test_it_runs_on_what_students_receive_and_counts_the_real_board(tmp_path):
    released = (COURSE / EXTRAS / "release.txt").read_text(encoding="utf-8").split()
    for folder in ["assignments/toolkit", EXTRAS, *released]:
        shutil.copytree(COURSE / folder, tmp_path / folder)
    for file in "assignments/__init__.py", "solutions/__init__.py", "solutions/model.py":
        shutil.copy(COURSE / file, tmp_path / file)
    notebook = nbformat.read(tmp_path / NOTEBOOK, as_version=4)
    notebook.cells.append(
        nbformat.v4.new_code_cell(
            "assert 'grading' not in sys.modules\nprint(sys.modules['solutions'].__file__)"
        )
    )

    NotebookClient(notebook, resources={"metadata": {"path": tmp_path / EXTRAS}}).execute()

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    printed = "".join(output.get("text", "") for output in outputs)
    assert "2,428,961,335,005,176,811,033,374" in printed
    assert str(tmp_path.resolve()) in printed
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 8
