"""We write and score the formgrader's notebooks ourselves, and nbgrader agrees."""

from pathlib import Path

import nbformat
from nbgrader.utils import determine_grade, is_grade, is_solution

from grading.harness.course import Course
from grading.run.submission import check_submission
from solutions.samples.sample_class import write_notebooks


def test_nbgrader_would_give_the_same_points(tmp_path):
    a1 = Course(Path(__file__).parents[3]).assignment("a1")
    write_notebooks(a1, tmp_path, solved=2)
    *handed_in, _ = sorted(tmp_path.glob("*.ipynb"))
    result = check_submission(a1, {path.name: path for path in handed_in})
    theirs = {}
    for name, text in result.autograded.items():
        nbformat.validate(notebook := nbformat.reads(text, as_version=4))
        theirs[Path(name).stem] = {
            cell.metadata.nbgrader.grade_id: determine_grade(cell)[0]
            for cell in notebook.cells
            if is_grade(cell) and not is_solution(cell)
        }
    assert theirs == result.auto_scores | {"code": {}}
    assert [any(scores.values()) for scores in result.auto_scores.values()] == [1, 1, 0, 0]
