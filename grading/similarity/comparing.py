"""Brings `similar-NAME.csv` and `similar-NAME.html` up to date."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from grading.folder import Folder
from grading.harness.errors import UserError
from grading.outputs.rendering import templates
from grading.record.coursework import Coursework
from grading.record.layout import Layout
from grading.support.files import write_atomically
from grading.support.stamps import recall, remember, stamp

from .pairs import RING, Pair, standing_out
from .side_by_side import Alignment, aligned
from .works import Cache, Work, works_of

COLUMNS = ("student", "other", "percent_alike", "percent_rare", "identical")
MOST_ROWS = 100


def compare(folder: Folder, name: str, given: str | None = None) -> int:
    """Return the number of pairs. `given` is the stub's text. It is kept for later calls."""
    coursework, marks = folder.school.assignments[name], folder.marks(name)
    scratch = Layout(folder.out, name).scratch
    cache = Cache.open(scratch / "similar", given)
    if cache is None:
        delete_report(folder.out, name)
        return 0
    others = coursework.options.get("compare") or []
    compared = [
        (m.student, m.name, m.counted.attempt.work, m.partners, m.handin.is_kept) for m in marks
    ]
    note, made_from = (
        scratch / "similar.json",
        stamp(cache.basis, coursework.title, compared, others),
    )
    count = (
        recall(note, made_from, int) if all(map(Path.is_file, paths(folder.out, name))) else None
    )
    # Another class may have changed, but only `grade`, which gives the stub, looks at it again.
    if count is not None and not (others and given is not None):
        return count
    works = works_of(marks, cache)
    for other in sorted({Path(each).resolve() for each in others} - {folder.out.resolve()}):
        works += other_works(other, name, cache, folder.notices)
    cache.drop_unused()
    count = write_report(folder, coursework, works, standing_out(works))
    remember(note, made_from, count)
    return count


def other_works(out: Path, name: str, cache: Cache, notices: list[str]) -> list[Work]:
    try:
        other = Folder(out)
        marks = other.marks(name) if name in other.school.assignments else []
        works = works_of(marks, cache, prefix=f"{out.name}/")
    except (UserError, OSError) as error:
        notices.append(f"{out} could not be read, so it was not compared: {error}")
        return []
    if not out.is_dir():
        notices.append(f"{out} is gone, so it was not compared.")
    elif not works:
        notices.append(f"{out} holds no code for {name} to compare with.")
    return works


def write_report(
    folder: Folder, coursework: Coursework, works: Sequence[Work], pairs: Sequence[Pair]
) -> int:
    """Returns the number of pairs of students. A group's hand-in gives one for each member."""
    table, page = paths(folder.out, coursework.name)
    rows = [
        (student, other, _percent(pair.alike), _percent(pair.rare), _yes_no(pair.is_identical))
        for pair in pairs
        for student in pair.work.students
        for other in pair.other.students
    ]
    folder.write_table(table, COLUMNS, rows)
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
