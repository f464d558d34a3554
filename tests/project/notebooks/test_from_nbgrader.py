"""What a course of nbgrader's keeps secret stays so, and its automatic tests are written out."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from grading.course.notebooks import nbgrader_metadata, read_source, released_notebooks
from grading.harness.course import Assignment, Limits
from grading.harness.errors import UserError
from grading.importer.nbgrader import from_nbgrader
from grading.support.files import write_tree

CUBE = "def cube(n):\n    ### BEGIN SOLUTION\n    return n ** 3\n    ### END SOLUTION"
CONFIG = """c = get_config()
c.ClearSolutions.begin_solution_delimeter = "ANFANG LOESUNG"
c.ClearSolutions.end_solution_delimeter = "ENDE LOESUNG"
c.ClearHiddenTests.begin_test_delimeter = "# GEHEIM"
c.ClearHiddenTests.end_test_delimeter = "# GEHEIM ENDE"
c.ClearMarkScheme.begin_mark_scheme_delimeter = "<schema>"
c.ClearMarkScheme.end_mark_scheme_delimeter = "</schema>"
"""
TEMPLATES = """python3:
    dispatch: "type({{snippet}})"
    normalize: "{{snippet}}"
    check: "assert {{snippet}} == {{value}}, 'ours'"
    templates: {default: [{test: "{{snippet}}", fail: ""}]}
"""


def cell(role, source, new=new_code_cell, **more):
    return new(source, metadata={"nbgrader": nbgrader_metadata(role, role, 1)}, **more)


@pytest.fixture
def imported(tmp_path):
    """Gives the assignment, and the notebook that students get."""

    def run(cells, files=None, folder="source/ps"):
        files = {f"{folder}/ps.ipynb": nbformat.writes(new_notebook(cells=cells))} | (files or {})
        write_tree(tmp_path / "old", {name: text.encode() for name, text in files.items()})
        empty = Assignment(tmp_path / "new", "ps", "Ps", 1, "", (), Limits())
        assignment = from_nbgrader(tmp_path / "old" / folder, empty).assignment
        [text] = released_notebooks(assignment).values()
        return assignment, text

    return run


@pytest.mark.parametrize(
    ("place", "folder"),
    [("", "source/ps"), ("source/", "source/ps"), ("source/ps/", "source/ps"), ("", "source/a/ps")],
)
def test_own_markers_hold(imported, place, folder):
    cells = [
        cell("answer", "def cube(n):\n    # ANFANG LOESUNG\n    return n ** 3\n    # ENDE LOESUNG"),
        cell("test", "assert cube(1) == 1\n# GEHEIM\nassert cube(7) == 343\n# GEHEIM ENDE"),
        cell("task", "Draw it.\n<schema>\nSix faces.\n</schema>", new_markdown_cell),
    ]
    assignment, text = imported(cells, {f"{place}nbgrader_config.py": CONFIG}, folder)
    assert all(shown in text for shown in ("def cube", "cube(1)", "Draw it."))
    assert not any(secret in text for secret in ("** 3", "cube(7)", "Six"))
    assert not assignment.given


@pytest.mark.parametrize(
    "config", ["c = (", "raise SystemExit", "c.ClearSolutions.end_solution_delimeter = 1"]
)
def test_a_broken_config_is_named(imported, config):
    with pytest.raises(UserError, match="nbgrader_config.py cannot be read"):
        imported([cell("answer", CUBE)], {"nbgrader_config.py": config})


@pytest.mark.parametrize(("role", "kind"), [("task", "MARK SCHEME"), ("answer", "SOLUTION")])
def test_secret_pictures_stay_with_the_teacher(imported, role, kind):
    source = (
        "![](attachment:a.png%20b.png) ![](map.png)\n"
        f"=== BEGIN {kind} ===\n![](attachment:s.png) ![](key.png) ![](map.png)\n=== END {kind} ==="
    )
    pictures = {"a.png b.png": {"image/png": "b3Blbg=="}, "s.png": {"image/png": "c2VjcmV0"}}
    cells = [cell(role, source, new_markdown_cell, attachments=pictures)]
    assignment, text = imported(cells, {"source/ps/map.png": "", "source/ps/key.png": ""})
    assert "b3Blbg==" in text and "c2VjcmV0" not in text
    assert assignment.given == ("assignments/ps/notebooks/map.png",)
    assert "s.png" in read_source(assignment.notebook_sources[0]).cells[0].attachments


def test_a_scheme_without_an_end_is_named(imported):
    with pytest.raises(UserError, match="END MARK SCHEME"):
        imported([cell("task", "=== BEGIN MARK SCHEME ===", new_markdown_cell)])


@pytest.mark.parametrize(
    ("line", "files", "expected"),
    [
        ("### HASHED AUTOTEST cube(7)", {}, "sha1(str(cube(7))"),
        ("### AUTOTEST cube(2)", {"autotests.yml": TEMPLATES}, "assert cube(2) == 8, 'ours'"),
    ],
)
def test_automatic_tests_are_written_out(imported, line, files, expected):
    assert expected in imported([cell("answer", CUBE), cell("test", line)], files)[1]


def test_an_automatic_test_that_raises_is_named(imported):
    with pytest.raises(UserError, match="raises NameError: name 'square'"):
        imported([cell("answer", CUBE), cell("test", "### AUTOTEST square(2)")])


def test_a_source_put_in_by_hand_gets_a_command_that_exists(tmp_path):
    nbformat.write(new_notebook(cells=[cell("test", "### AUTOTEST 1")]), tmp_path / "ps.ipynb")
    with pytest.raises(UserError, match="generate_assignment --source_with_tests"):
        read_source(tmp_path / "ps.ipynb")
