"""The sheets of questions that were drawn, as the class's folder keeps them, and their copies."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path

from grading.folder import Folder
from grading.harness.errors import UserError
from grading.harness.text import read_text
from grading.support.files import short_digest, write_atomically
from grading.support.spreadsheet import read_rows, write_rows

DRAWS = "draws"
SHEETS, KEY, ANSWERS, TABLE = FILES = "sheets.html", "key.html", "key.json", "marks.csv"
LABEL = "draw.txt"  # says whose draw a folder of sheets holds


@dataclass(frozen=True)
class Drawn:
    """As it was printed, so that neither new code nor a new release can change it."""

    work: str | None  # the digest of the code
    sheet: str  # HTML, like the key
    key: str
    answers: list[dict[str, object]]


@dataclass
class Draw:
    path: Path
    label: str
    places: list[str] = field(default_factory=list)  # the folders that it was written to
    students: dict[str, Drawn] = field(default_factory=dict)

    @classmethod
    def of(cls, folder: Folder, assignment: str, number: int) -> "Draw":
        path = folder.out / DRAWS / f"{assignment}-draw-{number}.json"
        label = f"{path.stem} {short_digest(min(folder.ledger.saves, default=''))}"
        return cls.read(path) if path.exists() else cls(path, label)

    @classmethod
    def read(cls, path: Path) -> "Draw":
        try:
            stored = json.loads(path.read_bytes())
            students = {who: Drawn(**each) for who, each in stored["students"].items()}
            return cls(path, stored["label"], stored["places"], students)
        except (ValueError, LookupError, TypeError, AttributeError):
            raise UserError(f"{path} is damaged. Put it back from a backup.") from None

    def save(self) -> None:
        students = {who: asdict(each) for who, each in self.students.items()}
        stored = {"label": self.label, "places": self.places, "students": students}
        write_atomically(self.path, json.dumps(stored, indent=1).encode())

    def is_in(self, place: Path) -> bool:
        return (place / LABEL).is_file() and read_text(place / LABEL).strip() == self.label

    def place_in(self, out: Path) -> Path:
        """A folder holds one draw, so that no key and no table gives way to another."""
        places = out, out / self.path.stem
        free = [p for p in places if not any((p / name).exists() for name in (LABEL, *FILES))]
        for place in [*filter(self.is_in, places), *free]:
            return place
        raise UserError(f"{places[1]} holds other sheets. Give --out a new folder.")

    def erase(self, students: set[str], places: Iterable[Path]) -> None:
        gone = [self.students.pop(who) for who in students]
        for place in filter(self.is_in, places):
            for path in filter(Path.is_file, (place / SHEETS, place / KEY)):
                text = read_text(path)
                for each in gone:
                    text = text.replace(each.sheet, "").replace(each.key, "")
                write_atomically(path, text.encode())
            self.write_answers(place)
            if (place / TABLE).is_file():
                rows, delimiter = read_rows(place / TABLE)
                kept = [row for row in rows if students.isdisjoint(row[:1])]
                write_rows(place / TABLE, kept, delimiter)
        self.save()

    def write_answers(self, place: Path) -> None:
        answers = {who: each.answers for who, each in self.students.items()}
        write_atomically(place / ANSWERS, json.dumps(answers, indent=2).encode())
