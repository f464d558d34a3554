"""Notebook sources as a teacher writes them."""

import json

import pytest

from grading.course.notebooks import read_source, released_notebooks
from grading.harness.course import Assignment, Limits
from grading.harness.errors import UserError

LESSON = """# Flächen

```python given="setup"
import math
```

```python answer="area"
def area(side):
    ### BEGIN SOLUTION
    return side * side
    ### END SOLUTION
```

```python test="area_check" points=1.5
assert area(2) == 4
### BEGIN HIDDEN TESTS
assert area(11) == 121
### END HIDDEN TESTS
```

<!-- #region answer="why" points=2 -->
Because it is a square.
<!-- #endregion -->

The end.
"""


@pytest.fixture
def path(tmp_path):
    folder = tmp_path / "solutions" / "notebooks" / "shapes"
    folder.mkdir(parents=True)
    return folder / "areas.md"


@pytest.fixture
def assignment(tmp_path):
    return Assignment(tmp_path, "shapes", "Shapes", 1, "shapes.py", (), Limits())


def read(path, text, encoding="utf-8"):
    path.write_bytes(text.encode(encoding))
    return read_source(path)


def test_roles_become_nbgrader_metadata(path):
    found = [cell.metadata.get("nbgrader") for cell in read(path, LESSON).cells]
    keys = ("grade_id", "solution", "grade", "locked", "points")
    assert [tuple(map(metadata.get, keys)) for metadata in found if metadata] == [
        ("setup", False, False, True, None),
        ("area", True, False, False, None),
        ("area_check", False, True, True, 1.5),
        ("why", True, True, False, 2),
    ]


def test_release_keeps_the_lesson_and_drops_the_secrets(path, assignment):
    read(path, LESSON)
    ((target, text),) = released_notebooks(assignment).items()
    assert target == assignment.notebook_folder / "areas.ipynb"
    assert ["".join(cell["source"]) for cell in json.loads(text)["cells"]] == [
        "# Flächen",
        "import math",
        "def area(side):\n    raise NotImplementedError  # Replace this line with your code.",
        "assert area(2) == 4",
        "YOUR ANSWER HERE",
        "The end.",
    ]


def test_no_sources_no_notebooks(assignment):
    assert released_notebooks(assignment) == {}


def test_ids_are_unique_and_survive_new_cells(path):
    before = [cell.id for cell in read(path, LESSON).cells]
    after = [cell.id for cell in read(path, "```python\n1\n```\n\n" * 2 + LESSON).cells]
    assert after[2:] == before
    assert len(set(after)) == len(after)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_source_saved_on_windows_reads_the_same(path, encoding):
    assert read(path, LESSON.replace("\n", " \r\n"), encoding) == read(path, LESSON)


@pytest.mark.parametrize("gap", ["\n", "\n\n\n\n"])
def test_blank_lines_between_code_cells_do_not_matter(path, gap):
    assert read(path, LESSON.replace("```\n\n```", f"```{gap}```")) == read(path, LESSON)


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ('"area_check"', '"area"', "has the id 'area' too"),
        ('"area_check"', '"area check"', "the id must be"),
        ('"area_check"', "area_check", "put its id in quotes"),
        ("answer=", "anser=", "not anser"),
        (' answer="area"', "", "BEGIN SOLUTION belongs in a cell that opens with answer="),
        (' test="area_check" points=1.5', "", "BEGIN HIDDEN TESTS belongs in"),
        ("    ### END SOLUTION\n", "", "do not pair up"),
        ("    ### BEGIN SOLUTION\n", "", "do not pair up"),
        ("HIDDEN TESTS", "hidden tests", "do not pair up"),
        ("HIDDEN TESTS", "HIDEN TESTS", "do not pair up"),
        (" points=1.5", "", "needs points"),
        (" points=2", "", "needs points"),
        ("points=1.5", "points=-1", "needs points"),
        ("points=1.5", 'points="1"', "needs points"),
        ('"setup"', '"setup" points=1', "earns no points"),
        ('answer="why"', 'test="why"', "must be a ```python cell"),
        ("```python answer", "```pyton answer", "did not open a cell"),
        ("import math\n```", "import math", "did not open a cell"),
        ("<!-- #endregion -->", "", "close each #region"),
        pytest.param(LESSON, "\n", "is empty", id="empty"),
    ],
)
def test_a_slip_is_named(path, right, wrong, message):
    with pytest.raises(UserError, match=message) as caught:
        read(path, LESSON.replace(right, wrong))
    assert str(path) in str(caught.value)
