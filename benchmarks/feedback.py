"""How much longer a student waits for a failing `pytest` than for a passing one."""

import tempfile
from pathlib import Path
from statistics import median

from grading.harness.course import Course
from solutions.samples.slips import slips

from .quick_run import seconds, students_clone


def main() -> None:
    course = Course.find()
    with tempfile.TemporaryDirectory() as temporary:
        clone, a1 = students_clone(course, Path(temporary, "clone")), course.assignment("a1")
        passing, added = median(seconds(clone, a1.reference) for _ in range(3)), []
        for slip in [each for each in slips(course, "held_out") if each.assignment == a1][::3]:
            (file := Path(temporary, a1.file)).write_text(slip.code, encoding="utf-8")
            added.append(seconds(clone, file) - passing)
            print(f"{slip.name}: {added[-1]:+.1f} s")
        print(f"A failing pytest: {median(added):+.1f} s at the median (target: 1, if none hangs)")


if __name__ == "__main__":
    main()
