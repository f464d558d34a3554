"""What `celltower grade` prints at the end."""

from collections.abc import Mapping, Sequence

from grading.harness.text import counted, printable, shorten
from grading.marks.mark import Mark
from grading.record.layout import Layout

from .attention import reasons


def summary(
    layout: Layout,
    marks: Sequence[Mark],
    newly_graded: int,
    settings: Mapping[str, object],
    similar: int = 0,
) -> str:
    width = max((len(mark.student) for mark in marks), default=0)
    lines = []
    for mark in marks:
        score, _, rest = mark.out_of.partition("/")
        score = "?" if mark.status in ("error", "refused") else score
        status = "" if mark.status == "graded" else mark.status
        lines.append(f"{mark.student:{width}}  {score:>6}/{rest}  {status}".rstrip())
    if for_the_teacher := [(m.student, reason) for m in marks for reason in reasons(m)]:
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
        f"{counted(len(marks), 'student')}, {newly_graded} graded anew, {' '.join(options)}",
        f"Marks:     {layout.out / 'grades.csv'}",
        f"Class:     {layout.class_page}",
        f"Feedback:  {layout.feedback_page('student').parent}",
    ]
    if similar:
        page = layout.out / f"similar-{layout.assignment}.html"
        lines.append(f"Alike:     {counted(similar, 'pair')}, in {page}")
    if pending := sum(mark.pending for mark in marks if mark.status == "pending"):
        lines.append(f"To mark:   {counted(pending, 'answer')}. Run: celltower mark {layout.out}")
    return "\n".join(printable(line.replace("\n", " ")) for line in lines)
