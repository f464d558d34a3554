"""A large class's term of three assignments: memory, disk, and the wait for one late student."""

import shutil
import tempfile
import time
from argparse import ArgumentParser
from datetime import UTC, datetime
from pathlib import Path
from statistics import median

from grading.folder import Folder
from grading.harness.course import Assignment, Course
from grading.harness.startup import collect_garbage_seldom
from grading.record.entries import Verdict
from grading.record.ledger import Save, numbered
from solutions.samples.sample_class import write_notebooks

from .whole_class import RUNS, measure


def write_work(assignment: Assignment, folder: Path, variant: int) -> None:
    write_notebooks(assignment, folder, solved=len(assignment.notebook_sources))
    code = assignment.reference.read_text(encoding="utf-8") + f"# Variant {variant}\n"
    (folder / assignment.file).write_text(code, encoding="utf-8")


def late_student(roots: list[Path], outs: list[Path], temporary: Path, what: str) -> None:
    """In turns, since a machine's speed drifts. The first root is ours."""
    times: list[list[float]] = [[] for _ in roots]
    for number in range(RUNS):
        late = temporary / f"late {what} {number}"
        write_work(Course(roots[0]).assignment("a1"), late, -len(what) * RUNS - number)
        for root, out, own in zip(roots, outs, times, strict=True):
            arguments = "a1", str(late), f"--student=student_{number}", "--out", str(out)
            own.append(measure(root, "grading", "grade", *arguments)[0])
    ours, *baseline = map(median, times)
    print(f"One late student in {what}: {ours:.2f} s (target: 10 s)", flush=True)
    for theirs in baseline:
        print(f"  Baseline: {theirs:.2f} s, {theirs / ours:.2f} times ours (target: 1.5)")


def grade_term(
    roots: list[Path], outs: list[Path], names: list[str], students: int, different: int | None
) -> None:
    for name in names:
        with tempfile.TemporaryDirectory() as handins:
            for number in range(students):
                variant = number % (different or students)
                write_work(
                    Course(roots[0]).assignment(name), Path(handins, f"student_{number}"), variant
                )
            runs = [
                measure(root, "grading", "grade", name, handins, "--out", str(out))
                for root, out in zip(roots, outs, strict=True)
            ]
        print("Grading {} of {}: {:.1f} s, {:.0f} MB".format(students, name, *runs[0]), flush=True)


def computing(out: Path, verdicts: int) -> None:
    """Each mark and comment is a save of its own, as from the marking page."""
    folder = Folder(out)
    cells = [c for mark in folder.all_marks() for c in mark.items.values() if c.maximum]
    known = sum(isinstance(entry, Verdict) for entry in folder.ledger.entries)
    for number in range(known, verdicts):
        cell = cells[number // 2 * 7919 % len(cells)]
        said = cell.commented(f"Remark {number}", None, []) if number % 2 else cell.scored(0.5)
        [entry] = numbered([said], datetime.now(UTC), "0")
        folder.ledger.write(f"{entry.id}.{entry.assignment}.json", Save((), (entry,)))
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        (folder := Folder(out)).school  # noqa: B018
        middle = time.perf_counter()
        folder.all_marks()
        times.append((middle - start, time.perf_counter() - start))
    the_class, with_marks = map(median, zip(*times, strict=True))
    print(
        f"With {verdicts} marks and comments: reading the ledger and computing the class "
        f"{the_class:.2f} s, with every mark {with_marks:.2f} s (target for 3000: 1 s)"
    )


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--different", type=int, help="so many hand-ins differ (default: all)")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the output folder here")
    parser.add_argument("--baseline", type=Path, metavar="DIR", help="a checkout to compare with")
    options, course = parser.parse_args(), Course.find()
    roots = [course.root, *filter(None, [options.baseline])]
    with tempfile.TemporaryDirectory() as name:
        temporary, size = Path(name), options.students
        outs = [temporary / f"class-{number}" for number, _ in enumerate(roots)]
        grade_term(roots, outs, ["a1"], size // 3, options.different)
        late_student(roots, outs, temporary, f"a class of {size // 3}")

        outs = [options.keep or temporary / "term", temporary / "baseline"][: len(roots)]
        names = [assignment.name for assignment in course.assignments()]
        grade_term(roots, outs, names, size, options.different)
        late_student(roots, outs, temporary, f"a term of {size} x {len(names)}")
        sheet = "export", "term", str(outs[0]), "--out", str(temporary / "term.csv")
        print(
            "The term sheet: {:.1f} s, {:.0f} MB".format(*measure(course.root, "grading", *sheet))
        )
        size = sum(path.stat().st_size for path in outs[0].rglob("*"))
        print(f"On disk: {size / 2**20:.0f} MB (target for memory and for disk: 1000 MB)")

        collect_garbage_seldom()  # as the commands do
        copy = shutil.copytree(outs[0], temporary / "marked")
        for verdicts in (3000, 30_000):
            computing(copy, verdicts)


if __name__ == "__main__":
    main()
