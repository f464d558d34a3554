"""The recipes of docs/writing-tests.md, from `new` to a published tag to a graded class."""

import csv
import os
import re
import shutil
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import pytest

from grading.commands import main
from grading.harness.course import Course
from grading.harness.report import report
from grading.run.code import check_code

from .conftest import GUIDE
from .editing import replace_in
from .publish.helpers import start_as_student

RECIPE = re.compile(r"^(Begin|Add to|End) `(\S+)`(?: with)?:\n\n```\w+\n(.*?)^```$", re.M | re.S)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    with chdir(root := tmp_path_factory.mktemp("shop")):
        assert main(["new", "shop"]) == 0
        recipes = RECIPE.findall(GUIDE.read_text(encoding="utf-8"))
        for how, name, text in sorted(recipes, key=lambda recipe: recipe[0] == "End"):
            (path := root / name).parent.mkdir(exist_ok=True)
            parts = [path.read_text(encoding="utf-8"), text] if path.exists() else [text]
            path.write_text("\n\n".join(parts[::-1] if how == "Begin" else parts), encoding="utf-8")
        assert main(["build"]) == 0
    return root


@pytest.fixture
def shop(built, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(built, tmp_path / "course"))
    return Course.find().assignment("shop")


def hand_in(shop, folder, *edits):
    folder.mkdir(parents=True, exist_ok=True)
    path = Path(shutil.copy(shop.reference, folder))
    for old, new in edits:
        replace_in(path, old, new)
    return path


def test_a_new_assignment_passes_as_it_is(tmp_path, monkeypatch, capsys):
    (tmp_path / "course").mkdir()
    monkeypatch.chdir(tmp_path / "course")
    for command in ("new first", "new second", "build --check", "check second solutions/second.py"):
        assert main(command.split()) == 0
    assert main(["publish", str(tmp_path / "class.git"), "--through", "second"]) == 0
    said = capsys.readouterr().out
    assert "Score: 4/4" in said and "Warning" not in said
    assert [main(["new", name]) for name in ("first", "random", "My-Task", "class")] == [2] * 4


@pytest.mark.exhaustive
def test_the_same_marks_at_home_and_in_class(shop, tmp_path):
    assert main(["publish", str(tmp_path / "class.git"), "--through", "shop"]) == 0
    home = start_as_student(tmp_path / "class.git", tmp_path / "class" / "splits_up", "shop")
    assert "numpy" in (home / "requirements.txt").read_text(encoding="utf-8").splitlines()
    hand_in(
        shop,
        home,
        ("/ 2", "* HALF"),
        ("import csv", "import csv\nfrom sums import HALF"),
        ("> self", "< self"),
    )
    (home / "sums.py").write_text("print('a')\nprint('demo')\nHALF = 0.5", encoding="utf-8")
    for option in ("-q", "--in-process"):
        environment = os.environ | {"PYTHONPATH": "", "PYTHONUTF8": "1"}
        done = subprocess.run(
            [sys.executable, "-m", "pytest", option],
            cwd=home,
            env=environment,
            capture_output=True,
            encoding="utf-8",
        )
        assert "Score: 7/11" in done.stdout, done.stdout

    hand_in(shop, tmp_path / "class" / "solves_all")

    def grade():
        assert (
            main(["grade", "shop", str(tmp_path / "class"), "--out", str(tmp_path / "marks")]) == 0
        )
        rows = csv.DictReader(
            (tmp_path / "marks/grades.csv").read_text(encoding="utf-8").splitlines()
        )
        return [row["score"] for row in rows]

    assert grade() == ["11", "7"]
    assert "Your sums.py" in (tmp_path / "marks/feedback/shop/splits_up.html").read_text(
        encoding="utf-8"
    )
    (home / "sums.py").write_text("HALF = 0.5", encoding="utf-8")
    assert grade() == ["11", "9"]


SCREEN = "| Price: 3 | Price: 4 | Price: > Total: 4 At the > this should come: Total: 7"


@pytest.mark.parametrize(
    ("old", "new", "lost", "says"),
    [
        ('input("Price: ")', 'print("Next one?") or input()', 0, ""),
        ('f"Total: {total}"', '"\\n Total :", total', 0, ""),
        ('open("assignments', 'open(__file__[:-7] + "assignments', 0, ""),
        ("total += int", "total = int", 2, SCREEN),
        (
            'print(f"Total: {total}")',
            'print(f"Total: {total}\\nBye")',
            2,
            "> Bye At the > nothing more",
        ),
        (
            'print(f"Total: {total}")',
            'more = input("More? ")',
            2,
            "asked for more input than was typed",
        ),
        ("raise ValueError(", "return ValueError(", 1, "It must raise ValueError. Use `raise`."),
        ("raise ValueError(", "raise KeyError(", 1, "stopped with KeyError"),
        ("self.count -= count", "self.count -= 1", 1, "stock.count returned 4 The test expects 3"),
        (
            'open(path, "w"',
            'open("other.txt", "w"',
            2,
            "write_menu('menu.txt') did not write the file menu.txt",
        ),
        (
            "import numpy as np",
            "import networkx as np",
            3,
            "imports networkx, which is not allowed",
        ),
    ],
)
def test_what_students_hand_in(shop, tmp_path, no_experiment, old, new, lost, says):
    result = check_code(shop, hand_in(shop, tmp_path / "own", (old, new)))
    assert (result.max_score - result.score, result.grader_fault) == (lost, ""), report(result)
    assert says in " ".join(report(result).split())


