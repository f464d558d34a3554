"""Write a small working assignment to start from, in the course in the current folder."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from grading.authoring.build import build
from grading.authoring.new import write_assignment
from grading.harness.course import MANIFEST, Course
from grading.harness.errors import UserError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="such as a4; students will edit NAME.py")


def run(options: Namespace) -> int:
    root, name = Path.cwd(), options.name
    if not any(root.glob(f"assignments/*/{MANIFEST}")):
        for folder in root.parents:
            if any(folder.glob(f"assignments/*/{MANIFEST}")):
                raise UserError(f"This folder is inside a course. Run the command in {folder}.")
    for path in dict.fromkeys([*write_assignment(root, name), *build(Course(root))]):
        print("Wrote", path.relative_to(root))
    print(
        "Edit the first five, run `celltower build`, and try: "
        f"celltower check {name} solutions/{name}.py"
    )
    return 0
