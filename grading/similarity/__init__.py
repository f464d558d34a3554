"""Finds hand-ins whose code is more alike than is usual in the class. It never changes a mark."""

from grading.record.record import Record, Round


def write_similar(record: Record, round: Round, given: str | None = None) -> int:
    """Write `similar-NAME.csv` and `similar-NAME.html`, and return the number of pairs.

    `given` is the text of the stub. It is kept, so later calls can do without.
    """
    from .cache import Cache
    from .pairs import standing_out
    from .report import delete_report, write_report
    from .works import class_works, other_classes_works

    cache = Cache.open(record.out / "results" / round.name / "similar", given)
    if cache is None:
        delete_report(record.out, round.name)
        return 0
    works = class_works(record, round, cache) + other_classes_works(record, round, cache)
    cache.drop_unused()
    return write_report(record.out, round, works, standing_out(works))
