"""The portable sandbox beside the kernel's: its time and memory, and whether its marks differ."""

import csv
import shutil
import tempfile
from argparse import ArgumentParser
from pathlib import Path

from grading.harness.course import Assignment, Course
from solutions.samples import samples

from .whole_class import grade, measure, write_class


def compare(what: str, assignment: Assignment, folder: Path) -> None:
    """`folder` holds the hand-ins."""
    kinds, marks = ("kernel", "portable"), []
    runs = [grade(assignment, folder, kind, f"--sandbox={kind}", "--seed=1") for kind in kinds]
    for kind in kinds:
        with (folder / kind / "grades.csv").open(encoding="utf-8") as table:
            marks.append({row["student"]: row["score"] for row in csv.DictReader(table)})
    differing = {name: (own, marks[1][name]) for name, own in marks[0].items() - marks[1].items()}
    (seconds, _), (portable, megabytes) = runs
    print(f"{what}: {len(marks[0])} marks, of which these differ: {differing or 'none'}")
    print(
        f"  {portable:.1f} s, {portable / seconds:.2f} times as long, {megabytes:.0f} MB",
        flush=True,
    )


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=30, help="(target: 3 times, 2000 MB)")
    parser.add_argument("--samples", nargs="*", default=[], metavar="ASSIGNMENT")
    parser.add_argument("--exercism", type=Path, nargs="*", default=[], metavar="EXERCISE")
    options, course = parser.parse_args(), Course.find()
    with tempfile.TemporaryDirectory() as name:
        if options.students:
            write_class(course.assignment("a1"), Path(name, "class", "handins"), options.students)
            compare("The class", course.assignment("a1"), Path(name, "class"))
        for assignment in map(course.assignment, options.samples):
            for sample in samples(assignment):
                (folder := Path(name, assignment.name, "handins", sample.name)).mkdir(parents=True)
                sample.write(folder)
            compare(f"The samples of {assignment.name}", assignment, Path(name, assignment.name))
        for exercise in map(Path.resolve, options.exercism):
            [tests], [solution] = exercise.glob("*_test.py"), exercise.glob("**/example.py")
            stub = exercise / tests.name.replace("_test", "")
            for file in (stub, solution):
                (folder := Path(name, stub.stem, "handins", file.stem)).mkdir(parents=True)
                shutil.copyfile(file, folder / stub.name)
            (root := Path(name, stub.stem, "course")).mkdir()
            files = f"--solution={solution}", f"--tests={tests}", f"--stub={stub}"
            measure(root, "grading", "import", "it", *files)
            compare(exercise.name, Course(root).assignment("it"), root.parent)


if __name__ == "__main__":
    main()
