"""What a command that may change marks prints last."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from grading.harness.text import printable

if TYPE_CHECKING:
    from grading.folder import Folder


def say(notices: list[str]) -> None:
    for notice in notices:
        print(f"Note:      {printable(notice.replace(chr(10), ' '))}")


def list_changes(changes: Sequence[str]) -> None:
    print("\nFinal marks that changed:" if changes else "\nNo final mark changed.")
    for line in changes:
        print(f"  {printable(line.replace(chr(10), ' '))}")
    sys.stdout.flush()


@contextmanager
def amending(out: Path) -> Iterator["Folder"]:
    """The folder, to add entries to. All else follows, and the teacher is told what changed."""
    from grading.classroom.updating import changes, mark_as_told, update, warn_of_change
    from grading.folder import changing

    with changing(out) as folder:
        yield folder
        warn_of_change(folder)
        update(folder)
        unfinished = (name for name in folder.names if not folder.scoring(name).is_finished)
        say([*folder.notices, *folder.losses()])
        say([f"Run: celltower grade {name} --out {out}" for name in unfinished])
        list_changes(changes(folder))
        mark_as_told(folder)


def catch_up(out: Path) -> None:
    """Bring the folder up to date, and list what has changed."""
    with amending(out):
        pass
