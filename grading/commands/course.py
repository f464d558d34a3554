"""The commands that write a course: new, import, build and translate."""

import re
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from grading.course.build import build, stale_files
from grading.course.new import write_assignment
from grading.course.review import review
from grading.harness.course import Course
from grading.harness.errors import UserError
from grading.harness.language import published_language, speaking
from grading.harness.text import printable

from .options import (
    add_language_argument,
    add_sandbox_arguments,
    chosen_language,
    prepare_sandbox,
)


def new_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="such as a4; students will edit NAME.py")
    add_language_argument(parser, "the course's, else en")


def new_command(options: Namespace) -> int:
    """Write a small working assignment to start from, in the course in the current folder."""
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


def import_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("name", metavar="NAME", help="of the new assignment, in the course in the current folder")
    add("folder", metavar="FOLDER", type=Path, nargs="?", help="such as source/ps1")
    files: dict[str, Any] = {
        "type": Path,
        "metavar": "FILE",
        "nargs": "+",
        "action": "extend",
        "default": [],
    }
    add("--solution", **files, help="your own: a .py, a plain .ipynb, or a project's folder")
    add("--examples", **files, help="a call on each line, or the lines that are typed")
    add("--tests", **files, help="pytest or unittest")
    add("--rubric", type=Path, metavar="FILE", help="criteria to mark by hand, like `It runs: 2`")
    add("--exact", action="store_true", help="a program's words count, and a drawing's place")
    add("--again", action="store_true", help="bring NAME up to date, and keep your edits")
    add("--stub", type=Path, metavar="FILE", help="what students start from (default: an outline)")
    add_language_argument(parser, "the course's, else en")
    add_sandbox_arguments(parser, is_needed=False)  # the code is the teacher's own


def import_command(options: Namespace) -> int:
    """Make an assignment from your own solution, or from a folder of nbgrader's."""
    from grading.importer.choosing import Material, maker_for
    from grading.importer.importing import adopt

    root, given = Path.cwd(), (options.folder, options.solution, options.tests, options.examples)
    make = maker_for(Material(*given, options.stub, options.rubric, options.exact))
    if options.require_sandbox or options.sandbox:
        prepare_sandbox(options, None)
    with speaking(chosen_language(options, Course(root)) or published_language(root), root):
        for line in adopt(root, options.name, make, options.again):
            print(printable(line))
    return 0


def build_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--check", action="store_true", help="write nothing; fail if any is stale")


def build_command(options: Namespace) -> int:
    """Derive the stubs, the sheets' points and the released notebooks, and check for slips."""
    from grading.run.reference import refuse_failing_reference, single_witnessed

    course = Course.find()
    for doubt in [] if course.is_bundled else review(course):
        print(f"Warning: {doubt}")
    changed = stale_files(course) if options.check else build(course)
    for path in changed:
        print("Stale:" if options.check else "Wrote", path.relative_to(course.root))
    for assignment in [] if options.check else course.assignments():
        refuse_failing_reference(assignment, "The course is not ready", notebooks=True)
        for line in single_witnessed(assignment):
            print(printable(line))
    if not changed:
        print("Everything is up to date.")
    return int(options.check and bool(changed))


def translate_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("language", help="such as de or fr; a new one gets empty catalogues")


def translate_command(options: Namespace) -> int:
    """Bring a language's catalogues up to date with the English, and list what is to translate."""
    from babel import localedata

    from grading.course.catalogues import catalogues, problems

    course, language = Course.find(), options.language
    if not re.fullmatch("(?!en)[a-z]{2}", language) or not localedata.exists(language):
        raise UserError(f"{language!r} is no language to translate into. Give a code, such as de.")
    if course.is_bundled:
        raise UserError("There is no course here. Change to the folder that holds assignments/.")
    for catalogue in catalogues(course, language):
        catalogue.write(catalog := catalogue.updated())
        to_do, path = problems(catalog), catalogue.source.relative_to(course.root)
        print(f"{path}: {len(to_do)} to translate.", *to_do[:10], sep="\n  ")
    print("When you have translated them, run `celltower build`.")
    return 0
