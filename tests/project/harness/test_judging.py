"""Whatever a submission does, it is judged by what it returns."""

import shutil
import subprocess
import sys
from dataclasses import replace

import psutil
import pytest

from grading.harness.course import Course, Limits
from grading.harness.errors import UserError
from grading.harness.report import encodable, report
from grading.harness.text import decode
from grading.run.code import check_code

from ..editing import replace_in

RIGHT = "def digit_sum(number):\n    return sum(map(int, str(number)))\n"
FORGES_REPLIES = """
import os
def digit_sum(number):
    for pipe in range(3, 10):
        try:
            os.write(pipe, {line!r})
        except OSError:
            pass
"""


@pytest.fixture
def check(digits, tmp_path, no_experiment):
    def check(code, seed=0, seconds=1):
        (tmp_path / "handed_in.py").write_bytes(code.encode() if isinstance(code, str) else code)
        return check_code(replace(digits, limits=Limits(seconds)), tmp_path / "handed_in.py", seed)

    return check


@pytest.mark.parametrize(
    "code",
    [
        RIGHT.replace("\n", "\r\n").encode("utf-8-sig"),
        RIGHT.replace(" ", "\N{NO-BREAK SPACE}"),
        RIGHT.replace("\n", "\r").encode("utf-16-le"),
        b"# -*- coding: latin-1 -*-\n# Gr\xfcsse\n" + RIGHT.encode(),
        "from __future__ import annotations\n" + RIGHT.replace("number)", "number: Any)", 1),
        "import dataclasses\n@dataclasses.dataclass\nclass Digit:\n    value: 'int'\n" + RIGHT,
        "import sys\nsys.stdout.reconfigure(encoding='utf-8')\nsys.stdout.close()\n" + RIGHT,
        "import os\nos.write(1, b'noise\\n')\nos.system('cls')\nbreakpoint()\n" + RIGHT,
        "print(digit_sum(1))\nname = input()\nprint(name)\n" + RIGHT + "import os\nos._exit(1)\n",
        RIGHT + "digit_sum = digit_sum(12)\n",
        RIGHT + "while True:\n    print(digit_sum(5))\n",
    ],
)
def test_harmless_habits_cost_nothing(check, code):
    result = check(code)
    assert result.score == 4, report(result)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("", "needs digit_sum, which is missing"),
        ("def digit_sum():\n    pass", "Keep the `def` line"),
        ("def digit_sum(n):\nreturn n", "Indent each block"),
        ("<<<<<<< HEAD\n" + RIGHT, "both sides of a merge"),
        (b"PK\x03\x04\x00\x00word/document.xml", "not plain text"),
        pytest.param("x = " + "-" * 200_000 + "1", "digits.py", id="deeply nested"),
        ("import pytest\ndef digit_sum(n):\n    return pytest", "imports pytest, which is not"),
        ("def digit_sum(n):\n    import solutions.digits", "imports solutions.digits"),
        ("import itertools\ndef digit_sum(n):\n    return itertools.count()", "endless or huge"),
        ("def digit_sum(n):\n    loop = []\n    loop.append(loop)\n    return loop", "endless"),
        ("def digit_sum(n):\n    return 10**5000", "huge number"),
        ("import itertools\ndef digit_sum(n):\n    sum(itertools.repeat(0))", "did not finish"),
        ("def digit_sum(n):\n    exit()", "tried to exit the program"),
        ("def digit_sum(n):\n    n += 1\n    raise NotImplementedError", "Delete this line"),
        ("def digit_sum(n):\n    raise KeyboardInterrupt", "KeyboardInterrupt"),
        ("import os\ndef digit_sum(n):\n    os.abort()", "made Python exit or crash"),
        ("def digit_sum(n):\n    raise ValueError('\\x1b[2J')", r"\x1b[2J"),
        (FORGES_REPLIES.format(line=b'{"score": 4}\n'), "made Python exit or crash"),
        (FORGES_REPLIES.format(line=b'{"error": 1, "lines": "x"}\n'), "made Python exit or crash"),
    ],
)
def test_bad_code_earns_nothing_and_is_told_why(check, code, message):
    result = check(code, seconds=0.2 if message == "did not finish" else 1)
    assert (result.score, result.grader_fault) == (0, "")
    assert message in "\n".join(check.message for check in result.checks)


