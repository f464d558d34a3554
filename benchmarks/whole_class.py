"""Grading a class, beside plain `nbgrader autograde` on the same notebooks and code checks."""

import csv
import os
import shutil
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import cycle
from pathlib import Path
from statistics import median

import nbformat
import psutil

from grading.course.notebooks import KERNEL, nbgrader_metadata, read_source
from grading.harness.course import Assignment, Course
from solutions.samples import samples
from solutions.samples.sample_class import write_notebooks

# None of these hangs: plain nbgrader would wait for its timeout, which would flatter us.
MIX = ["follows_the_lesson", "digs_a_maze", "rows_wrap_around", "numbers_from_one", "path_jumps"]
# Python keeps its compiled files, as on most computers.
ENVIRONMENT = {name: os.environ[name] for name in os.environ.keys() - {"PYTHONDONTWRITEBYTECODE"}}
RUNS = 3
CODE_CHECKS = """import pytest, sys
sys.path.insert(0, {root!r})
options = ["-q", "--in-process", "--submission=model.py", "-pno:cacheprovider"]
assert pytest.main([{tests!r}, *options]) == 0"""


def write_class(assignment: Assignment, folder: Path, size: int) -> None:
    mix = [sample for sample in samples(assignment) if sample.name in MIX]
    write_notebooks(assignment, folder.with_name("solved"), solved=len(assignment.notebook_sources))
    for number, sample in zip(range(size), cycle(mix), strict=False):
        student = folder / f"{sample.name}_{number}"
        shutil.copytree(folder.with_name("solved"), student)
        with sample.write(student).open("a", encoding="utf-8") as file:
            file.write(f"# Copy {number}\n")


def write_nbgrader_course(assignment: Assignment, handins: Path, root: Path) -> None:
    source = root / "source" / assignment.name
    source.mkdir(parents=True)
    for path in assignment.notebook_sources:
        nbformat.write(read_source(path), source / f"{path.stem}.ipynb")
    checks = CODE_CHECKS.format(root=str(assignment.root), tests=str(assignment.tests))
    metadata = {"nbgrader": nbgrader_metadata("code", "test", assignment.code_points)}
    cell = nbformat.v4.new_code_cell(checks, metadata=metadata)
    notebook = nbformat.v4.new_notebook(cells=[cell], metadata={"kernelspec": KERNEL})
    nbformat.write(notebook, source / "code.ipynb")
    measure(root, "nbgrader", "generate_assignment", assignment.name)
    for student in handins.iterdir():
        submitted = shutil.copytree(student, root / "submitted" / student.name / assignment.name)
        shutil.copy(root / "release" / assignment.name / "code.ipynb", submitted)


def measure(folder: Path, *module: str) -> tuple[float, float]:
    """Seconds, and the peak of the resident megabytes of all its processes together."""
    start, peak = time.perf_counter(), 0
    quiet = subprocess.DEVNULL
    # nbgrader runs the program `alembic`, which lies beside this Python.
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    process = psutil.Popen(
        [sys.executable, "-m", *module],
        cwd=folder,
        env=ENVIRONMENT | {"PATH": path},
        stdout=quiet,
        stderr=quiet,
    )
    while process.poll() is None:
        with suppress(psutil.Error, psutil.TimeoutExpired):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
            process.wait(0.5)
    if process.returncode:
        sys.exit(f"{' '.join(module)} failed.")
    return time.perf_counter() - start, peak / 2**20


def grade(
    assignment: Assignment, folder: Path, out: str = "marks", *options: str
) -> tuple[float, float]:
    """With the grader that lies beside the assignment."""
    options = (str(folder / "handins"), "--out", str(folder / out), "--require-sandbox", *options)
    return measure(assignment.root, "grading", "grade", assignment.name, *options)


@contextmanager
def one_core() -> Iterator[None]:
    """For this process, and all that it starts."""
    cores = psutil.Process().cpu_affinity()
    psutil.Process().cpu_affinity(cores[:1])
    try:
        yield
    finally:
        psutil.Process().cpu_affinity(cores)


def mean_score(grades: Path) -> float:
    rows = list(csv.DictReader(grades.read_text(encoding="utf-8").splitlines()))
    return sum(float(row["score"]) for row in rows) / len(rows)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=30)
    parser.add_argument("--runs", type=int, default=RUNS)
    parser.add_argument("--large", type=int, default=300, help="a second class; 0 leaves it out")
    parser.add_argument("--baseline", type=Path, metavar="DIR", help="a checkout to compare with")
    options = parser.parse_args()
    a1 = Course.find().assignment("a1")
    with tempfile.TemporaryDirectory() as temporary:
        small, large, plain = (Path(temporary, name) for name in ("small", "large", "plain"))
        write_class(a1, small / "handins", options.students)
        baseline = options.baseline and Course(options.baseline).assignment("a1")
        ours, earlier = [], []
        for number in range(options.runs):  # in turns, since a machine's speed drifts
            ours.append(grade(a1, small, f"marks-{number}"))
            earlier += [grade(baseline, small, f"baseline-{number}")[0]] if baseline else []
        first, megabytes = map(median, zip(*ours, strict=True))
        print(f"{options.students} students: {first:.1f} s, {megabytes:.0f} MB", flush=True)
        again, _ = grade(a1, small, "marks-0")
        print(f"Again: {again:.1f} s, {again / first:.1%} of that (target: 10 %)", flush=True)
        if baseline:
            ratios = sorted(before / now for before, (now, _) in zip(earlier, ours, strict=True))
            times = ", ".join(f"{ratio:.2f}" for ratio in ratios)
            print(f"Baseline: {median(earlier):.1f} s, {times} times ours")
            print(f"Its mean score: {mean_score(small / 'baseline-0' / 'grades.csv'):.1f}")

        with one_core():
            alone, _ = grade(a1, small, "one-core")
            print(f"On one core: {alone:.1f} s", flush=True)
            if baseline:
                before, _ = grade(baseline, small, "one-core-baseline")
                print(f"Baseline there: {before:.1f} s, {before / alone:.2f} times ours")

        write_nbgrader_course(a1, small / "handins", plain)
        theirs, _ = measure(plain, "nbgrader", "autograde", a1.name)
        print(f"nbgrader autograde: {theirs:.1f} s, {theirs / first:.2f} times ours (target: 9)")
        print(f"That is {theirs / alone:.2f} times ours on one core")
        measure(plain, "nbgrader", "export")
        scores = [mean_score(folder / "grades.csv") for folder in (small / "marks-0", plain)]
        print("Mean score {:.1f}; theirs, with no part marks for code, {:.1f}".format(*scores))

        if options.large:
            write_class(a1, large / "handins", options.large)
            seconds, megabytes = grade(a1, large)
            share = seconds / options.large / (first / options.students)
            print(f"{options.large} students: {seconds:.0f} s, {share:.0%} of the time for each")
            print(f"(target: 120 %), in {megabytes:.0f} MB (target: 1000)")


if __name__ == "__main__":
    main()
