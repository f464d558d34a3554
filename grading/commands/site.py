"""Write a web site on which students work with nothing to install."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from grading.harness.course import Course
from grading.harness.text import printable

from .language import add_language_argument


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", metavar="FOLDER", type=Path, help="a new one, or the site's own to update it")
    add("--through", required=True, metavar="NAME", help="the last assignment to publish")
    add("--pyodide", type=Path, metavar="PATH", help="its folder or .tgz (default: from npm)")
    add_language_argument(parser, "as before, else the course's")


def run(options: Namespace) -> int:
    from grading.site.building import build_site

    for line in build_site(
        Course.find(), options.folder, options.through, options.language, options.pyodide
    ):
        print(printable(line))
    return 0