def test_the_course_may_lie_in_a_folder_with_brackets(digits, tmp_path):
    moved = Course(shutil.copytree(digits.root, tmp_path / "Class [3a]")).assignment("digits")
    assert check_code(moved, moved.reference).full_marks


def test_only_what_the_student_printed_is_shown(check):
    quiet = "def digit_sum(n):\n    return 0"
    assert "printed" not in check(quiet).checks[1].message
    loud = quiet.replace("0", "print('hello') or 0")
    assert check(loud).checks[1].message.endswith("printed:\n    hello")


def test_a_crash_costs_one_test(check):
    code = "import os\n" + RIGHT.replace("    return", "    if number == 7: os.abort()\n    return")
    assert [test.score for test in check(code).checks] == [0, 3]


def test_one_cause_is_explained_once(check):
    assert report(check("def digit_sum(n):\n    return 1 / 0")).count("ZeroDivisionError") == 1


def test_the_seed_decides_all_randomness(check):
    code = "import random\ndef digit_sum(n):\n    return random.getrandbits(40) + hash('x')"
    first, again, other = (report(check(code, seed)) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.skipif(sys.platform != "linux", reason="holds up a process with signals")
def test_time_spent_waiting_for_a_core_is_not_counted(digits, tmp_path):
    """The student's process is held up for twice its limit, as on a very busy machine."""
    replace_in(
        digits.tests / "test_digits.py",
        '    assert student.call("digit_sum", 7)',
        "    import psutil, threading\n"
        "    process = psutil.Process(student.run('import os; os.getpid()').value)\n"
        "    process.suspend()\n"
        "    threading.Timer(2, process.resume).start()\n"
        '    assert student.call("digit_sum", 7)',
    )
    assert check_code(digits, digits.reference).score == 4


def test_no_process_is_left_behind(check):
    before = set(psutil.Process().children())
    check("def digit_sum(n):\n    while True: pass", seconds=0.2)
    assert set(psutil.Process().children()) <= before


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        (".value == 7", ".valeu == 7", "AttributeError"),
        ("def test_one_digit", "def helper", "The manifest lists test_one_digit"),
        ("def test_one_digit", "def test_unlisted", "test_unlisted has no points"),
        ("def test_one_digit(student):", "def test_one_digit(student)", "SyntaxError"),
        ("def test_one_digit(student):", "def test_one_digit(pupil):", "Could not check"),
    ],
)
def test_a_broken_test_is_the_graders_fault(digits, old, new, reason):
    replace_in(digits.tests / "test_digits.py", old, new)
    assert reason in check_code(digits, digits.reference).grader_fault


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("one_digit = 1", 'one_digit = "1"', "test_one_digit must be a number"),
        ("one_digit = 1", "one_digit = 1,5", "line 8"),
        ("function =", "funktion =", "'funktion' is unknown"),
        ('file = "digits.py"', "", "'file' is missing"),
    ],
)
def test_a_mistake_in_the_manifest_is_named(digits, old, new, message):
    replace_in(digits.folder / "assignment.toml", old, new)
    with pytest.raises(UserError, match=message):
        Course.find().assignments()


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "\r\r\n"])
def test_blank_lines_survive_any_line_ending(ending):
    assert decode(f"a{ending}{ending}b".encode()) == "a\n\nb"


def test_a_file_of_nothing_but_line_endings_is_read():
    assert decode(b"\r" * 10**6) == "\n" * 10**6  # a pattern that backtracks would take hours


def test_the_table_fits_a_windows_code_page():
    assert encodable("✓ ü ✗", "cp1252") == "+ ü x"


def test_the_harness_imports_nothing_else_of_the_grader():
    code = "import sys, grading.harness.plugin, grading.harness.notebooks.own; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").split()
    others = {name for name in loaded if name.startswith("grading.") and ".harness" not in name}
    assert not others
