"""How much longer a student waits for a failing `pytest` than for the same without its slip."""

import tempfile
from pathlib import Path
from statistics import median

from grading.harness.course import Course
from solutions.samples.slips import correct_code, slips

from .quick_run import seconds, students_clone
from .whole_class import RUNS


def main() -> None:
    course = Course.find()
    with tempfile.TemporaryDirectory() as temporary:
        clone, a1 = students_clone(course, Path(temporary, "clone")), course.assignment("a1")
        added = []
        for slip in [each for each in slips(course, "held_out") if each.assignment == a1][::3]:
            file, waits = Path(temporary, a1.file), []
            for code in [correct_code(a1, slip.solution), slip.code] * RUNS:
                file.write_text(code, encoding="utf-8")
                waits.append(seconds(clone, file))
            added.append(median(waits[1::2]) - median(waits[::2]))
            print(f"{slip.name}: {added[-1]:+.1f} s")
        print(f"A failing pytest: {median(added):+.1f} s at the median (target: 1, if none hangs)")


if __name__ == "__main__":
    main()
