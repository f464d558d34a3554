"""What a student sees."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from solutions.samples.sample_class import write_notebooks

from ..editing import replace_in

ROOT = Path(__file__).parents[3]


def python(*arguments, **settings):
    environment = os.environ | {"PYTHONUTF8": "1", "PYTHONPATH": str(ROOT)} | settings
    # As for a student, who has none of our other plugins.
    environment |= {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_PLUGINS": "pytest_timeout"}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=environment)


def run_pytest(*arguments):
    return python("-m", "pytest", "-p", "grading.harness.plugin", "tests", *arguments)


def test_the_stub_reads_not_started(digits):
    run = run_pytest()
    assert run.returncode == 1
    assert "not started    0/4" in run.stdout
    assert "Traceback" not in run.stdout and "NotImplementedError" not in run.stdout
    assert run.stdout.splitlines()[-1].startswith("Next: step 1, digit_sum.")


@pytest.mark.parametrize("option", ["-q", "--in-process"])
def test_a_solved_file_ends_with_its_score(digits, option):
    shutil.copy(digits.reference, digits.file)
    run = run_pytest(option)
    ending = ["Score: 4/4", "Next: the notebook last_digit.ipynb"]
    assert (run.returncode, run.stdout.splitlines()[-2:]) == (0, ending)


def test_a_partial_run_shows_no_total(digits):
    whole = run_pytest("--submission", digits.reference, "-k", "digit_sum")
    assert "Score: 4/4" in whole.stdout
    Path(digits.file).write_text("def digit_sum(n):\n    return n", encoding="utf-8")
    assert "Score: 1/4" in run_pytest().stdout
    again = run_pytest("--lf").stdout
    assert "Score" not in again and "?/4" in again and "returned 12, not 3" in again


@pytest.mark.parametrize(
    ("folder", "arguments"), [("assignments/digits/notebooks", []), (".", ["digits.py"])]
)
def test_an_assignments_folder_or_file_stands_for_its_tests(digits, monkeypatch, folder, arguments):
    Path("pytest.ini").write_text("[pytest]\naddopts = -p grading.harness.plugin", encoding="utf-8")
    monkeypatch.chdir(folder)
    assert "Score: 0/4" in python("-m", "pytest", *arguments).stdout


def test_a_file_that_hides_a_module_is_named_and_does_no_harm(digits):
    shutil.copytree(ROOT / "grading/harness", "grading/harness")
    shutil.copy(ROOT / "grading/__init__.py", "grading")
    for name in ("random.py", "queue.py"):
        Path(name).write_text("raise SystemExit('mine')", encoding="utf-8")
    options = [
        "-o",
        "pythonpath=.",
        "-p",
        "grading.harness.plugin",
        "--submission",
        digits.reference,
    ]
    shown = python("-P", "-m", "pytest", "tests", *options, PYTHONPATH="").stdout
    assert "Your file random.py hides the module random" in shown and "Score: 4/4" in shown


SLOW_STEP = """
def test_slow(student):
    assert student.call_often(24, "slow")[0].value == 1
"""


@pytest.mark.exhaustive
def test_bad_news_comes_at_once_and_a_slow_step_behind_it_is_not_waited_for(digits):
    with (digits.folder / "assignment.toml").open("a", encoding="utf-8") as manifest:
        manifest.write('[[step]]\nfunction = "slow"\ntitle = "Slow"\ntests.test_slow = 2\n')
    (digits.tests / "test_slow.py").write_text(SLOW_STEP, encoding="utf-8")
    slow = (
        "def slow():\n    end = time.process_time() + 0.2\n    while time.process_time() < end: "
        "pass\n"
    )
    code = f"import time\ndef digit_sum(n):\n    return n\n{slow}    return digit_sum(1)\n"
    Path(digits.file).write_text(code, encoding="utf-8")
    shown = run_pytest().stdout
    assert shown.index("returned 12, not 3") < shown.index("test_slow.py")
    assert shown.count("returned 12") == 1 and "run: pytest --replay -k digit_sum" in shown
    assert "fix step 1 first    ?/2" in shown and "Score: at least 1/6" in shown
    assert "Score: 3/6" in run_pytest("--wait").stdout


def test_the_replay_is_saved_and_opened(digits):
    Path(digits.file).write_text("def digit_sum(n):\n    return n", encoding="utf-8")
    opener = f"{sys.executable} -c \"print('opened', __import__('sys').argv[1])\" %s"
    shown = python(
        "-m", "pytest", "-p", "grading.harness.plugin", "--rootdir=.", "--replay", BROWSER=opener
    )
    assert f"opened {Path('replay.html').resolve().as_uri()}" in shown.stdout
    assert "digit_sum(12)" in Path("replay.html").read_text(encoding="utf-8")
    assert "nothing to replay" in run_pytest("--replay", "--submission", digits.reference).stdout


@pytest.mark.parametrize(
    "code, reason",
    [("def digit_sum(n)", "has a syntax error"), ("def digit_sum(n): input()", "for input()")],
)
def test_a_failure_without_a_replay_is_named_and_the_old_page_goes(digits, code, reason):
    Path(digits.file).write_text(code, encoding="utf-8")
    Path("replay.html").touch()
    shown = run_pytest("--rootdir=.", "--replay").stdout
    assert reason in shown.partition("cannot be replayed")[2]
    assert not Path("replay.html").exists()


def test_a_fault_of_the_grader_has_its_own_exit_status(digits):
    replace_in(digits.tests / "test_digits.py", ".value == 7", ".valeu == 7")
    run = run_pytest("--submission", digits.reference)
    assert run.returncode == pytest.ExitCode.INTERNAL_ERROR
    assert "could not check" in run.stdout


def test_notebooks_run_only_on_request(digits):
    write_notebooks(digits, digits.notebook_folder, solved=1)
    assert "Notebooks" not in run_pytest().stdout
    shown = run_pytest("--notebooks").stdout
    assert "1 left to your teacher" in shown and "Notebooks: 2/3" in shown


def test_running_the_stub_names_the_next_step(tmp_path):
    file = Path(shutil.copy(ROOT / "model.py", tmp_path))
    assert python("-S", file).stdout.startswith("Next is step 1")
    replace_in(file, '(2, 3)].\n    """\n', '(2, 3)].\n    """\n    return []\n')
    assert python("-S", file).stdout.startswith("Next is step 2")


def test_the_board_has_walls_with_and_without_colour():
    reference = ROOT / "solutions" / "model.py"
    plain = python(reference, FORCE_COLOR="").stdout
    assert plain.isascii() and "\x1b" not in plain and len(plain.splitlines()) == 25
    coloured = python(reference, FORCE_COLOR="1", NO_COLOR="").stdout
    assert "\x1b[38;5" in coloured and "+---" in coloured
