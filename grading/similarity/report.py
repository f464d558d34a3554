"""The list of similar pairs, and the page that shows them side by side."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from grading.files import write_atomically
from grading.ledger.coursework import Coursework
from grading.reports.rendering import templates
from grading.spreadsheet import write_csv

from .listing import listing
from .pairs import RING, Pair, rare_passages
from .works import Work

COLUMNS = ("student", "other", "percent_alike", "percent_rare", "identical")
MOST_ROWS = 200
MOST_SIDE_BY_SIDE = 25


def write_report(out: Path, round: Coursework, works: Sequence[Work], pairs: Sequence[Pair]) -> int:
    """Returns the number of pairs of students. A group's hand-in gives one for each member."""
    table, page = paths(out, round.name)
    rows = [
        (student, other, _percent(pair.alike), _percent(pair.rare), _yes_no(pair.is_identical))
        for pair in pairs
        for student in pair.work.students
        for other in pair.other.students
    ]
    write_csv(table, COLUMNS, rows)
    html = templates.get_template("similar.html").render(
        title=f"Similar work: {round.title or round.name}",
        table=table.name,
        works=works,
        pairs=pairs,
        most_rows=MOST_ROWS,
        side_by_side=_side_by_side(pairs),
        listing=partial(listing, rare=rare_passages(works)),
        percent=_percent,
        ring=RING,
    )
    write_atomically(page, html.encode(errors="replace"))
    return len(rows)


def delete_report(out: Path, assignment: str) -> None:
    for path in paths(out, assignment):
        path.unlink(missing_ok=True)


def paths(out: Path, assignment: str) -> tuple[Path, Path]:
    return out / f"similar-{assignment}.csv", out / f"similar-{assignment}.html"


def _side_by_side(pairs: Sequence[Pair]) -> dict[int, Pair]:
    """By their number. No hand-in comes more than twice, so one ring does not fill the page."""
    shown: Counter[Work] = Counter()
    chosen: dict[int, Pair] = {}
    for number, pair in enumerate(pairs, start=1):
        if max(shown[pair.work], shown[pair.other]) < 2 and len(chosen) < MOST_SIDE_BY_SIDE:
            shown.update((pair.work, pair.other))
            chosen[number] = pair
    return chosen


def _percent(share: float) -> int:
    return int(100 * share)  # rounded down, so that 100 means all


def _yes_no(is_so: bool) -> str:
    return "yes" if is_so else "no"
