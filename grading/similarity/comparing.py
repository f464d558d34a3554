"""Brings `similar-NAME.csv` and `similar-NAME.html` up to date."""

from pathlib import Path

from grading.files import digest, short_digest, write_atomically
from grading.folder import Folder
from grading.harness.errors import UserError

from .cache import Cache
from .pairs import standing_out
from .report import delete_report, paths, write_report
from .works import Work, works_of


def compare(folder: Folder, name: str, given: str | None = None) -> int:
    """Return the number of pairs. `given` is the stub's text. It is kept for later calls."""
    coursework, marks = folder.school.assignments[name], folder.marks(name)
    cache = Cache.open(folder.out / "results" / name / "similar", given)
    if cache is None:
        delete_report(folder.out, name)
        return 0
    others = coursework.options.get("compare") or []
    compared = [(m.student, m.name, m.work, m.partners, m.handin.is_kept) for m in marks]
    method = digest(
        b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    )
    stamp = short_digest(cache.basis, method, coursework.title, compared, others)
    last = folder.out / "results" / name / "similar.txt"
    last_stamp, _, pairs = (
        last.read_text("ascii", "replace").partition(" ") if last.is_file() else ("",) * 3
    )
    is_there = all(map(Path.is_file, paths(folder.out, name))) and pairs.isdecimal()
    # Another class may have changed, but only `grade`, which gives the stub, looks at it again.
    if is_there and stamp == last_stamp and not (others and given is not None):
        return int(pairs)
    works = works_of(marks, cache)
    for other in sorted({Path(each).resolve() for each in others} - {folder.out.resolve()}):
        works += other_works(other, name, cache, folder.notices)
    cache.drop_unused()
    count = write_report(folder.out, coursework, works, standing_out(works))
    write_atomically(last, f"{stamp} {count}".encode())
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
