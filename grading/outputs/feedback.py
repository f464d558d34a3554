"""A student's feedback page, and its short form, which goes back to a platform as a comment."""

from collections.abc import Iterator
from functools import partial

from grading.harness.language import tr, translatable
from grading.harness.scores import NotebookResult, WrittenAnswer, total, with_bonus
from grading.marks.mark import Mark
from grading.record.entries import CODE

from .listing import Listing, highlighted, read_listing
from .notebooks import Exercises, answer_pictures, answer_text, title_of, whole_title
from .rendering import templates

_STATES = {
    "missing": translatable("Nothing was handed in. If you did hand in, tell your teacher."),
    "refused": translatable(
        "Not marked yet. Your hand-in could not be read. Please hand it in again."
    ),
    "error": translatable(
        "Not marked yet. The grader could not check all of your work. That is not your fault."
    ),
    "excused": translatable("You are excused from this. It does not count for your grade."),
    "unfinished": translatable("Not marked yet. Grading has not finished."),
}
_ANSWER_IT = translatable("In the notebook “{name}”, write your answer to {exercise}.")
_THINK_AGAIN = translatable(
    "In the notebook “{name}”, think again about your answer to {exercise}."
)


def state(mark: Mark) -> str:
    """Why there is no total, if there is none."""
    if mark.is_entered and mark.status == "missing":
        return tr("There is no mark for this yet.")
    return tr(_STATES[mark.status]) if mark.status in _STATES else ""


def teachers_words(mark: Mark, listing: Listing, exercises: Exercises) -> list[tuple[str, str]]:
    """Each remark but the line comments, with what it is about."""
    words = [("", mark.code.remark)] if mark.code.remark else []
    for line, comment in listing.earlier:
        place = {"file": line.file, "line": line.number, "code": line.quotation}
        words.append((tr("Your earlier {file}, line {line}, “{code}”", **place), comment))
    return words + [
        (whole_title(exercises, item), each.text)
        for item, each in mark.items.items()
        if item != CODE and each.text
    ]


def next_steps(mark: Mark, exercises: Exercises) -> list[str]:
    """In Markdown."""
    if not mark.result:
        return []
    steps: list[str] = []
    code = mark.result.code
    if code.is_missing:
        steps.append(tr("Your code was not handed in. Hand it in, or tell your teacher."))
    elif code.unreadable_at:
        steps.append(
            tr(
                "Correct the syntax error in {place}. Then run `pytest` again.",
                place=code.unreadable_at,
            )
        )
    elif step := code.next_step:
        steps.append(
            tr(
                "Work on step {step}, `{function}`. There are hints for it in "
                "`{hints}`. Check your progress with `pytest`.",
                step=step.number,
                function=step.function or step.title,
                hints=f"assignments/{mark.assignment}/hints.md",
            )
        )
    unmet = (name for name, is_met in mark.code.own.met if not is_met and name in code.rubric)
    steps += [tr("Look again at this criterion: {name}", name=name) for name in unmet][:1]
    for notebook in (notebook for notebook in mark.result.notebooks if notebook.max_score):
        name = title_of(exercises, notebook.name)
        open_checks = (c for c in notebook.checks if c.status in ("failed", "not started"))
        if notebook.problem:
            steps.append(
                tr("Work through the notebook “{name}”, and hand it in next time.", name=name)
            )
        elif check := next(open_checks, None):
            exercise = title_of(exercises, notebook.name, check.name)
            steps.append(
                tr("In the notebook “{name}”, go on with {exercise}.", name=name, exercise=exercise)
            )
        elif answer := next(_unearned(mark, notebook), None):
            exercise = title_of(exercises, notebook.name, answer.name)
            sentence = _THINK_AGAIN if answer.text else _ANSWER_IT
            steps.append(tr(sentence, name=name, exercise=exercise))
    is_bonus = code.next_step and code.next_step.bonus and not code.unreadable_at
    return [*steps[1:], steps[0]] if is_bonus else steps


def _unearned(mark: Mark, notebook: NotebookResult) -> Iterator[WrittenAnswer]:
    """An answer that waits for its mark has no score yet."""
    scores = {name: cell.score for name, cell in mark.cells(notebook.name).items()}
    for answer in notebook.written:
        if (score := scores.get(answer.name)) is not None and score < answer.points:
            yield answer


def short_summary(mark: Mark, exercises: Exercises) -> list[str]:
    """Plain lines: the points, the teacher's words, and the first thing to do."""
    listing = read_listing(mark)
    score = with_bonus(f"{total([mark.score, -mark.bonus]):g}/{mark.max_score:g}", mark.bonus)
    points = tr("Points: {score}.", score=score)  # a second export knows our comment by the score
    lines = [f"{points} {state(mark)}".rstrip()]
    if mark.late_penalty:
        lines.append(
            tr("That is after {points} off for being late.", points=f"{mark.late_penalty:g}")
        )
    lines += [
        (f"{about}:\n{text}" if "\n" in text else f"{about}: {text}") if about else text
        for about, text in teachers_words(mark, listing, exercises)
    ]
    lines += [
        tr("{file}, line {line}", file=name, line=line.number) + f": {comment}"
        for name, line in listing.line_comments
        for comment in line.comments
    ]
    return lines + [step.replace("`", "") for step in next_steps(mark, exercises)[:1]]


def feedback_page(title: str, mark: Mark, exercises: Exercises, name: str = "") -> str:
    """One file, with no script and nothing to download. `name` replaces the student's."""
    listing = read_listing(mark)
    return templates.get_template("feedback.html").render(
        title=title,
        name=name or mark.name or mark.student,
        mark=mark,
        result=mark.result,
        state=state(mark),
        words=teachers_words(mark, listing, exercises),
        next_steps=next_steps(mark, exercises),
        listing=listing,
        highlighted=highlighted,
        exercises=exercises,
        title_of=partial(title_of, exercises),
        answer_text=answer_text,
        answer_pictures=answer_pictures,
    )