@pytest.mark.parametrize(
    ("helper", "says"),
    [
        (
            "def half(prices):\n    return prices / two",
            "sums.py, line 2, in half return prices / two",
        ),
        ("def half(prices)\n    return 1", "sums.py, line 1, has a syntax error"),
        (None, "it must lie beside shop.py, and be handed in too"),
    ],
)
def test_a_fault_in_a_helper_names_its_file_and_costs_what_needs_it(shop, tmp_path, helper, says):
    file = hand_in(
        shop,
        tmp_path / "own",
        ("return np.asarray(prices) / 2", "import sums; return sums.half(prices)"),
    )
    if helper:
        file.with_name("sums.py").write_text(helper, encoding="utf-8")
    result = check_code(shop, file)
    assert result.score == 10 and says in " ".join(report(result).split())


def test_a_helper_replaces_nothing_that_is_not_the_students(shop, tmp_path):
    file = hand_in(shop, tmp_path / "own")
    for name in ("csv", "numpy", "assignments"):
        file.with_name(f"{name}.py").write_text("raise SystemExit", encoding="utf-8")
    assert check_code(shop, file).full_marks


def test_any_variable_name_and_any_plain_argument(shop):
    replace_in(
        shop.tests / "test_shop.py",
        '    """Each price is halved."""\n',
        "    import decimal, numpy\n"
        '    assert student.run("times + code + self", times=1, code=2, self=3).value == 6\n'
        '    assert student.repeat(2, "times", times=7)[1].value == 7\n'
        '    assert student.call("on_sale", numpy.eye(1)).value == [[0.5]]\n'
        '    assert student.run("np.int64(x), np.bool_(1)", x=decimal.Decimal(2)).value == [2, '
        "True]\n",
    )
    assert check_code(shop, shop.reference).full_marks
    replace_in(shop.tests / "test_shop.py", "x=decimal.Decimal(2)", "x=test_sale")
    assert "Pass plain data" in check_code(shop, shop.reference).grader_fault


def test_a1_with_two_functions_in_a_second_file(tmp_path):
    a1 = Course(GUIDE.parents[1]).assignment("a1")
    code = a1.reference.read_text(encoding="utf-8")
    moved = code[code.index("def grid_edges") : code.index("def random_spanning_tree")]
    (tmp_path / "graph.py").write_text(f"from model import MAX_ATTEMPTS\n{moved}", encoding="utf-8")
    (tmp_path / "model.py").write_text(
        code.replace(moved, "from graph import *\n"), encoding="utf-8"
    )
    assert check_code(a1, tmp_path / "model.py").full_marks


@pytest.mark.parametrize(
    ("file", "old", "new", "status", "says"),
    [
        (
            "tests/shop/test_shop.py",
            "def test_sale",
            "def test_sales",
            2,
            "Add `tests.test_sales = 1`",
        ),
        (
            "tests/shop/test_shop.py",
            "def test_sale",
            "def sale",
            2,
            "lists test_sale, which is not in",
        ),
        (
            "tests/shop/test_shop.py",
            "test_sale(student):",
            "test_sale(student)",
            2,
            "test_shop.py, line",
        ),
        ("assignments/shop/assignment.toml", '["numpy"]', '"numpy"', 2, "a list of packages"),
        ("assignments/shop/assignment.toml", '["numpy"]', "[]", 2, 'packages = ["numpy"]'),
        ("assignments/shop/assignment.toml", "numpy", "not-there", 0, 'pip install "not-there"'),
    ],
)
def test_build_names_an_authors_slip(shop, capsys, file, old, new, status, says):
    replace_in(shop.root / file, old, new)
    assert main(["build"]) == status and says in "".join(capsys.readouterr())


def test_a_notebook_called_code_is_refused_and_one_without_points_is_not_marked(
    shop, tmp_path, capsys
):
    (source := shop.root / "solutions/notebooks/shop/code.md").parent.mkdir(parents=True)
    source.write_text(
        'Why?\n\n<!-- #region answer="why" points=0 -->\nSo.\n<!-- #endregion -->', encoding="utf-8"
    )
    assert main(["build"]) == 2 and "Please rename" in capsys.readouterr().err
    source.rename(source.with_name("think.md"))
    source.with_name("read.md").write_text("# Only to be read", encoding="utf-8")
    assert main(["build"]) == 0
    notebook = Path(
        shutil.copy(shop.notebook_folder / "think.ipynb", hand_in(shop, tmp_path / "in/one").parent)
    )
    replace_in(notebook, "YOUR ANSWER HERE", "Because.")
    assert main(["grade", "shop", str(tmp_path / "in"), "--out", str(tmp_path / "marks")]) == 0
    assert "one,11,11,graded" in (tmp_path / "marks/grades.csv").read_text(encoding="utf-8")
    assert "For your eye" not in capsys.readouterr().out
