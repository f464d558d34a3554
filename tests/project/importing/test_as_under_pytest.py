"""A teacher's own tests give the marks that plain pytest gives."""

import ast
import random
import shutil
import subprocess
import sys
from contextlib import chdir, suppress
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from grading.commands import main
from grading.harness.course import Course
from grading.harness.diagnosis.edits import edits_of
from grading.run.code import check_code
from grading.run.second_witness import beyond_reach
from grading.support.files import write_tree

from .exercises import FILES, SHOP

pytestmark = pytest.mark.usefixtures("no_experiment")


def imported(folder, files, solution, *tests):
    write_tree(folder / "mine", {name: text.encode() for name, text in files.items()})
    (folder / "course").mkdir()
    paths = [f"../mine/{name}" for name in (solution, *tests)]
    with chdir(folder / "course"):
        assert main(["import", "it", "--solution", paths[0], "--tests", *paths[1:]]) == 0
    return replace(Course(folder / "course").assignment("it"), follow_through=False)


def checks_of(assignment, code, folder):
    (folder / assignment.file).write_text(code, encoding="utf-8")
    return check_code(assignment, folder / assignment.file).checks


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return imported(tmp_path_factory.mktemp("shop"), FILES, "shop.py", "test_shop.py")


def passed_under_pytest(shop, code, folder):
    shutil.copytree(shop.root.with_name("mine"), folder)
    (folder / "shop.py").write_text(code, encoding="utf-8")
    command = [sys.executable, "-m", "pytest", "--disable-plugin-autoload", "--junit-xml=out.xml"]
    command += ["-ppytest_asyncio.plugin", "-pno:cacheprovider", "--tb=no"]
    subprocess.run(command, cwd=folder, capture_output=True, timeout=60)
    cases = list(ElementTree.parse(folder / "out.xml").iter("testcase"))
    names = [case.get("name").partition("[")[0] for case in cases]
    return set(names) - {name for name, case in zip(names, cases, strict=True) if len(case)}


def mutant(seed):
    """With a small edit in each of four functions."""
    chance, tree = random.Random(seed), ast.parse(SHOP)
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    for function in chance.sample(functions, 4):
        for edit in chance.sample(edits := list(edits_of(function, tree)), min(len(edits), 1)):
            with edit.made():
                edited = ast.parse(ast.unparse(ast.fix_missing_locations(function)))
            with suppress(SyntaxError):  # such as a `break` outside a loop
                compile(edited, "", "exec")
                function.body = edited.body[0].body
    return ast.unparse(tree)


SLIPS = {
    "none": ("", ""),
    "shared rows": ("[[0] * n for _ in range(n)]", "[[0] * n] * n"),
    "shared default": ("lines=None", "lines=[]"),
    "a copy is sorted": ("items.sort()", "sorted(items)"),
}
CODES = [pytest.param(SHOP.replace(*slip), id=name) for name, slip in SLIPS.items()]
CODES += [
    pytest.param(mutant(seed), id=f"seed {seed}", marks=[pytest.mark.exhaustive] * (seed > 0))
    for seed in range(20)
]


@pytest.mark.parametrize("code", CODES)
def test_each_test_has_pytests_verdict(shop, code, tmp_path):
    checks = checks_of(shop, code, tmp_path)
    assert {c.name for c in checks if c.score} == passed_under_pytest(
        shop, code, tmp_path / "plain"
    )
    assert [check.doubt for check in checks if check.doubt] == []


def test_the_second_witness_takes_the_tests_that_need_only_values(shop):
    tests = {name for step in shop.steps for name in step.tests}
    assert tests - beyond_reach(shop).keys() == {
        *("test_values", "test_objects", "test_named_tuples_and_enums", "test_errors"),
        *("test_first_log", "test_second_log", "test_rows"),
    }


