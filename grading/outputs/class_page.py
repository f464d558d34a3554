"""The teacher's page on a class. It is one file, with no script and nothing to download."""

from collections.abc import Callable, Mapping, Sequence
from statistics import median
from typing import Any

from grading.marks.doubt import Question
from grading.marks.mark import Mark
from grading.record.layout import HISTORY, Layout

from . import mistakes
from .attention import reasons
from .notebooks import read_exercises
from .rendering import templates

_BARS = 10
_SORTED_BY: dict[str, Callable[[Mark], Any]] = {
    "Student": lambda mark: (mark.name or mark.student).casefold(),
    "Mark": lambda mark: mark.score,
    "Code": lambda mark: mark.code.score or 0,
    "Notebooks": lambda mark: mark.notebooks_score,
    "Late": lambda mark: mark.late_penalty,
    "Status": lambda mark: mark.status,
}


def class_page(
    title: str,
    layout: Layout,
    marks: Sequence[Mark],
    similar: int,
    people: Mapping[str, str],
    questions: Sequence[Question],
) -> str:
    """`similar` counts the pairs whose code is alike. `people` has each student's person's id."""
    marked = [mark for mark in marks if mark.status in ("graded", "pending", "review")]
    return templates.get_template("class.html").render(
        title=title,
        assignment=layout.assignment,
        marks=marks,
        questions=questions,
        by_id={mark.student: mark for mark in marks},
        folder=layout.out.name,
        marked=marked,
        median=median(mark.score - mark.bonus for mark in marked) if marked else 0,
        spread=_spread([mark.score / (mark.max_score or 1) for mark in marked]),
        troubles=mistakes.troubles(marks, read_exercises(layout.out, layout.assignment)),
        mistakes=mistakes.shared_mistakes(marks),
        follow_through=mistakes.follow_through,
        similar=similar,
        reasons=reasons,
        values=_SORTED_BY,
        ranks=[_ranks(marks, key) for key in _SORTED_BY.values()],
        history=lambda student: f"{HISTORY}/{people[student]}.html",
        link=lambda student: layout.feedback_page(student).relative_to(layout.out).as_posix(),
    )


def _spread(shares: Sequence[float]) -> list[int]:
    bars = [min(int(round(share * _BARS, 6)), _BARS - 1) for share in shares]
    return [bars.count(bar) for bar in range(_BARS)]


def _ranks(marks: Sequence[Mark], key: Callable[[Mark], Any]) -> dict[str, int]:
    return {mark.student: rank for rank, mark in enumerate(sorted(marks, key=key))}
