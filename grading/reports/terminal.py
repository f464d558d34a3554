"""What `celltower grade` prints at the end."""

from collections.abc import Mapping, Sequence

from grading.harness.text import counted, printable, shorten
from grading.marks.mark import Mark
from grading.run.store import Store

from .attention import reasons


def summary(
    store: Store,
    standings: Sequence[Mark],
    newly_graded: int,
    settings: Mapping[str, object],
    similar: int = 0,
) -> str:
    width = max((len(mark.student) for mark in standings), default=0)
    lines = []
    for mark in standings:
        score, _, rest = mark.out_of.partition("/")
        score = "?" if mark.status in ("error", "refused") else score
        status = "" if mark.status == "graded" else mark.status
        lines.append(f"{mark.student:{width}}  {score:>6}/{rest}  {status}".rstrip())
    if for_the_teacher := [(s.student, reason) for s in standings for reason in reasons(s)]:
        lines += ["", "For your eye:"]
        lines += [f"  {student}: {shorten(reason, 300)}" for student, reason in for_the_teacher]
    options = [
        f"--{name.replace('_', '-')} {value}"
        for name, values in settings.items()
        for value in (values if isinstance(values, list) else [values])
        if value not in ("", None) and name != "manifest"
    ]
    lines += [
        "",
        f"{counted(len(standings), 'student')}, {newly_graded} graded anew, {' '.join(options)}",
        f"Marks:     {store.out / 'grades.csv'}",
        f"Class:     {store.class_page}",
        f"Feedback:  {store.feedback_page('student').parent}",
    ]
    if similar:
        page = store.out / f"similar-{store.assignment}.html"
        lines.append(f"Alike:     {counted(similar, 'pair')}, in {page}")
    if pending := sum(s.pending for s in standings if s.status == "pending"):
        lines.append(f"To mark:   {counted(pending, 'answer')}. Run: celltower mark {store.out}")
    return "\n".join(printable(line.replace("\n", " ")) for line in lines)
