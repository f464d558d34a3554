"""The commands that give a course to students: publish and site."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from grading.harness.course import Assignment, Course
from grading.harness.errors import UserError
from grading.harness.language import known, published_language
from grading.harness.text import printable

from .options import add_language_argument, add_pyodide_argument


def _add_choice(parser: ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group(required=True).add_argument
    add("--through", metavar="NAME", help="the last assignment to publish")
    add("--only", metavar="NAME", help="this one, without those before it")


def _wanted(course: Course, options: Namespace) -> list[Assignment]:
    every, last = course.assignments(), course.assignment(options.through or options.only or "")
    return [last] if options.only else every[: every.index(last) + 1]


def publish_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("target", metavar="TARGET", help="a folder, created if missing, a git remote, or a .zip")
    _add_choice(parser)
    add("--solutions", metavar="NAME", help="also publish the solutions up to this assignment")
    add(
        "--language", metavar="CODE", help="what students read, such as de; the target remembers it"
    )
    add(
        "--dry-run", action="store_true", help="run the checks and list the files, but send nothing"
    )


def publish_command(options: Namespace) -> int:
    """Give assignments to students, as tags in a git repository or as a zip."""
    from grading.publish.publishing import publish
    from grading.publish.target import Target
    from grading.publish.zip import publish_zip

    course = Course.find()
    if options.target.lower().endswith(".zip"):
        if options.solutions:
            raise UserError("A zip holds no solutions. Leave out --solutions.")
        language = known(options.language or published_language(course.root), course.root)
        path = Path(options.target).expanduser()
        report = publish_zip(course, path, _wanted(course, options), language, options.dry_run)
    else:
        target = Target.find(options.target, course)
        report = publish(
            course,
            target,
            _wanted(course, options),
            options.solutions,
            options.dry_run,
            options.language,
        )
    for line in report:
        print(printable(line))
    return 0


def site_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", metavar="FOLDER", type=Path, help="a new one, or the site's own to update it")
    _add_choice(parser)
    add_pyodide_argument(parser)
    add_language_argument(parser, "as before, else the course's")


def site_command(options: Namespace) -> int:
    """Write a web site on which students work with nothing to install."""
    from grading.site.building import build_site

    course = Course.find()
    for line in build_site(
        course, options.folder, _wanted(course, options), options.language, options.pyodide
    ):
        print(printable(line))
    return 0
