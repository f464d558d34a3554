"""What finding the line and follow-through marks cost in time, beside a baseline."""

import tempfile
from argparse import ArgumentParser
from pathlib import Path
from statistics import median

from grading.harness.course import Course
from solutions.samples.sample_class import write_notebooks
from solutions.samples.slips import slips

from .quick_run import seconds, students_clone
from .whole_class import grade


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("baseline", type=Path, metavar="DIR", help="a checkout to compare with")
    courses = Course.find(), Course(parser.parse_args().baseline.resolve())
    a1, earlier = (course.assignment("a1") for course in courses)
    with tempfile.TemporaryDirectory() as temporary:
        folder, files = Path(temporary), []
        for slip in (each for each in slips(courses[0], "held_out") if each.assignment == a1):
            write_notebooks(a1, student := folder / "handins" / slip.name, len(a1.notebook_sources))
            (student / a1.file).write_text(slip.code, encoding="utf-8")
            files.append(student / a1.file)

        now, before = grade(a1, folder)[0], grade(earlier, folder, "baseline")[0]
        print(f"{len(files)} students with a slip each: {now:.0f} s, baseline {before:.0f} s")
        print(f"That is {now / before:.2f} times as long (target: at most 1.5)", flush=True)

        ours, theirs = (students_clone(c, folder / f"clone{n}") for n, c in enumerate(courses))
        for what, chosen in (("passing", [a1.reference] * 5), ("failing", files[::3])):
            added = [seconds(ours, file) - seconds(theirs, file) for file in chosen]
            print(f"A {what} pytest: {median(added):+.2f} s, and at most {max(added):+.2f} s")
        print("(targets: nothing, and at most 2 s)")


if __name__ == "__main__":
    main()
