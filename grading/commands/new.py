"""Write a small working assignment to start from, in the course in the current folder."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from grading.authoring.build import build
from grading.authoring.new import write_assignment
from grading.harness.course import Course
from grading.harness.language import published_language, speaking

from .language import add_language_argument, chosen_language


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="such as a4; students will edit NAME.py")
    add_language_argument(parser, "the course's, else en")


def run(options: Namespace) -> int:
    root, name = Path.cwd(), options.name
    with speaking(chosen_language(options, Course(root)) or published_language(root), root):
        written = write_assignment(root, name)
    for path in dict.fromkeys([*written, *build(Course(root))]):
        print("Wrote", path.relative_to(root))
    print(
        "Edit the first five, run `celltower build`, and try: "
        f"celltower check {name} solutions/{name}.py"
    )
    return 0
