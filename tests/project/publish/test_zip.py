"""A release as a zip, for students without git."""

import shutil
import subprocess
import sys
from pathlib import Path

from grading.commands import main


def test_a_later_zip_leaves_the_students_work_alone(digits, tmp_path):
    def publish_and_unpack():
        assert main(["publish", "../digits.zip", "--through", "digits"]) == 0
        shutil.unpack_archive("../digits.zip", tmp_path / "downloads")

    publish_and_unpack()
    [home] = (tmp_path / "downloads").iterdir()
    assert "but no git" in (home / "assignments/digits/README.md").read_text(encoding="utf-8")
    assert not (home / "solutions").exists()
    shutil.copyfile(digits.reference, home / "digits.py")
    publish_and_unpack()
    command = [sys.executable, "-X", "utf8", "-m", "pytest"]
    done = subprocess.run(command, cwd=home, capture_output=True, encoding="utf-8")
    assert "Score: 4/4" in done.stdout


def test_another_zip_is_not_overwritten(digits, capsys):
    Path("../download.zip").write_bytes(b"the class's work")
    assert main(["publish", "../download.zip", "--through", "digits"]) == 2
    assert "Choose another name" in capsys.readouterr().err
    assert Path("../download.zip").read_bytes() == b"the class's work"
