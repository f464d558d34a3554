"""The installed package grades outside the checkout, with the course that it bundles."""

import csv
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from grading.harness.course import Course
from solutions.samples.sample_class import write_notebooks

ROOT = Path(__file__).parents[2]


def run(*command, **options):
    done = subprocess.run([*map(str, command)], capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.exhaustive
@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_check_and_grade_run_from_an_installation(origin, tmp_path):
    if origin == "wheel":
        run(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, ROOT)
        package = next(tmp_path.glob("*.whl"))
    elif (ROOT / ".git").exists():
        package = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("needs a clone")
    venv.create(tmp_path / "env")
    paths = sysconfig.get_paths(vars={"base": tmp_path / "env", "platbase": tmp_path / "env"})
    site, scripts = Path(paths["purelib"]), Path(paths["scripts"])
    python = shutil.which("python", path=scripts)
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", package)
    assert [path.name for path in site.iterdir() if path.suffix != ".dist-info"] == ["grading"]
    # The dependencies are borrowed, to spare a second download.
    (site / "borrowed.pth").write_text(sysconfig.get_path("purelib"), encoding="utf-8")

    a1 = Course(ROOT).assignment("a1")
    write_notebooks(a1, tmp_path / "class" / "solved", solved=4)
    file = shutil.copy(a1.reference, tmp_path / "class" / "solved")
    outside = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": "", "PATH": os.defpath}}
    celltower = shutil.which("celltower", path=scripts)
    result = json.loads(run(celltower, "check", "a1", file, "--json", **outside))
    assert (result["score"], result["max_score"]) == (44, 40)
    run(celltower, "grade", "a1", "class", "--out", "marks", **outside)
    grades = (tmp_path / "marks" / "grades.csv").read_text(encoding="utf-8").splitlines()
    assert [(row["score"], row["max_score"]) for row in csv.DictReader(grades)] == [("62", "60")]
