"""`celltower import`, and the commands that follow it."""

import ast
import csv
import json
import shutil
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import nbformat
import pytest

from grading.commands import main
from grading.harness.course import Course
from grading.importer.examples import Examples
from grading.publish.contents import release_tree

SOLUTION = '''
def net(price):
    """Without the tax."""
    with open("rate.txt", encoding="utf-8") as rate:
        return price / (1 + float(rate.read()))


def total(prices):
    return sum(net(price) for price in prices)
'''
TESTS = """
import pytest
from helping import PRICES
from shop import net, total

def test_total():
    assert total(PRICES) == pytest.approx(12)

def test_net():
    assert net(10) == pytest.approx(8)

@pytest.mark.skip
def test_net_later():
    assert net(0) == 1

### BEGIN HIDDEN TESTS
def test_large():
    assert net(4711) == pytest.approx(3768.8)
### END HIDDEN TESTS
"""
IMPORT = ["import", "shop", "--solution", "../mine/answer.py", "--tests", "../mine/checks.py"]
NBGRADER = Path(str(files("nbgrader"))) / "docs/source/user_guide"


@pytest.fixture
def mine(tmp_path, monkeypatch):
    texts = {"answer.py": SOLUTION, "checks.py": TESTS, "rate.txt": "0.25"}
    for folder in ("mine", "course"):
        (tmp_path / folder).mkdir()
    for name, text in (texts | {"helping.py": "PRICES = [5, 10]"}).items():
        (tmp_path / "mine" / name).write_text(text, encoding="utf-8")
    monkeypatch.chdir(tmp_path / "course")
    return tmp_path / "mine"


def scores(out):
    with (out / "grades.csv").open(encoding="utf-8-sig") as table:
        return {row["student"]: float(row["score"]) for row in csv.DictReader(table)}


def test_an_exercise_is_imported_graded_and_published(mine, tmp_path):
    assert main([*IMPORT, "--language", "de"]) == 0
    [shop] = (course := Course(Path.cwd())).assignments()
    assert [(step.function, step.tests) for step in shop.steps] == [
        ("net", {"test_net": 1, "test_net_later": 0, "test_large": 1}),
        ("total", {"test_total": 1}),
    ]
    assert "| Schritt |" in (shop.folder / "README.md").read_text(encoding="utf-8")

    for name, code in {"right": SOLUTION, "slips": SOLUTION.replace("1 +", "1 -")}.items():
        (tmp_path / "class" / name).mkdir(parents=True)
        (tmp_path / "class" / name / "shop.py").write_text(code, encoding="utf-8")
    assert main(["grade", "shop", "../class", "--out", "../out"]) == 0
    assert scores(tmp_path / "out") == {"right": 3, "slips": 1}  # total earns follow-through
    page = tmp_path / "out/feedback/shop/slips.html"
    assert "Verborgener Test 1" in (text := page.read_text(encoding="utf-8"))
    assert "4711" not in text
    assert "test_large" not in text

    assert not [p for p, data in release_tree(course, [shop]).items() if b"test_large" in data]
    assert main(["publish", "../students", "--through", "shop"]) == 0
    subprocess.run(["git", "clone", "-q", "../students", "../home"], check=True)
    assert "Ersetze" in Path("../home/shop.py").read_text(encoding="utf-8")
    shutil.copyfile(mine / "answer.py", "../home/shop.py")
    command = [sys.executable, "-X", "utf8", "-m", "pytest"]
    done = subprocess.run(command, cwd="../home", capture_output=True, encoding="utf-8")
    assert "Punkte: 2/2" in done.stdout
    assert "bis zu 1 dazu" in " ".join(done.stdout.split())


@pytest.mark.parametrize(
    ("addition", "words"),
    [
        ("def test_wrong():\n    assert net(5) == 5", ["test_checks.py:21", "assert 4.0 == 5"]),
        ("import nowhere", ["cannot be loaded", "nowhere"]),
        ("def test_(:", ["checks.py, line 20"]),
    ],
)
def test_what_cannot_work_is_named_and_nothing_is_left(mine, capsys, addition, words):
    (mine / "checks.py").write_text(TESTS + addition, encoding="utf-8")
    assert main(IMPORT) == 2
    said = capsys.readouterr().err
    assert [word for word in words if word not in said] == []
    assert list(Path().iterdir()) == []


