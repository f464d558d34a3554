"""A `Record` that holds the given files, without anything being graded."""

from collections.abc import Mapping
from pathlib import Path

from grading.files import digest
from grading.handins.handin import Handin
from grading.migration.records import Enrolment, Record, Round


def class_of(out: Path, code: Mapping[str, str | bytes]) -> Record:
    """`code` is each student's model.py."""
    record = Record(out, number=1, rounds={"a1": Round("a1", "Regions")})
    for student, content in code.items():
        hand_in(record, student, {"model.py": content})
    return record


def hand_in(record: Record, student: str, files: Mapping[str, str | bytes]) -> None:
    paths = {name: record.out / "handins" / "a1" / student / name for name in files}
    for name, content in files.items():
        paths[name].parent.mkdir(parents=True, exist_ok=True)
        paths[name].write_bytes(content.encode() if isinstance(content, str) else content)
    digests = {name: digest(path.read_bytes()) for name, path in paths.items()}
    record.rounds["a1"].students[student] = Enrolment(student)
    record.rounds["a1"].handins.append(Handin(student, files=paths, digests=digests))
