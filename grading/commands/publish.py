"""The commands that give a course to students: publish and site."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from grading.harness.course import Course
from grading.harness.errors import UserError
from grading.harness.language import known, published_language
from grading.harness.text import printable

from .options import add_language_argument, add_pyodide_argument


def publish_arguments(parser: ArgumentParser) -> None:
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
        report = publish_zip(course, path, options.through, language, options.dry_run)
    else:
        target = Target.find(options.target, course)
        report = publish(
            course, target, options.through, options.solutions, options.dry_run, options.language
        )
    for line in report:
        print(printable(line))
    return 0


def site_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", metavar="FOLDER", type=Path, help="a new one, or the site's own to update it")
    add("--through", required=True, metavar="NAME", help="the last assignment to publish")
    add_pyodide_argument(parser)
    add_language_argument(parser, "as before, else the course's")


def site_command(options: Namespace) -> int:
    """Write a web site on which students work with nothing to install."""
    from grading.site.building import build_site

    for line in build_site(
        Course.find(), options.folder, options.through, options.language, options.pyodide
    ):
        print(printable(line))
    return 0