@pytest.mark.parametrize("options", [[], ["--in-process"]])
@pytest.mark.exhaustive
def test_at_home_the_first_witness_is_enough(shop, tmp_path, options):
    with chdir(shop.root):
        assert main(["publish", str(tmp_path / "out.zip"), "--through", "it"]) == 0
    shutil.unpack_archive(tmp_path / "out.zip", tmp_path / "home")
    home = next((tmp_path / "home").rglob("pytest.ini")).parent
    assert "pytest-asyncio" in (home / "requirements.txt").read_text(encoding="utf-8")
    (home / "shop.py").write_text(SHOP.replace(*SLIPS["shared rows"]), encoding="utf-8")
    command = [sys.executable, "-X", "utf8", "-m", "pytest", *options]
    said = subprocess.run(command, cwd=home, capture_output=True, encoding="utf-8").stdout
    assert "Score: 20/21" in said and "rows is [[1, 0], [1, 0]]" in said


TWICE, ONCE = "def twice(n):\n    return n + n", "def twice(n):\n    return n"
RUN = "import subprocess, sys\nfrom pathlib import Path\ndef test_it():\n    "
LAYOUTS = {
    "a package": {
        "lesson/twice.py": TWICE,
        "lesson/tests/test_dotted.py": "import lesson.twice\n"
        "def test_it(): assert lesson.twice.twice(2) == 4",
        "lesson/tests/test_relative.py": "from ..twice import twice\n"
        "def test_it(): assert twice(2) == 4",
        **dict.fromkeys(["lesson/__init__.py", "lesson/tests/__init__.py"], ""),
    },
    "tests in a folder": {
        "twice.py": f"{TWICE}\nprint(twice(int(input())))",
        "tests/test_it.py": RUN + "for case in Path(__file__).parent.glob('*.in'):\n"
        "        command = [sys.executable, Path(__file__).parents[1] / 'twice.py']\n"
        "        assert int(subprocess.check_output(command, stdin=case.open())) == 42\n"
        "    assert case",
        "tests/1.in": "21",
    },
    "the file in a folder": {
        "src/twice.py": f"{TWICE}\nprint(twice(21))",
        "test_it.py": RUN + "assert subprocess.getoutput('python src/twice.py') == '42'",
    },
    "helpers and pairs of files": {
        "twice.py": TWICE,
        "test_it.py": "from pathlib import Path\nfrom helping.reading import number\n"
        "from twice import twice\ndef test_it(record_property):\n"
        "    [case] = Path().glob('*.in')\n"
        "    assert twice(number(case)) == number(case.with_suffix('.out'))",
        "helping/reading.py": "def number(path): return int(path.read_text())",
        **{"1.in": "2", "1.out": "4"},
    },
    "pandas": {
        "twice.py": TWICE,
        "test_it.py": "import pandas as pd\nfrom twice import twice\ndef test_it():\n"
        "    pd.testing.assert_series_equal(twice(pd.Series([1])), pd.Series([2]))",
    },
}


@pytest.mark.parametrize("files", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.exhaustive
def test_the_tests_find_things_where_the_teacher_had_them(files, tmp_path):
    solution, *others = files
    assignment = imported(tmp_path, files, solution, *(n for n in others if "test_" in n))
    assert all(c.score for c in checks_of(assignment, files[solution], tmp_path))
    wrong = files[solution].replace(TWICE, ONCE)
    assert not any(c.score for c in checks_of(assignment, wrong, tmp_path))


def test_gradescopes_decorators_hold(tmp_path, capsys):
    tests = """import unittest
from gradescope_utils.autograder_utils.decorators import partial_credit, visibility, weight
from twice import twice
class TestIt(unittest.TestCase):
    @weight(6)
    @visibility("hidden")
    def test_large(self): self.assertEqual(twice(617), 1234)
    @partial_credit(4)
    def test_some(self, set_score=None): set_score((twice(0) == 0) + 3 * (twice(3) == 6))
"""
    files = {"twice.py": TWICE, "test_it.py": tests}
    checks = checks_of(imported(tmp_path, files, *files), ONCE, tmp_path)
    assert [(c.score, c.points, c.is_hidden) for c in checks] == [(0, 6, True), (1, 4, False)]
    with chdir(tmp_path / "course"):
        main(["check", "it", "../twice.py", "--json"])
    assert capsys.readouterr().out.count('"visibility": "after_published"') == 1
