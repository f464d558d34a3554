"""Derive the stubs, the sheets' points and the released notebooks, and check for slips."""

from argparse import ArgumentParser, Namespace

from grading.authoring.build import build, stale_files
from grading.authoring.review import review
from grading.harness.course import Course


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--check", action="store_true", help="write nothing; fail if any is stale")


def run(options: Namespace) -> int:
    from grading.run.reference import refuse_failing_reference

    course = Course.find()
    for doubt in [] if course.is_bundled else review(course):
        print(f"Warning: {doubt}")
    changed = stale_files(course) if options.check else build(course)
    for path in changed:
        print("Stale:" if options.check else "Wrote", path.relative_to(course.root))
    for assignment in [] if options.check else course.assignments():
        refuse_failing_reference(assignment, "The course is not ready", notebooks=True)
    if not changed:
        print("Everything is up to date.")
    return int(options.check and bool(changed))
