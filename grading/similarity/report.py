"""The list of similar pairs, and the page that shows them side by side."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from grading.outputs.rendering import templates
from grading.record.coursework import Coursework
from grading.support.files import write_atomically
from grading.support.spreadsheet import write_csv

from .alignment import Alignment, aligned
from .pairs import RING, Pair
from .works import Work

COLUMNS = ("student", "other", "percent_alike", "percent_rare", "identical")
MOST_ROWS = 100


def write_report(
    out: Path, coursework: Coursework, works: Sequence[Work], pairs: Sequence[Pair]
) -> int:
    """Returns the number of pairs of students. A group's hand-in gives one for each member."""
    table, page = paths(out, coursework.name)
    rows = [
        (student, other, _percent(pair.alike), _percent(pair.rare), _yes_no(pair.is_identical))
        for pair in pairs
        for student in pair.work.students
        for other in pair.other.students
    ]
    write_csv(table, COLUMNS, rows)
    html = templates.get_template("similar.html").render(
        title=f"Similar work: {coursework.title or coursework.name}",
        table=table.name,
        works=works,
        pairs=pairs,
        side_by_side=_side_by_side(works, pairs),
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


def _listed(pairs: Sequence[Pair]) -> list[tuple[int, Pair]]:
    """With their numbers. Where not all fit, the same files come once before any come again."""
    seen: Counter[object] = Counter()
    ranks = []
    for number, pair in enumerate(pairs, start=1):
        both = pair.work.contents, pair.other.contents
        ranks.append((min(seen[each] for each in both), number))
        seen.update(both)
    return [(n, pairs[n - 1]) for n in sorted(n for _, n in sorted(ranks)[:MOST_ROWS])]


def _side_by_side(works: Sequence[Work], pairs: Sequence[Pair]) -> dict[int, Alignment | int]:
    """By each pair's number. Where the same files were shown before, that pair's number."""
    circles = {work: {work} for work in works}
    for pair in pairs:
        circles[pair.work].add(pair.other)
        circles[pair.other].add(pair.work)
    holders = Counter(passage for work in works for passage in work.passages)
    shown: dict[int, Alignment | int] = {}
    first: dict[object, int] = {}
    for number, pair in _listed(pairs):
        if (
            earlier := first.setdefault((pair.work.contents, pair.other.contents), number)
        ) < number:
            shown[number] = earlier
            continue
        shared, circle = (
            pair.work.passages & pair.other.passages,
            circles[pair.work] | circles[pair.other],
        )
        inside = Counter(chain.from_iterable(shared & work.passages for work in circle))
        theirs = frozenset(passage for passage in shared if inside[passage] == holders[passage])
        shown[number] = aligned(pair.work, pair.other, theirs)
    return shown


def _percent(share: float) -> int:
    return int(100 * share)  # rounded down, so that 100 means all


def _yes_no(is_so: bool) -> str:
    return "yes" if is_so else "no"
