"""The commands that give a course to students: publish and site."""

from argparse import Namespace
from pathlib import Path

from grading.harness.course import Assignment, Course
from grading.harness.errors import UserError
from grading.harness.language import known, published_language
from grading.harness.text import printable
from grading.publish.publishing import publish
from grading.publish.target import Target
from grading.publish.zip import publish_zip
from grading.site.building import build_site


def _wanted(course: Course, options: Namespace) -> list[Assignment]:
    every, last = course.assignments(), course.assignment(options.through or options.only or "")
    return [last] if options.only else every[: every.index(last) + 1]


def publish_command(options: Namespace) -> None:
    course = Course.find()
    if options.target.lower().endswith(".zip"):
        if options.solutions:
            raise UserError("A zip holds no solutions. Leave out --solutions.")
        language = known(options.language or published_language(course.root), course.root)
        path = Path(options.target).expanduser()
        report = publish_zip(course, path, _wanted(course, options), language, options.dry_run)
    else:
        target, wanted = Target.find(options.target, course), _wanted(course, options)
        report = publish(
            course, target, wanted, options.solutions, options.dry_run, options.language
        )
    for line in report:
        print(printable(line))


def site_command(options: Namespace) -> None:
    course = Course.find()
    wanted = _wanted(course, options)
    for line in build_site(course, options.folder, wanted, options.language, options.pyodide):
        print(printable(line))
