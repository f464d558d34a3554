"""Each student's mark, and whether it is final. Nothing here writes."""

from collections.abc import Iterable

from grading.harness.old_names import old_names
from grading.harness.report.scores import total
from grading.record import identity
from grading.record.record import Enrolment, OwnMark, Record, Round
from grading.run.result import CODE, Result

from .marks import Mark, MarkStatus, Part
from .own_marks import doubt
from .snapshot import Row, Snapshot

__getattr__ = old_names(__name__)


def is_behind(record: Record, book: Snapshot) -> bool:
    """Whether the gradebook is lost, or older than the record says that it should be."""
    graded = {round.name for round in record.rounds.values() if round.cells}
    return bool(book.loss or book.revision < record.revision or graded - book.cells.keys())


def marks_of(
    record: Record, round: Round, book: Snapshot, students: Iterable[str] | None = None
) -> list[Mark]:
    """The record must have adopted this gradebook's marks."""
    is_finished = round.finished and not is_behind(record, book)
    alike, maxima = identity.lookalikes(record), round.maxima
    marks = []
    for student in sorted(round.students if students is None else students):
        place, handin = round.students[student], round.handin(student)
        person = identity.as_known(record, round, place.person)
        result = record.store(round.name).load_result(student) if handin.has_work else None
        rows = book.rows.get((round.name, student), {})
        parts = _parts(place, rows, maxima)
        earned = total(part.score for part in parts.values())
        penalty = late_penalty(earned, place)
        status = _status(handin.has_work, handin.missing, result, parts)
        if not is_finished or (handin.has_work and not _agrees(result, rows, maxima)):
            status = "unfinished"
        warnings = [*handin.warnings, *place.warnings]
        warnings += (
            [place.lateness.note]
            if place.lateness.needs_review or place.lateness.share == 1
            else []
        )
        warnings += [
            f"This may be the same person as {other}. If so, say it with `celltower merge`."
            for other in alike.get(place.person, [])
        ]
        marks.append(
            Mark(
                *(round.name, student, person.name, person.email, person.platform_id),
                score=max(0, total([earned, -penalty])),
                max_score=total(maxima.values()),
                late_penalty=penalty,
                pending=sum(part.open_cells for part in parts.values()),
                status=status,
                platform=place.platform,
                origin=place.origin,
                known_as=person,
                partners=round.partners(student),
                handin=handin,
                lateness=place.lateness,
                result=result,
                parts=parts,
                warnings=list(dict.fromkeys(warnings)),
            )
        )
    return marks


def late_penalty(earned: float, place: Enrolment) -> float:
    """A share of all marks earned, the teacher's too."""
    return round(earned * place.lateness.share, 2)


def score_of(automatic: float | None, own: OwnMark | Row) -> float | None:
    base = automatic if own.score is None else own.score
    return None if base is None else base + (own.extra or 0)


def _parts(place: Enrolment, rows: dict[str, Row], maxima: dict[str, float]) -> dict[str, Part]:
    parts: dict[str, Part] = {}
    for key in {**maxima, **rows, **place.own_marks}:
        notebook, _, cell = key.partition("/")
        part = parts.setdefault(notebook, Part())
        row, own = rows.get(key, Row(False)), place.own_marks.get(key, OwnMark())
        part.flagged |= row.flagged
        if key in maxima:
            part.scores[cell] = score_of(row.automatic, own)
            part.max_score += maxima[key]
        if own.comment:
            part.comments[cell] = own.comment
        if own.is_mark:
            part.by_teacher.add(cell)
            if why := doubt(maxima, place, key):
                part.doubts[cell] = why
    for notebook, part in parts.items():
        ours = (
            own.flagged for key, own in place.own_marks.items() if key.startswith(f"{notebook}/")
        )
        part.flagged = bool(part.doubts) or (part.flagged and not any(ours))
    return parts


def _status(
    has_work: bool, missing: bool, result: Result | None, parts: dict[str, Part]
) -> MarkStatus:
    code = parts.get(CODE, Part())
    # Work that never reached us is the teacher's to mark.
    if not has_work and (not code.by_teacher or code.doubts):
        return "missing" if missing else "refused"
    if any(part.doubts for part in parts.values()):
        return "review"
    if not any(part.open_cells for part in parts.values()):
        return "graded"
    return "error" if result and result.grader_fault else "pending"


def _agrees(result: Result | None, rows: dict[str, Row], maxima: dict[str, float]) -> bool:
    """Whether the gradebook holds this result, and the result is for today's points."""
    if result is None or result.max_score != total(maxima.values()):
        return False
    scores = result.cell_scores
    return all(cell in rows and rows[cell].automatic == scores.get(cell, 0) for cell in maxima)
