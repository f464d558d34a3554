"""How long a student waits for `pytest`, beside the same tests in-process and a baseline."""

import shutil
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser
from pathlib import Path
from statistics import median

from grading.harness.course import Course

from .whole_class import ENVIRONMENT

RUNS = 7


def students_clone(course: Course, folder: Path) -> Path:
    """As that course's own grader publishes a1."""
    publish = [sys.executable, "-m", "grading", "publish", f"{folder}.git", "--through=a1"]
    for command in (publish, ["git", "clone", f"{folder}.git", str(folder)]):
        subprocess.run(command, cwd=course.root, check=True, capture_output=True)
    return folder


def seconds(clone: Path, file: Path, *options: str) -> float:
    shutil.copyfile(file, clone / "model.py")
    start = time.perf_counter()
    command = [sys.executable, "-m", "pytest", *options]
    run = subprocess.run(command, cwd=clone, env=ENVIRONMENT, capture_output=True)
    if b"Score" not in run.stdout:
        sys.exit(f"pytest gave no score in {clone}.")
    return time.perf_counter() - start


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--baseline", type=Path, metavar="DIR", help="a checkout to compare with")
    parser.add_argument("--wrong", type=Path, metavar="FILE", help="a slow, wrong a1 for both")
    options = parser.parse_args()
    reference = Course.find().assignment("a1").reference
    with tempfile.TemporaryDirectory() as temporary:
        ours = students_clone(Course.find(), Path(temporary, "ours"))
        runs = [
            (seconds(ours, reference), seconds(ours, reference, "--in-process"))
            for _ in range(RUNS)
        ]
        apart, inside = map(median, zip(*runs, strict=True))
        print(f"a1: {apart:.2f} s (target: 3), {apart / inside:.2f} times in-process (target: 1.5)")
        if not options.baseline:
            return
        theirs = students_clone(Course(options.baseline.resolve()), Path(temporary, "theirs"))
        for file, times, target in [(reference, RUNS, 1.3), (options.wrong, 1, 5)]:
            if file:
                runs = [(seconds(ours, file), seconds(theirs, file)) for _ in range(times)]
                now, before = map(median, zip(*runs, strict=True))
                print(f"{file.name}: {now:.2f} s, and {before:.2f} s with the baseline")
                print(f"That is {before / now:.2f} times as fast (target: {target})")


if __name__ == "__main__":
    main()
