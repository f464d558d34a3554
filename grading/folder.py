"""An output folder, open: its ledger in whatever format, and the marks that this gives."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from sqlite3 import Connection

from grading.gradebook import database
from grading.gradebook.typed import typed_entries
from grading.harness.errors import UserError
from grading.marks.doubt import Question, questions
from grading.marks.mark import Mark
from grading.marks.scoring import Scoring
from grading.record.draft import Draft
from grading.record.edits import claims
from grading.record.format import FORMAT
from grading.record.layout import GRADEBOOK, LEDGER, locked
from grading.record.ledger import WHOLE_CLASS, scope_name, scope_of
from grading.record.results import Results
from grading.record.upgrade.upgrading import find_migration
from grading.support.database import transaction
from grading.support.files import write_atomically
from grading.support.spreadsheet import CsvValue, write_csv

_IGNORE_ALL = b"# Names and marks do not belong in a repository.\n*\n"


class Folder(Draft):
    def __init__(self, out: Path) -> None:
        """Changes nothing. A folder that does not exist gives an empty class."""
        super().__init__(out)
        self.migration = find_migration(self.ledger, self.notices)
        self.pending += self.migration.entries if self.migration else []
        self.results = Results(out, self.migration.copies if self.migration else {})
        self.locked_tables: list[Path] = []
        self._scorings: dict[str, Scoring] = {}
        self._marks: dict[str, list[Mark]] = {}

    @classmethod
    def graded(cls, out: Path) -> "Folder":
        folder = cls(out)
        if not (folder.school.people.by_id or folder.names or folder.ledger.lost()):
            raise UserError(f"{out} holds no marks. Give the --out folder of a finished `grade`.")
        return folder

    @property
    def names(self) -> list[str]:
        """Of the assignments that have marks."""
        assignments = self.school.assignments.values()
        return sorted(each.name for each in assignments if each.is_set_up)

    def scoring(self, name: str) -> Scoring:
        if name not in self._scorings:
            scopes = (scope_name(name), WHOLE_CLASS)
            lost = [
                (save, why) for save, why in self.ledger.lost().items() if scope_of(save) in scopes
            ]
            hold = f"Not final, since {LEDGER}/{lost[0][0]} {lost[0][1]}." if lost else ""
            self._scorings[name] = Scoring(self.school.assignments[name], self.results, hold)
        return self._scorings[name]

    def marks(self, name: str) -> list[Mark]:
        if name not in self._marks:
            self._marks[name] = self.scoring(name).marks()
        return self._marks[name]

    def all_marks(self) -> list[Mark]:
        return [mark for name in self.names for mark in self.marks(name)]

    def questions(self) -> list[Question]:
        """The open doubts, of all assignments that count."""
        marks = (
            m for m in self.all_marks() if not self.school.assignments[m.assignment].is_omitted
        )
        return questions((m.assignment, m.student, doubt) for m in marks for doubt in m.doubts)

    def losses(self) -> list[str]:
        return [
            f"{self.out / LEDGER / save} {why}, so the marks that it may touch are not final. Wait "
            "until the folder is synced, or put the file back from a backup. To do without what it "
            f"said, add to `celltower grade`: --without {save}"
            for save, why in self.ledger.lost().items()
        ]

    def recompute(self) -> None:
        self._scorings, self._marks = {}, {}

    def write_table(
        self, path: Path, header: Sequence[str], rows: Iterable[Sequence[CsvValue]]
    ) -> None:
        """One that Excel holds open must not keep a mark from being saved."""
        try:
            write_csv(path, header, rows)
        except PermissionError:
            self.locked_tables.append(path)
            self.notices.append(
                f"{path} is open in another program, so it is out of date. Your marks are saved. "
                "Close it, and the next command writes it anew."
            )

    def take_typed(self, db: Connection | None = None) -> bool:
        """Add what was typed into the gradebook, a sync tool's copy of it, or grades.csv."""
        before = len(self.pending)
        self.take_edits()
        for path in sorted(self.out.glob("gradebook*.db")):
            if db and path.name == GRADEBOOK:
                self.add(typed_entries(db, self.school.entries))
            elif not database.fault(path, self.ledger.saves):
                with transaction(path, "BEGIN") as copy:
                    self.add(typed_entries(copy, self.school.entries))
        return len(self.pending) > before

    def take_edits(self) -> None:
        self.add([] if self.migration else claims(self.school))

    def save(self) -> None:
        if not (self.out / ".gitignore").exists():
            write_atomically(self.out / ".gitignore", _IGNORE_ALL)
        if self.migration:
            self.migration.write(self.ledger)
            del self.pending[: len(self.migration.entries)]
            self.notices.append(
                f"This folder now has format {FORMAT}. "
                f"What it had before is in {self.migration.backup}."
            )
            self.migration.copies.clear()
            self.migration = None
        super().save()


@contextmanager
def changing(out: Path, may_be_new: bool = False) -> Iterator[Folder]:
    """The folder, locked. One that cannot be opened is refused before the lock leaves a trace."""
    folder = Folder(out) if may_be_new else Folder.graded(out)
    with locked(out):
        folder.refresh()
        database.check_writable(out)
        folder.take_edits()
        yield folder


def read_marks(out: Path, assignment: str | None = None) -> list[Mark]:
    """The marks as they stand, with the teacher's own. Name the assignment if there are several."""
    folder = Folder.graded(out)
    folder.take_typed()
    name = folder.school.coursework(assignment).name
    return folder.marks(name) if name in folder.names else []
