"""Brings `similar-NAME.csv` and `similar-NAME.html` up to date."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, product
from pathlib import Path

from grading.folder import Folder
from grading.harness.errors import UserError
from grading.outputs.rendering import templates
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
    layout = Layout(folder.out, name)
    scratch, table, page = layout.scratch, layout.similar_table, layout.similar_page
    if (cache := Cache.open(scratch / "similar", given)) is None:
        table.unlink(missing_ok=True)
        page.unlink(missing_ok=True)
        return 0
    others = coursework.options.get("compare") or []
    compared = [
        (m.student, m.name, m.counted.attempt.work, m.partners, m.handin.is_kept) for m in marks
    ]
    note = scratch / "similar.json"
    made_from = stamp(cache.basis, coursework.title, compared, others)
    count = recall(note, made_from, int) if table.is_file() and page.is_file() else None
    # Another class may have changed, but only `grade`, which gives the stub, looks at it again.
    if count is not None and not (others and given is not None):
        return count
    works = works_of(marks, cache)
    for other in sorted({Path(each).resolve() for each in others} - {folder.out.resolve()}):
        works += other_works(other, name, cache, folder.notices)
    cache.drop_unused()
    pairs = standing_out(works)
    folder.write_table(table, COLUMNS, rows := list(_rows(pairs)))
    html = templates.get_template("similar.html").render(
        title=f"Similar work: {coursework.title or name}",
        table=table.name,
        works=works,
        pairs=pairs,
        side_by_side=_side_by_side(works, pairs),
        percent=_percent,
        ring=RING,
    )
    write_atomically(page, html.encode(errors="replace"))
    remember(note, made_from, len(rows))
    return len(rows)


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


def _rows(pairs: Sequence[Pair]) -> Iterator[tuple[str, str, int, int, str]]:
    """A group's hand-in gives one for each member."""
    for pair in pairs:
        identical = "yes" if pair.is_identical else "no"
        for student, other in product(pair.work.students, pair.other.students):
            yield student, other, _percent(pair.alike), _percent(pair.rare), identical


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
        earlier = first.setdefault((pair.work.contents, pair.other.contents), number)
        if earlier < number:
            shown[number] = earlier
            continue
        shared = pair.work.passages & pair.other.passages
        circle = circles[pair.work] | circles[pair.other]
        inside = Counter(chain.from_iterable(shared & work.passages for work in circle))
        theirs = frozenset(passage for passage in shared if inside[passage] == holders[passage])
        shown[number] = aligned(pair.work, pair.other, theirs)
    return shown


def _percent(share: float) -> int:
    return int(100 * share)  # rounded down, so that 100 means all
