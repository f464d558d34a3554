"""What `grade` prints of a class, and what `check` prints of one submission."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from grading.harness.language import tr
from grading.harness.report import notebook_report, report
from grading.harness.scores import Check, NotebookResult, StepResult
from grading.harness.text import counted, printable, shorten
from grading.marks.mark import Mark
from grading.record.layout import GRADES, Layout
from grading.record.result import Result

from .attention import reasons


def summary(
    layout: Layout,
    marks: Sequence[Mark],
    newly_graded: int,
    settings: Mapping[str, object],
    similar: int,
) -> str:
    width = max((len(mark.student) for mark in marks), default=0)
    lines = []
    for mark in marks:
        score, _, rest = mark.out_of.partition("/")
        score = "?" if mark.status in ("error", "refused") else score
        score = "-" if mark.status == "excused" else score
        status = "" if mark.status == "graded" else mark.status
        lines.append(f"{mark.student:{width}}  {score:>6}/{rest}  {status}".rstrip())
    if for_the_teacher := [(m.student, reason) for m in marks for reason in reasons(m)]:
        lines += ["", "For your eye:"]
        lines += [f"  {student}: {shorten(reason, 300)}" for student, reason in for_the_teacher]
    options = [
        f"--{name.replace('_', '-')} {value}"
        for name, values in settings.items()
        for value in (values if isinstance(values, list) else [values])
        if value not in ("", None) and name not in ("manifest", "omitted")
    ]
    lines += [
        "",
        f"{counted(len(marks), 'student')}, {newly_graded} graded anew, {' '.join(options)}",
        f"Marks:     {layout.out / GRADES}",
        f"Class:     {layout.class_page}",
        f"Feedback:  {layout.feedback}",
    ]
    if similar:
        page = layout.similar_page
        lines.append(f"Alike:     {counted(similar, 'pair')}, in {page}")
    if pending := sum(mark.pending for mark in marks if mark.status == "pending"):
        lines.append(f"To mark:   {counted(pending, 'answer')}. Run: celltower mark {layout.out}")
    return "\n".join(map(one_line, lines))


def one_line(text: str) -> str:
    """So that a student's text cannot pose as a line of ours."""
    return printable(text.replace("\n", " "))


def as_text(result: Result, notes: Sequence[str]) -> str:
    parts = [*map(printable, notes), report(result.code)]
    parts += [f"For your eye: {printable(doubt)}" for doubt in result.doubts.values()]
    if result.code.rubric and not result.code.steps:
        parts.append(
            tr("{name} has no tests. Your teacher marks it by hand.", name=result.code.assignment)
        )
    if result.notebooks:
        parts += [
            notebook_report(result.notebooks),
            tr("Total: {score}", score=f"{result.score:g}/{result.max_score:g}"),
        ]
    return "\n\n".join(filter(None, parts))


def as_gradescope(result: Result, notes: Sequence[str]) -> dict[str, Any]:
    tests = [_code_test(step, check) for step in result.code.steps for check in step.checks]
    tests += [test for notebook in result.notebooks for test in _notebook_tests(notebook)]
    remarks = [*map(printable, notes), *result.code.notes]
    remarks += [
        f"{notebook.name}: {note}" for notebook in result.notebooks for note in notebook.notes
    ]
    remarks += [
        result.grader_fault,
        tr("To replay this run: pytest --seed {seed}", seed=result.code.seed),
    ]
    return {
        "score": None if result.grader_fault else result.score,
        "max_score": result.max_score,
        "output": "\n\n".join(filter(None, remarks)),
        "tests": tests,
    }


def _code_test(step: StepResult, check: Check) -> dict[str, Any]:
    output = check.feedback
    if step.waits_for and output:
        output += "\n\n" + tr("This uses step {step}. Fix that first.", step=step.waits_for)
    if check.is_follow_through:
        output = step.carried
    function = step.function or step.title
    function = tr("Bonus: {title}", title=function) if step.bonus else function
    name = f"{step.number} {function}: {check.title}"
    test = _test(name, check.score, 0 if step.bonus else check.points, output)
    test |= {"visibility": "after_published"} if check.is_hidden else {}
    return test | {"status": "passed" if check.status == "passed" else "failed"}


def _notebook_tests(notebook: NotebookResult) -> Iterator[dict[str, Any]]:
    for check in notebook.checks:
        output = notebook.problem or check.message
        yield _test(f"{notebook.name}: {check.title}", check.score, check.points, output)
    for answer in notebook.written:
        output = tr("Pending: your teacher marks this answer.") if answer.text else tr("No answer.")
        yield _test(f"{notebook.name}: {answer.name}", 0, answer.points, notebook.problem or output)


def _test(name: str, score: float, points: float, output: str) -> dict[str, Any]:
    return {"name": name, "score": score, "max_score": points, "output": output}
