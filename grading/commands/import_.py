"""Make an assignment from your own solution and tests, or from a folder of nbgrader's."""

from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from grading.harness.course import Course
from grading.harness.errors import UserError
from grading.harness.language import published_language, speaking
from grading.harness.text import printable

from .language import add_language_argument, chosen_language
from .protection import add_protection_argument, announce_protection


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("name", metavar="NAME", help="of the new assignment, in the course in the current folder")
    add("folder", metavar="FOLDER", type=Path, nargs="?", help="such as source/ps1")
    add("--solution", type=Path, metavar="FILE", help="your own")
    add("--tests", type=Path, metavar="FILE", nargs="+", action="extend", help="pytest or unittest")
    add("--stub", type=Path, metavar="FILE", help="what students start from (default: an outline)")
    add_language_argument(parser, "the course's, else en")
    add_protection_argument(parser)


def run(options: Namespace) -> int:
    from grading.adopting.adopting import adopt, from_exercise, from_nbgrader
    from grading.adopting.files import Exercise

    root, files = Path.cwd(), (options.solution, options.tests, options.stub)
    if any(files) if options.folder else not all(files[:2]):
        raise UserError("Give either a folder of nbgrader's, or --solution and --tests.")
    if options.folder:
        make = partial(from_nbgrader, options.folder.resolve())
    else:
        make = partial(from_exercise, Exercise(*files))
    announce_protection(options)
    with speaking(chosen_language(options, Course(root)) or published_language(root), root):
        for line in adopt(root, options.name, make):
            print(printable(line))
    return 0
