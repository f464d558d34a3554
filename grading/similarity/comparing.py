"""Brings `similar-NAME.csv` and `similar-NAME.html` up to date."""

from pathlib import Path

from grading.folder import Folder
from grading.harness.errors import UserError
from grading.record.layout import Layout
from grading.support.stamps import recall, remember, stamp

from .cache import Cache
from .pairs import standing_out
from .report import delete_report, paths, write_report
from .works import Work, works_of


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
    count = write_report(folder.out, coursework, works, standing_out(works))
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
