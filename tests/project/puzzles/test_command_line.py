"""`python solver.py`, from the options to the saved page."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from assignments.toolkit.command_line import Parts, main
from assignments.toolkit.words import common_words, known_words
from solutions.model import Model
from solutions.puzzle import fill_regions, read_words
from solutions.solver import generate, solve

ROOT = Path(__file__).parents[3]
REFERENCE = Parts(Model, fill_regions, read_words, solve, generate)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(arguments, **files):
        for name, text in files.items():
            Path(name).write_text(text, encoding="utf-8")
        main(REFERENCE, arguments.split())
        return capsys.readouterr().out

    return run


def printed_rows(output):
    return [row.replace(" ", "").lower() for row in re.findall(r"(?m)^\w(?: \w)+$", output)]


def saved_letters(name):
    return "".join(re.findall(r"<td>(\w)</td>", Path(name).read_text("utf-8"))).lower()


def python(*arguments, folder, **environment):
    command = [sys.executable, "-X", "utf8", *arguments]
    options = {"cwd": folder, "env": os.environ | environment, "encoding": "utf-8"}
    return subprocess.check_output(command, **options)


@pytest.mark.parametrize("language", ["en", "de"])
def test_a_new_puzzle_has_one_solution_of_common_words(run, language):
    rows = printed_rows(run(f"--seed 1 --language {language}"))
    assert list(map(len, rows)) == [7] * 12
    [solution] = solve(rows, known_words(language))
    words = read_words(rows, solution)
    assert set(words) <= set(common_words(language))
    assert saved_letters("puzzle-1.html") == "".join(rows)
    assert f'<html lang="{language}"' in Path("puzzle-1.html").read_text("utf-8")


def test_own_words_are_checked_against_the_known_ones(run):
    """BOOKSHOP is also BOOK and SHOP, so it is never the puzzle."""
    with pytest.raises(SystemExit, match="Gave up after 1000 boards. None had exactly one"):
        run("--size 8x1 --words mine", mine="bookshop")
    output = run("--size 8x1 --words mine --out page.html", mine="bookshop Zyzzyvas ox")
    assert printed_rows(output) == ["zyzzyvas"]
    assert "Skipped 1 of your entries, such as 'ox'" in output
    assert saved_letters("page.html") == "zyzzyvas"


def test_too_few_words(run):
    with pytest.raises(SystemExit, match="(?s)too few words of . letters.*smaller --size"):
        run("--size 3x3 --words mine", mine="tree bird")


def test_solving(run):
    output = run("--solve typed", typed="FPLA\nRINE\nENTA\nDREA")
    assert output.endswith("friend planet area\n\nThis is the only solution.\n")
    assert "There are 2 solutions" in run("--solve typed", typed="bookshop")
    with pytest.raises(SystemExit, match="No solution"):
        run("--solve typed", typed="zyzzyvas")
    assert "only solution" in run("--solve typed --words typed")


def test_a_typed_puzzle_with_one_solution_becomes_a_page(run):
    assert "open mine.html" in run("--solve typed --language de --out mine.html", typed="Grö\nße")
    assert saved_letters("mine.html") == "grösse"
    with pytest.raises(SystemExit, match="No page was saved"):
        run("--solve typed --out two.html", typed="bookshop")
    assert not Path("two.html").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--size big", "Write it like 7x12"),
        ("--size 1x3", "4 to 200 cells"),
        ("--size 30x30", "4 to 200 cells"),
        ("--out solver.py", "end 'solver.py' with .html"),
        ("--solve nowhere.txt", "Cannot read nowhere.txt"),
        ("--words .", "Cannot read ."),
    ],
)
def test_bad_options(run, capsys, arguments, message):
    with pytest.raises(SystemExit, match="2"):
        run(arguments)
    assert message in capsys.readouterr().err


def test_a_wrong_generate_prints_no_puzzle():
    with pytest.raises(SystemExit, match="finds 2 solutions"):
        main(REFERENCE._replace(generate=lambda *_: ["bookshop"]), [])


def test_a_page_that_cannot_be_saved(run):
    with pytest.raises(SystemExit, match="Choose another place with --out"):
        run("--size 2x2 --out nowhere/page.html")


def test_the_teacher_gets_the_same_puzzle_from_the_same_seed(tmp_path):
    command = ["-S", ROOT / "solutions/solver.py", "--seed=5"]  # -S: as if nothing were installed
    first, second = (python(*command, folder=tmp_path, PYTHONHASHSEED=n) for n in "12")
    assert len(printed_rows(first)) == 12
    assert first == second


def test_a_student_is_led_from_file_to_file(tmp_path):
    for folder in ("assignments", "grading/harness"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for file in ("model.py", "puzzle.py", "solver.py"):
        shutil.copy(ROOT / file, tmp_path)
    for file, function in [
        ("solver.py", "find_words"),
        ("model.py", "grid_edges"),
        ("puzzle.py", "region_cells"),
    ]:
        assert f"Write {function} in {file}" in python("solver.py", folder=tmp_path)
        shutil.copy(ROOT / "solutions" / file, tmp_path)
    assert len(printed_rows(python("solver.py", folder=tmp_path))) == 12
    assert len(python("puzzle.py", folder=tmp_path).splitlines()[-1].split()) >= 84 / 8
