"""Similar work in a `Record`."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from grading.migration.records import Record, Round
from grading.similarity.cache import Cache
from grading.similarity.comparing import other_works
from grading.similarity.pairs import RING, standing_out
from grading.similarity.report import delete_report, write_report
from grading.similarity.works import Work, code_files


def write_similar(record: Record, round: Round, given: str | None = None) -> int:
    (record.out / "results" / round.name / "similar.txt").unlink(missing_ok=True)
    cache = Cache.open(record.out / "results" / round.name / "similar", given)
    if cache is None:
        delete_report(record.out, round.name)
        return 0
    works = class_works(record, round, cache) + other_classes_works(record, round, cache)
    cache.drop_unused()
    return write_report(record.out, round, works, standing_out(works))  # type: ignore[arg-type]


def class_works(record: Record, round: Round, cache: Cache, prefix: str = "") -> list[Work]:
    """`prefix` goes before the ids of another class."""
    works: dict[str, Work] = {}
    for student, place in sorted(round.students.items()):
        handin = round.handin(student)
        if not (handin.has_work and handin.is_kept):
            continue
        if handin.student not in works:
            works[handin.student] = Work(code_files(handin, cache), is_ours=not prefix)
        work, person = works[handin.student], record.people.get(place.person)
        work.students[prefix + student] = person.name if person else ""
        work.partners.update(prefix + partner for partner in round.partners(student))
    return [work for work in works.values() if work.files]


def other_classes_works(record: Record, round: Round, cache: Cache) -> list[Work]:
    folders = {Path(folder).resolve() for folder in round.settings.get("compare") or []}
    others = sorted(folders - {record.out.resolve()})
    return [work for out in others for work in other_works(out, round.name, cache, record.notices)]


def rare_passages(works: Sequence[Work]) -> frozenset[int]:
    holders = Counter(passage for work in works for passage in work.passages)
    return frozenset(passage for passage, count in holders.items() if count <= RING)
