"""Which questions go on a sheet: of different kinds, worth the time, and not to be guessed."""

import random
import re
from collections.abc import Sequence

from .kinds import Question, Topic
from .listing import MOST_LINES, Excerpt

Candidate = tuple[Topic, Question]
QUESTIONS = 3  # and the open one
GOOD_EFFORT = 24  # notes
_GUESS = re.compile(r"\W*(True|False|None|0|1|set)?\W*")


def chosen(
    found: list[Candidate], taken: Sequence[Question], chance: random.Random
) -> tuple[Excerpt, list[Question]]:
    listing, questions = Excerpt({}, frozenset()), list[Question]()
    luck: dict[object, float] = {}

    def worth(candidate: Candidate) -> float:
        subject, question = candidate
        # Luck goes by kind and by function too, or those with the most questions would win.
        keys = question.kind, min(subject.listing.lines), id(question)
        asked = {line for each in questions for line in each.lines}
        like = [each for each in [*taken, *questions] if each.answer == question.answer]
        return (
            min(question.effort / GOOD_EFFORT, 1)
            + sum(luck.setdefault(key, chance.random()) for key in keys) / 3
            + 0.2 * (len(question.answer) > 2)
            + bool(question.steps)
            - 0.2 * (subject.own <= listing.lines.keys())
            - 0.5 * bool(asked & set(question.lines))
            - 0.5 * bool(question.options)
            - 1.5 * _is_cheap(candidate)
            - 2 * any(each.kind == question.kind or each in questions for each in like)
            - 2 * any(each.example == question.example for each in questions)
            - 4 * (len((listing | subject.listing).definitions) > 2)
            - 9 * any(each.kind == question.kind for each in questions)
        )

    def fits(candidate: Candidate) -> bool:
        subject, question = candidate
        both, kin = listing | subject.listing, [q for q in questions if q.kind == question.kind]
        is_new = not kin or not (_is_cheap(candidate) or question.text in (q.text for q in kin))
        is_short = len(both.definitions) <= max(2, len(subject.listing.definitions))
        return question.kind != "open" and is_new and is_short and len(both.lines) <= MOST_LINES

    for _ in range(QUESTIONS):
        if best := max(filter(fits, found), key=worth, default=None):
            listing |= best[0].listing
            questions.append(best[1])
    questions.sort(key=lambda question: question.lines)
    last = [c for c in found if c[1].kind == "open" and c[0].own <= listing.lines.keys()]
    return listing, questions + ([max(last, key=worth)[1]] if last else [])


def _is_cheap(candidate: Candidate) -> bool:
    """It can be guessed, or copied from the sheet, or says little about the student's code."""
    subject, question = candidate
    answer, example = question.answer, question.example
    shown = subject.listing.text + (f"{example.code}{example.typed}" if example else "")
    is_copied = bool(answer[1:]) and answer.strip("'") in shown
    return question.is_dull or is_copied or bool(_GUESS.fullmatch(answer))
