"""Give assignments to students, as tags in a git repository or as a zip."""

import argparse
from pathlib import Path

from grading.harness.course import Course
from grading.harness.errors import UserError
from grading.harness.language import known, published_language
from grading.harness.text import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("target", metavar="TARGET", help="a folder, created if missing, a git remote, or a .zip")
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
    from grading.publish.without_git import publish_zip

    course = Course.find()
    if options.target.lower().endswith(".zip"):
        if options.solutions:
            raise UserError("A zip holds no solutions. Leave out --solutions.")
        language = known(options.language or published_language(course.root), course.root)
        path = Path(options.target).expanduser()
        report = publish_zip(course, path, options.through, language, options.dry_run)
    else:
        target = Target.find(options.target, course)
        report = publish(
            course, target, options.through, options.solutions, options.dry_run, options.language
        )
    for line in report:
        print(printable(line))
    return 0
