"""The pages and the marking desk of a `Record`."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from grading.folder import changing
from grading.harness.language import Sentence, spoken
from grading.harness.report.scores import total
from grading.marking import views
from grading.marking.desk import Desk
from grading.marks.cells import CODE_CELL
from grading.marks.changes import new_totals
from grading.marks.mark import Mark
from grading.migration.records import Record, Round
from grading.migration.sentences import as_sentence
from grading.updating import update

from . import storage
from .bridge import through_ledger, view_of


@contextmanager
def amended(out: Path, people_change: bool = False) -> Iterator[Record]:
    with changing(out) as folder:
        folder.take_typed()
        yield (whole := view_of(folder))
        write_pages(whole)


def write_pages(record: Record, names: Collection[str] | None = None) -> dict[str, list[Mark]]:
    storage.save(record)
    with through_ledger(record) as folder:
        update(folder)
    return {name: folder.marks(name) for name in folder.names}


def log_changes(record: Record, round: Round, marks: Sequence[Mark]) -> bool:
    with through_ledger(record) as folder:
        folder.add(changes := list(new_totals(folder.school, marks)))
    return bool(changes)


def unflagged(page: bytes) -> bytes:
    return re.sub(rb'<body><p class="stale">.*?</p>', b"<body>", page, count=1)


def retold(sentence: str) -> str:
    return spoken(sentence if isinstance(sentence, Sentence) else as_sentence(sentence))


def limit(round: Round, cell: str) -> float:
    return total([round.maxima.get(cell, 0), round.bonus if cell == CODE_CELL else 0])


def automatic(self: Desk, round: Round, student: str, cell: str) -> float | None:
    mark = self.mark(round.name, student)
    return mark.cells[cell].automatic if mark and cell in mark.cells else 0


def is_waiting(self: Desk, round: Round, student: str, cell: str) -> bool:
    return views.is_waiting(self.marks(round.name)[student], cell)


def waiting(self: Desk, round: Round, cell: str) -> int:
    return sum(views.is_waiting(mark, cell) for mark in self.marks(round.name).values())


record = property(lambda desk: view_of(desk.folder))
