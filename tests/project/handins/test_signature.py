"""The name that the site writes into a hand-in."""

from grading.folder import read_marks
from grading.support.files import write_tree, zipped

from ..grading.conftest import evening  # noqa: F401

# ruff: noqa: F811
CODE = b"def digit_sum(n):\n    return sum(map(int, str(n)))\n"


def signed(name):
    return {"handed-in-by.txt": f"{name}\n".encode(), "digits.py": CODE}


def graded(evening, files):
    write_tree(evening.handins, files)
    evening.grade()
    return {mark.name: (mark.score, mark.status) for mark in read_marks(evening.out)}


def test_a_plain_folder_goes_by_the_names_inside(evening):
    files = {"renamed.zip": zipped(signed("Renames It"))}
    files |= {
        f"digits_Sends_Twice{copy}.zip": zipped(signed("Sends Twice")) for copy in ("", " (1)")
    }
    files |= {f"digits_Uses_Safari/{name}": text for name, text in signed("Uses Safari").items()}
    files |= {"sorted_by_teacher/digits_Nick.zip": zipped(signed("Nick"))}
    names = "Renames It", "Sends Twice", "Uses Safari", "sorted_by_teacher"
    marks = graded(evening, files)
    assert marks.keys() == set(names)
    assert {score for score, _ in marks.values()} == {4}
    assert "review" not in {status for _, status in marks.values()}


def test_another_name_than_the_platforms_is_a_doubt(evening):
    names = {"Müller Solves": "solves mueller", "Gives Half": "Gives", "Takes Wrong": "Gives Half"}
    files = {
        f"{known}_{number}_assignsubmission_file/digits.zip": zipped(signed(typed))
        for number, (known, typed) in enumerate(names.items(), 1)
    }
    marks = graded(evening, files)
    assert [name for name, (_, status) in marks.items() if status == "review"] == ["Takes Wrong"]
