"""Give assignments to students, as tags in a git repository."""

import argparse

from grading.harness.course import Course
from grading.harness.text import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("target", metavar="TARGET", help="a folder, created if missing, or a git remote")
    add("--through", required=True, metavar="NAME", help="the last assignment to publish")
    add("--solutions", metavar="NAME", help="also publish the solutions up to this assignment")
    add(
        "--language", metavar="CODE", help="what students read, such as de; the target remembers it"
    )
    add(
        "--dry-run", action="store_true", help="run the checks and list the files, but send nothing"
    )


def run(options: argparse.Namespace) -> int:
    from grading.publish.publishing import publish
    from grading.publish.target import Target

    course = Course.find()
    target = Target.find(options.target, course)
    report = publish(
        course, target, options.through, options.solutions, options.dry_run, options.language
    )
    for line in report:
        print(printable(line))
    return 0
