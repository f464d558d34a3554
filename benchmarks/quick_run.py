"""How long a student waits for `pytest`, beside the same tests in-process and a baseline."""

import subprocess
import sys
import time
from argparse import ArgumentParser
from pathlib import Path
from statistics import median

from grading.harness.course import Assignment, Course

RUNS = 7


def seconds(assignment: Assignment, *options: str) -> float:
    """With the grader that lies beside the assignment."""
    command = [sys.executable, "-m", "pytest", str(assignment.tests), *options]
    start = time.perf_counter()
    subprocess.run(
        [*command, f"--submission={assignment.reference}"],
        cwd=assignment.root,
        check=True,
        capture_output=True,
    )
    return time.perf_counter() - start


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--baseline", type=Path, metavar="DIR", help="a checkout to compare with")
    baseline = parser.parse_args().baseline
    print("Targets for a1: 3 s at most, and at most 1.5 times the time in-process")
    for assignment in Course.find().assignments():
        pairs = [(seconds(assignment), seconds(assignment, "--in-process")) for _ in range(RUNS)]
        apart, inside = map(median, zip(*pairs, strict=True))
        ratio = apart / inside
        print(f"{assignment.name}: {apart:.2f} s, in-process {inside:.2f} s, {ratio:.2f} times")
    if baseline:
        both = [course.assignment("a1") for course in (Course.find(), Course(baseline.resolve()))]
        runs = [[seconds(assignment) for assignment in both] for _ in range(RUNS)]
        ours, earlier = map(median, zip(*runs, strict=True))
        print(f"a1's baseline: {earlier:.2f} s, {earlier / ours:.2f} times ours (target: 1.4)")


if __name__ == "__main__":
    main()