def test_a_package_is_found_behind_a_dot_and_in_a_helper(mine):
    (mine / "taxes.py").write_text("import networkx", encoding="utf-8")
    imports = "import taxes\nfrom numpy.linalg import norm\n"
    (mine / "answer.py").write_text(imports + SOLUTION, encoding="utf-8")
    assert main(IMPORT) == 0
    assert Course(Path.cwd()).assignment("shop").packages == ("networkx", "numpy")


def test_every_file_of_examples_counts(tmp_path):
    paths = [tmp_path / "3", tmp_path / "4"]
    for path in paths:
        path.write_text(path.name, encoding="utf-8")
    assert Examples(ast.parse("print(input())"), paths).runs == [["3"], ["4"]]


def test_a_function_with_no_variant_is_named_once(mine, capsys):
    code = "def size(name):\n    return len(open(name).read())\nprint(size('rate.txt'))"
    (mine / "answer.py").write_text(code, encoding="utf-8")
    assert main(IMPORT[:4]) == 2
    said = capsys.readouterr().err
    assert "no variant of it works" in said and "has no example" not in said


def test_nothing_is_overwritten(mine, capsys):
    Path("shop.py").write_text("# mine", encoding="utf-8")
    assert main(IMPORT) == 2
    assert "shop.py exists already" in capsys.readouterr().err
    assert [path.name for path in Path().iterdir()] == ["shop.py"]


def test_build_and_grade_stop_when_the_reference_fails(digits, capsys, tmp_path):
    text = digits.reference.read_text(encoding="utf-8")
    digits.reference.write_text(text.replace("sum(int", "max(int"), encoding="utf-8")
    (tmp_path / "class").mkdir()
    assert main(["build"]) == 2
    assert main(["grade", "digits", "../class", "--out", "../out"]) == 2
    assert capsys.readouterr().err.count("the test test_many_digits") == 2
    assert not (tmp_path / "out").exists()


@pytest.mark.exhaustive
def test_nbgraders_example_gets_nbgraders_marks(mine, tmp_path):
    """The figures are those of `nbgrader autograde` on the same files."""
    submitted = shutil.copytree(NBGRADER / "submitted", tmp_path / "submitted")
    shutil.copytree(submitted / "hacker/ps1", submitted / "bitdiddle/ps2")
    assert main(["import", "ps1", str(NBGRADER / "source/ps1")]) == 0
    assert main(["grade", "ps1", str(submitted), "--out", "../out"]) == 0
    assert scores(tmp_path / "out") == {"bitdiddle": 1.5, "hacker": 3}
    assert main(["publish", "../students", "--through", "ps1"]) == 0


def test_a_test_cell_runs_once_and_may_give_part_of_its_points_or_report_on_stderr(mine, capsys):
    def cell(source, name, **marks):
        marks |= {"grade_id": name, "schema_version": 3}
        return nbformat.v4.new_code_cell(source, metadata={"nbgrader": marks})

    answer = "### BEGIN SOLUTION\nitems = list(open('data.txt').read())\n### END SOLUTION"
    hidden = "items.pop()\n### BEGIN HIDDEN TESTS\nassert items == ['a']\n### END HIDDEN TESTS"
    cells = [cell(answer, "items", solution=True), cell(hidden, "once", grade=True, points=1)]
    cells.append(cell("2 if 'half' not in dir() else 0.5", "part", grade=True, points=2))
    warning = "import sys, warnings\nwarnings.warn('old')"
    report = f"{warning}\nif 'half' in dir(): print('wrong', file=sys.stderr)"
    cells += [
        cell(warning, "warns", grade=True, points=1),
        cell(report, "no", grade=True, points=1),
    ]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), mine / "lists.ipynb")
    (mine / "data.txt").write_text("ab", encoding="utf-8")
    assert main(["import", "lists", str(mine)]) == 0
    cells[0].source += "\nhalf = True"
    nbformat.write(nbformat.v4.new_notebook(cells=cells), "../lists.ipynb")
    capsys.readouterr()
    assert main(["check", "lists", "../lists.ipynb", "--json"]) == 0
    assert [test["score"] for test in json.loads(capsys.readouterr().out)["tests"]] == [
        1,
        0.5,
        1,
        0,
    ]
