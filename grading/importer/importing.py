"""Makes the assignment, tries it, and puts it into the course."""

import re
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from grading.course.build import build, empty_table
from grading.course.lessons import lessons
from grading.course.manifest import manifest_text
from grading.course.new import TAKEN, begin_course, next_order, refuse_taken
from grading.harness.course import MANIFEST, Assignment, Course, Limits
from grading.harness.errors import UserError
from grading.harness.language import current, published_language, tr
from grading.harness.text import counted, decode, read_text
from grading.run.reference import check_solved, check_untouched, placed_checks, single_witnessed
from grading.support.files import write_tree

from .files import TeachersFiles, plain_files
from .survey import surveyed

Maker = Callable[[Assignment], Assignment]  # it writes the teacher's files into the course


def adopt(root: Path, name: str, make: Maker) -> Iterator[str]:
    """Yield the lines of a report."""
    if not re.fullmatch(r"[A-Za-z][\w-]{0,39}", name, re.A) or name in TAKEN:
        raise UserError(f"{name!r} cannot name an assignment. Use letters, digits, _ and -.")
    refuse_taken(root, [f"{top}/{name}" for top in ("assignments", "tests", "solutions/notebooks")])
    title = re.sub("[_-]", " ", name[0].upper() + name[1:])
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        stage = Path(folder).resolve()
        is_new = not Course(root).assignments()
        begin_course(stage, current() if is_new else published_language(root))
        empty = Assignment(stage, name, title, next_order(root), "", (), Limits())
        write_tree(stage, {f"assignments/{name}/{MANIFEST}": manifest_text(empty).encode()})
        try:
            assignment = _finished(make(empty))
        except UserError as error:
            raise UserError(str(error).replace(f"{stage}/", "").replace(f"{stage}\\", "")) from None
        written = _copy(stage, root)
        yield from (f"Wrote {path}" for path in written if not path.endswith("__init__.py"))
        yield from _advice(replace(assignment, root=root))


def from_exercise(exercise: TeachersFiles, empty: Assignment) -> Assignment:
    tree, given = exercise.files(empty.name)
    write_tree(empty.root, tree)
    assignment = replace(empty, file=exercise.file, given=tuple(given), packages=exercise.packages)
    assignment = replace(assignment, file_at=exercise.file_at, tests_at=exercise.tests_at)
    return replace(surveyed(assignment, exercise.tree, exercise.words), follow_through=True)


def _finished(assignment: Assignment) -> Assignment:
    """Raises UserError unless the solution earns full marks."""
    _write_pages(assignment)
    build(Course(assignment.root))
    for _, check in placed_checks(assignment, check_solved(assignment)):
        if check.status != "passed":
            cause = check.secret or check.message
            raise UserError(f"Nothing was imported: your solution fails {check.name}.\n{cause}")
    untouched = check_untouched(assignment, lessons(assignment))
    _write_pages(assignment := replace(assignment, stub_may_score=bool(untouched.score)))
    build(Course(assignment.root))
    return assignment


def _write_pages(assignment: Assignment) -> None:
    task = tr("Work through the notebooks. Run `pytest` to see your score.")
    if assignment.file:
        task = tr(
            "Write your code in `{file}`. Run `pytest` to see your score, and what to do next.",
            file=assignment.file,
        )
    pages = {
        MANIFEST: manifest_text(assignment),
        "README.md": f"# {assignment.title}\n\n{task}\n\n{empty_table(current())}",
    }
    if assignment.file:
        hint = tr("Read the first test that fails, and work out its example by hand.")
        pages["hints.md"] = f"# {tr('Hints')}\n\n{hint}\n"
    write_tree(assignment.folder, {name: text.encode() for name, text in pages.items()})


def _copy(stage: Path, root: Path) -> list[str]:
    """All of it or, if anything is in the way or goes wrong, none."""
    paths = [path.relative_to(stage) for top in stage.iterdir() for path in plain_files(top)]
    new = sorted(path for path in paths if not (root / path).exists())
    for path in set(paths) - set(new):
        is_same = (root / path).is_file() and read_text(root / path) == decode(
            (stage / path).read_bytes()
        )
        if not (is_same or path.name == "__init__.py"):
            raise UserError(
                f"Nothing was imported: {path} exists already, and would have to change. "
                "Move it, or run the command in another folder."
            )
    made = {folder for path in new for folder in path.parents if not (root / folder).exists()}
    try:
        write_tree(root, {str(path): (stage / path).read_bytes() for path in new})
    except BaseException:
        for path in new:
            with suppress(OSError):
                (root / path).unlink()
        for folder in made:
            shutil.rmtree(root / folder, ignore_errors=True)
        raise
    return [path.as_posix() for path in new]


def _advice(assignment: Assignment) -> Iterator[str]:
    name, folder = assignment.name, f"assignments/{assignment.name}"
    tests = {test: points for step in assignment.steps for test, points in step.tests.items()}
    yield "\nYour solution earns full marks. You may want to:"
    yield f"- Write the task in {folder}/README.md."
    if tests:
        yield (
            f"- Change the points in {folder}/{MANIFEST}. There are "
            f"{assignment.code_points:g} in {counted(len(assignment.steps), 'step')}."
        )
    if off := [test for test, points in tests.items() if not points]:
        yield f"- Look at these, which are switched off and earn 0: {', '.join(off)}."
    if assignment.own_stub.is_file():
        yield f"- Read solutions/stubs/{assignment.file}, which students start from."
    if assignment.given:
        yield f"- Check the files that students get too: {', '.join(assignment.given)}."
    if assignment.stub_may_score:
        yield "- Ask for more in some tests: what students start from earns points already."
    if assignment.limits != Limits():
        seconds = assignment.limits.seconds_per_call
        yield f"- Check the time limit. Your solution is slow, so a call may take {seconds:g} s."
    yield from single_witnessed(assignment)
    solved = f"solutions/{assignment.file or f'notebooks/{name}'}"
    yield f"After a change, run `celltower build`. Try: celltower check {name} {solved}"
