"""A large class's term of three assignments: memory, disk, and the wait for one late student."""

import shutil
import tempfile
from argparse import ArgumentParser
from pathlib import Path

from grading.harness.course import Assignment, Course
from solutions.samples.sample_class import write_notebooks

from .whole_class import measure


def write_work(assignment: Assignment, folder: Path, variant: int) -> None:
    write_notebooks(assignment, folder, solved=len(assignment.notebook_sources))
    code = assignment.reference.read_text(encoding="utf-8") + f"# Variant {variant}\n"
    (folder / assignment.file).write_text(code, encoding="utf-8")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--different", type=int, help="so many hand-ins differ (default: all)")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the output folder here")
    options = parser.parse_args()
    course = Course.find()
    with tempfile.TemporaryDirectory() as temporary:
        out = options.keep or Path(temporary, "marks")

        def report(what: str, *arguments: object) -> None:
            seconds, megabytes = measure(course.root, "grading", *map(str, arguments))
            print(f"{what}: {seconds:.1f} s, {megabytes:.0f} MB", flush=True)

        for assignment in course.assignments():
            handins = Path(temporary, assignment.name)
            for number in range(options.students):
                variant = number % (options.different or options.students)
                write_work(assignment, handins / f"student_{number}", variant)
            report(f"Grading {assignment.name}", "grade", assignment.name, handins, "--out", out)
            shutil.rmtree(handins)
        write_work(course.assignment("a1"), late := Path(temporary, "late"), -1)
        report(
            "One late student (target: 10 s)", "grade", "a1", late, "--student=late", "--out", out
        )
        report("The term sheet", "export", "term", out, "--out", Path(temporary, "term.csv"))
        size = sum(path.stat().st_size for path in out.rglob("*"))
        print(f"On disk: {size / 2**20:.0f} MB (target for memory and for disk: 1000 MB)")


if __name__ == "__main__":
    main()
