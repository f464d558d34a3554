"""Publishing from start to end: fetch, append, check, push, and say what happened."""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from grading.harness.course import Assignment, Course
from grading.harness.language import known
from grading.harness.text import counted

from .contents import CORRECTED, left_out
from .gate import refuse_stale_files, refuse_wrong_marks
from .git import Repository
from .history import Commit, History
from .target import MAIN, SOLUTION, Target


def publish(
    course: Course,
    target: Target,
    wanted: Sequence[Assignment],
    solutions: str | None,
    dry_run: bool,
    language: str | None = None,
) -> list[str]:
    """Returns the lines of a report. The target changes in one step, after every check."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        repository = Repository(Path(folder))
        target.fetch(repository)
        history = History(course, repository, language and known(language, course.root))
        history.add_tags(wanted)
        if solutions:
            history.add_solutions(course.assignment(solutions).name)
        refuse_stale_files(course)
        if history.commits:
            history.refuse_leaks()
            refuse_wrong_marks(course, history.released)
        refs = [commit.ref for commit in history.commits]
        notes = list(_notes(history, target))
        if refs and not target.is_own_clone and history.main_can_follow():
            history.move_main()
            refs.append(MAIN)
        if dry_run:
            return [*_listing(history.commits), *notes, "This was a dry run. Nothing went out."]
        target.push(repository, refs)
        if not target.is_own_clone and not target.make_main_the_default(repository):
            notes.append("Make main the default branch in the repository's settings.")
    return [*_summary(history, target), *notes]


def _listing(commits: list[Commit]) -> Iterator[str]:
    for commit in commits:
        yield f"{_title(commit)}:"
        yield from (f"  {path}" for path in sorted(commit.written))
        yield from (f"  {path} (removed)" for path in commit.removed)


def _summary(history: History, target: Target) -> Iterator[str]:
    if not history.commits:
        yield f"{target.address} is up to date, at tag {history.tags[-1]}."
        return
    yield f"Published to {target.address}"
    for commit in history.commits:
        files = counted(len(commit.written) + len(commit.removed), "file")
        yield f"  {_title(commit)}, {files}"
    if target.is_own_clone:
        return
    new_tags = [commit.name for commit in history.commits if commit.ref != SOLUTION]
    if new_tags == history.tags:
        yield "Students clone it and run:\n  git fetch --all --tags"
        yield f"  git checkout tags/{new_tags[0]}\n  git switch -c dev"
    elif new_tags:
        yield "Students commit their work on dev and run:\n  git fetch --all --tags"
        yield f"  git merge --no-edit {new_tags[-1]}"


def _title(commit: Commit) -> str:
    return f"{'branch' if commit.ref == SOLUTION else 'tag'} {commit.name}"


def _notes(history: History, target: Target) -> Iterator[str]:
    written = {path for commit in history.commits for path in commit.written}
    for path in sorted(path for path in written if path.endswith(CORRECTED)):
        original = path.removesuffix(CORRECTED)
        yield f"Students edit {original}, so its correction goes beside it, as {path}."
    if staying := [path for assignment in history.released for path in left_out(assignment)]:
        yield f"Left out, as students receive no such files: {', '.join(staying)}."
    if target.is_own_clone:
        yield (
            "This clone's history holds the solutions. Do not give it to students: "
            "publish to a separate repository for them."
        )
    elif not history.main_can_follow():
        yield "Someone has committed to main there, so it stays as it is. Students use the tags."
