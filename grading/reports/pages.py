"""The two HTML pages. Each is one file, with no script and nothing to download."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from statistics import median
from typing import Any

from grading.marks.mark import Mark
from grading.run.result import CODE
from grading.run.store import Store

from . import mistakes
from .answers import answer_pictures, answer_text
from .attention import reasons
from .exercises import Exercise, read_exercises
from .listing import highlighted, read_listing
from .rendering import templates
from .summary import next_steps, state, teachers_words

_BARS = 10
_SORTED_BY: dict[str, Callable[[Mark], Any]] = {
    "Student": lambda mark: (mark.name or mark.student).casefold(),
    "Mark": lambda mark: mark.score,
    "Code": lambda mark: mark.parts[CODE].score,
    "Notebooks": lambda mark: sum(p.score for name, p in mark.parts.items() if name != CODE),
    "Late": lambda mark: mark.late_penalty,
    "Status": lambda mark: mark.status,
}


def feedback_page(
    title: str, standing: Mark, exercises: Mapping[str, Exercise] | None = None
) -> str:
    mark, exercises = standing, exercises or {}
    listing = read_listing(mark.handin.files, mark.parts[CODE].comments.get(CODE, ""))
    return templates.get_template("feedback.html").render(
        title=title,
        mark=mark,
        result=mark.result,
        code=mark.parts[CODE],
        state=state(mark),
        words=teachers_words(mark, listing, exercises),
        next_steps=next_steps(mark, exercises),
        listing=listing,
        highlighted=highlighted,
        exercises=exercises,
        title_of=partial(mistakes.title_of, exercises),
        answer_text=answer_text,
        answer_pictures=answer_pictures,
    )


def class_page(
    title: str,
    store: Store,
    standings: Sequence[Mark],
    similar: int = 0,
    people: Mapping[str, str] | None = None,
) -> str:
    """`similar` counts the pairs whose code is alike. `people` has each student's person's id."""
    marked = [mark for mark in standings if mark.status in ("graded", "pending", "review")]
    return templates.get_template("class.html").render(
        title=title,
        assignment=store.assignment,
        marks=standings,
        marked=marked,
        median=median(mark.score - mark.bonus for mark in marked) if marked else 0,
        spread=_spread([mark.score / (mark.max_score or 1) for mark in marked]),
        troubles=mistakes.troubles(standings, read_exercises(store.out, store.assignment)),
        mistakes=mistakes.shared_mistakes(standings),
        follow_through=mistakes.follow_through,
        similar=similar,
        reasons=reasons,
        values=_SORTED_BY,
        ranks=[_ranks(standings, key) for key in _SORTED_BY.values()],
        history=lambda student: f"history/{(people or {}).get(student, student)}.html",
        link=lambda student: store.feedback_page(student).relative_to(store.out).as_posix(),
    )


def _spread(shares: Sequence[float]) -> list[int]:
    bars = [min(int(round(share * _BARS, 6)), _BARS - 1) for share in shares]
    return [bars.count(bar) for bar in range(_BARS)]


def _ranks(marks: Sequence[Mark], key: Callable[[Mark], Any]) -> dict[str, int]:
    return {mark.student: rank for rank, mark in enumerate(sorted(marks, key=key))}
