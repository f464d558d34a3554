"""What a command that may change marks prints last."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from grading.classroom.updating import changes, mark_as_told, update, warn_of_change
from grading.folder import Folder, changing
from grading.harness.text import counted, some_of
from grading.marks.doubt import Question
from grading.outputs.terminal import one_line


def say(notices: list[str]) -> None:
    for notice in notices:
        print(f"Note:      {one_line(notice)}")


def list_changes(changed: Sequence[str]) -> None:
    print("\nFinal marks that changed:" if changed else "\nNo final mark changed.")
    for line in changed:
        print(f"  {one_line(line)}")
    sys.stdout.flush()


def list_doubts(questions: Sequence[Question]) -> None:
    for each in questions:
        lines = [f"{each.id}  {each.assignment}: {some_of(each.students)}", each.text, each.remedy]
        lines += [f"To settle it is to say: {each.as_it_is}"] if each.as_it_is else []
        print("\n" + "\n    ".join(map(one_line, lines)))


def count_doubts(questions: Sequence[Question], out: Path) -> None:
    marks = {(each.assignment, student) for each in questions for student in each.students}
    held = f"{counted(len(questions), 'open doubt')}, on {counted(len(marks), 'mark')}."
    print(
        f"{held} Run: celltower settle {out} [DOUBT]" if questions else "No open doubts.",
        flush=True,
    )


@contextmanager
def amending(out: Path) -> Iterator[Folder]:
    """The folder, to add entries to. All else follows, and the teacher is told what changed."""
    with changing(out) as folder:
        asked = folder.questions()
        yield folder
        warn_of_change(folder)
        update(folder)
        unfinished = (name for name in folder.names if not folder.scoring(name).is_finished)
        questions = folder.questions()
        list_doubts([each for each in questions if each not in asked])
        say([*folder.notices, *folder.losses()])
        say([f"Run: celltower grade {name} --out {out}" for name in unfinished])
        list_changes(changes(folder))
        count_doubts(questions, out)
        mark_as_told(folder)


def catch_up(out: Path) -> None:
    """Bring the folder up to date, and list what has changed."""
    with amending(out):
        pass
