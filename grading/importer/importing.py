"""Makes the assignment, tries it, and puts it into the course."""

import io
import re
import shutil
import tempfile
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from grading.course.build import build, derived_files, empty_table
from grading.course.lessons import lessons
from grading.course.manifest import manifest_text
from grading.course.new import TAKEN, begin_course, next_order, refuse_taken
from grading.harness.course import MANIFEST, Assignment, Course, Limits, Step
from grading.harness.errors import UserError
from grading.harness.language import current, published_language, tr
from grading.harness.text import counted, decode
from grading.run.reference import check_solved, check_untouched, placed_checks, single_witnessed
from grading.support.files import Tree, write_tree, zipped

from .again import merged
from .files import plain_files


@dataclass
class Imported:
    assignment: Assignment
    examples: str = ""  # for the sheet
    report: Sequence[str] = ()  # for the teacher


Rubric = tuple[tuple[str, float], ...]
Maker = Callable[[Assignment], Imported]  # it writes the teacher's files into the course


def adopt(root: Path, name: str, make: Maker, is_again: bool = False) -> Iterator[str]:
    """Yield the lines of a report."""
    if not re.fullmatch(r"[A-Za-z][\w-]{0,39}", name, re.A) or name in TAKEN:
        raise UserError(f"{name!r} cannot name an assignment. Use letters, digits, _ and -.")
    places = [f"{top}/{name}" for top in ("assignments", "tests", "solutions/notebooks")]
    if is_again:
        Course(root).assignment(name)
    elif (root / places[0] / MANIFEST).is_file():
        raise UserError(f"{places[0]} exists already. Choose another name, or add --again.")
    else:
        refuse_taken(root, places)
    title = re.sub("[_-]", " ", name[0].upper() + name[1:])
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        stage = Path(folder).resolve()
        is_new = not Course(root).assignments()
        begin_course(stage, current() if is_new else published_language(root))
        empty = Assignment(stage, name, title, next_order(root), "", (), Limits())
        write_tree(stage, {f"assignments/{name}/{MANIFEST}": manifest_text(empty).encode()})
        try:
            assignment = _finished(imported := make(empty))
        except UserError as error:
            raise UserError(str(error).replace(f"{stage}/", "").replace(f"{stage}\\", "")) from None
        written = _copy(assignment, root, is_again)
        yield from (f"Wrote {path}" for path in written if not path.endswith("__init__.py"))
        yield from _advice(Course(root).assignment(name))
        yield from imported.report


def steps_of(points: dict[str, dict[str, float]], other: str) -> tuple[Step, ...]:
    """One for each function that has tests. Those of no function get the `other` title."""
    tested = (function for function, tests in points.items() if tests)
    return tuple(
        Step(number, function, function or other, function or other, points[function], False)
        for number, function in enumerate(tested, 1)
    )


def _finished(imported: Imported) -> Assignment:
    """Raises UserError unless the solution earns full marks."""
    assignment = imported.assignment
    _write_pages(assignment, imported.examples)
    build(Course(assignment.root))
    for _, check in placed_checks(assignment, check_solved(assignment)):
        if check.status != "passed":
            cause = check.secret or check.message
            raise UserError(f"Nothing was imported: your solution fails {check.name}.\n{cause}")
    untouched = check_untouched(assignment, lessons(assignment))
    assignment = replace(assignment, stub_may_score=bool(untouched.score))
    write_tree(assignment.folder, {MANIFEST: manifest_text(assignment).encode()})
    return assignment


def _write_pages(assignment: Assignment, examples: str) -> None:
    steps = [tr("Work through the notebooks.")]
    if assignment.file:
        steps = [tr("Write your code in `{file}`.", file=assignment.file)]
    if assignment.steps or not assignment.file:
        steps.append(tr("Run `pytest` to see your score, and what to do next."))
    task = f"<!-- git -->\n{' '.join(steps)}\n<!-- /git -->"
    examples = f"<!-- examples -->\n{examples}<!-- /examples -->\n\n" if examples else ""
    pages = {
        MANIFEST: manifest_text(assignment),
        "README.md": f"# {assignment.title}\n\n{task}\n\n{examples}{empty_table(current())}",
    }
    if assignment.steps:
        hint = tr("Read the first test that fails, and work out its example by hand.")
        pages["hints.md"] = f"# {tr('Hints')}\n\n{hint}\n"
    write_tree(assignment.folder, {name: text.encode() for name, text in pages.items()})


def _copy(assignment: Assignment, root: Path, is_again: bool) -> list[str]:
    """All of it or, if anything is in the way or goes wrong, none."""
    stage, note = assignment.root, f"solutions/imported/{assignment.name}.zip"
    paths = (path for top in sorted(stage.iterdir()) for path in plain_files(top))
    new = {path.relative_to(stage).as_posix(): path.read_bytes() for path in paths}
    there = {name: (root / name).read_bytes() for name in [*new, note] if (root / name).is_file()}
    then = _earlier(there.get(note), there) if is_again else {}
    derived = {path.relative_to(stage).as_posix() for path in derived_files(assignment)}
    files = {note: zipped(new, is_dated=False)}
    for name, content in new.items():
        is_same = name in there and decode(there[name]) == decode(content)
        if is_same or (name in there and name.endswith("__init__.py")):
            continue
        if name in then and name in there and (name not in derived or name.endswith(".md")):
            content = merged(name, then[name], there[name].replace(b"\r\n", b"\n"), content)
        elif (root / name).exists() and name not in then:
            raise UserError(
                f"Nothing was imported: {name} exists already, and would have to change. "
                "Move it, or run the command in another folder."
            )
        files[name] = content
    if is_again and note not in there:  # what the teacher has edited is not known
        files |= {f"{name}.bak": there[name] for name in files.keys() & there.keys()}
    made = {above for name in files for above in Path(name).parents if not (root / above).exists()}
    try:
        write_tree(root, files)
    except BaseException:
        for name in files:
            with suppress(OSError):
                (root / name).write_bytes(there[name]) if name in there else (root / name).unlink()
        for folder in made:
            shutil.rmtree(root / folder, ignore_errors=True)
        raise
    for name in then.keys() - new.keys():
        if (root / name).is_file() and (root / name).read_bytes() == then[name]:
            (root / name).unlink()
    if is_again:
        build(Course(root))
    return sorted(name for name in files if name != note and files[name] != there.get(name))


def _earlier(note: bytes | None, there: Tree) -> Tree:
    """What the last import wrote. Without a note of that, the pages count as the teacher's own."""
    if not note:
        return {name: b"" if name.endswith((".md", MANIFEST)) else there[name] for name in there}
    with zipfile.ZipFile(io.BytesIO(note)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _advice(assignment: Assignment) -> Iterator[str]:
    name, folder = assignment.name, f"assignments/{assignment.name}"
    tests = {test: points for step in assignment.steps for test, points in step.tests.items()}
    is_tested = bool(tests or not assignment.file)
    yield f"\n{'Your solution earns full marks. ' * is_tested}You may want to:"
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
    if assignment.limits.seconds_per_call > Limits().seconds_per_call:
        seconds = assignment.limits.seconds_per_call
        yield f"- Check the time limit. Your solution is slow, so a call may take {seconds:g} s."
    yield from single_witnessed(assignment)
    solved = f"solutions/{assignment.file or f'notebooks/{name}'}"
    yield f"After a change, run `celltower build`. Try: celltower check {name} {solved}"
