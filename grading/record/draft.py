"""The ledger, with the entries that a command is about to save. Until it does, nothing changes."""

from collections.abc import Iterable
from pathlib import Path

from grading.support.files import write_atomically

from .entries import Change, Delivery, Entry
from .layout import kept_files
from .ledger import Ledger
from .school_class import SchoolClass


class Draft:
    def __init__(self, out: Path) -> None:
        self.out = out
        self.ledger = Ledger(out)
        self.pending: list[Entry] = []
        self.copies: dict[Path, Path] = {}  # files to keep, by where they will be
        self.notices: list[str] = []  # for the teacher, now
        self._school: SchoolClass | None = None

    @property
    def school(self) -> SchoolClass:
        if self._school is None:
            self._school = SchoolClass([*self.ledger.entries, *self.pending], self.out)
        return self._school

    def add(self, entries: Iterable[Entry], suffix: str = "") -> None:
        """Their ids end in `suffix`, or else at random."""
        if entries := list(entries):
            self.pending += (entries := self.ledger.numbered(entries, self.pending, suffix))
            self._learn(entries)

    def refresh(self) -> None:
        """Take in what others have saved meanwhile."""
        before = set(self.ledger.saves)
        if self.ledger.read():
            saves = self.ledger.saves
            if before - saves.keys():
                self._school = None
            self._learn([entry for name in saves.keys() - before for entry in saves[name].entries])

    def save(self) -> None:
        """The entry comes before its files, so that no file is left that no entry names."""
        if self.pending:
            ids = {entry.id for entry in self.pending}
            self.ledger.append([entry for entry in self.school.entries if entry.id in ids])
            self.pending = []
        if self.copies:
            wanted = files_of(self.school.entries, self.out)
            for path, source in self.copies.items():
                if path in wanted:
                    write_atomically(path, source.read_bytes())
            self.copies = {}
            self.recompute()

    def discard(self) -> None:
        if self.pending:
            self.pending, self._school = [], None
            self.recompute()

    def recompute(self) -> None:
        """Forget what was computed from the class."""

    def _learn(self, entries: list[Entry]) -> None:
        if self._school and not self._school.take(entries):
            self._school = None
        if not entries or any(not isinstance(entry, Change) for entry in entries):
            self.recompute()


def files_of(entries: Iterable[Entry], out: Path) -> set[Path]:
    return {
        path
        for entry in entries
        if isinstance(entry, Delivery)
        for sent in entry.sent
        for path in kept_files(out, entry.assignment, sent.handin).values()
    }
