"""The commands that write a course: new, import, build and translate."""

import re
from argparse import Namespace
from pathlib import Path

from babel import localedata

from grading.course.build import build, stale_files
from grading.course.catalogues import catalogues, problems
from grading.course.new import write_assignment
from grading.course.review import review
from grading.harness.course import Course
from grading.harness.errors import UserError
from grading.harness.text import printable

from .options import prepare_sandbox, speaking_as_chosen


def new_command(options: Namespace) -> None:
    root, name = Path.cwd(), options.name
    with speaking_as_chosen(options, root):
        written = write_assignment(root, name)
    for path in dict.fromkeys([*written, *build(Course(root))]):
        print("Wrote", path.relative_to(root))
    print(
        "Edit the first five, run `celltower build`, and try: "
        f"celltower check {name} solutions/{name}.py"
    )


def import_command(options: Namespace) -> None:
    from grading.importer.choosing import Material, maker_for
    from grading.importer.importing import adopt

    root, given = Path.cwd(), (options.folder, options.solution, options.tests, options.examples)
    make = maker_for(Material(*given, options.stub, options.rubric, options.exact))
    if options.require_sandbox or options.sandbox:
        prepare_sandbox(options, None)
    with speaking_as_chosen(options, root):
        for line in adopt(root, options.name, make, options.again):
            print(printable(line))


def build_command(options: Namespace) -> int:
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


def translate_command(options: Namespace) -> None:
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
