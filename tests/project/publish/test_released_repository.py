"""A repository that commit 3da6606 published takes today's update without a conflict.

released.bundle holds tag a1 of `make_course`, as that commit's `publish` wrote it.
"""

import os
import subprocess
import sys
from pathlib import Path

from .helpers import edit, git, save, start_as_student


def test_a_student_merges_the_update_and_keeps_their_points(publish, target, tmp_path):
    git(tmp_path, "clone", "--mirror", Path(__file__).with_name("released.bundle"), target)
    student = start_as_student(target, tmp_path / "student")

    def score():
        command = [sys.executable, "-m", "pytest", "tests/a1"]
        environment = os.environ | {"PYTHONPATH": "", "PYTHONUTF8": "1"}
        done = subprocess.run(
            command, cwd=student, env=environment, capture_output=True, encoding="utf-8"
        )
        return done.stdout.splitlines()[-1]

    edit(student / "digits.py", "raise NotImplementedError", "return 2 * number")
    assert score() == "Score: 2/2"
    save(student)
    publish("a2")
    git(student, "fetch", "--all", "--tags")
    git(student, "merge", "--no-edit", "a2")
    assert not (student / "grading/harness/student.py").exists()
    assert (student / "grading/harness/replay/page.js").exists()
    assert score() == "Score: 2/2" and git(student, "status", "--porcelain") == ""
