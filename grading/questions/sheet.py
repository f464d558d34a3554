"""One student's sheet: the best few of all the questions that their code allows."""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from grading.harness.code.reading import File

from .kinds import KINDS, Question, Subject, change, difference, purpose
from .listing import MOST_LINES, Listing, Unfit, listing_for
from .runs import Run, Runner
from .variants import Example

QUESTIONS = 3  # and the open one
_RUNS = 8  # of each function
# In notes: a statement or a small sum, of which a beginner does one in about four seconds.
_GOOD_EFFORT, _MOST_EFFORT = 24, 45
_LONGEST_ANSWER = 50
_GUESS = re.compile(r"\W*(True|False|None|0|1|set)?\W*")


@dataclass
class Sheet:
    listing: Listing = field(default_factory=lambda: Listing({}, frozenset()))
    questions: list[Question] = field(default_factory=list)
    reasons: list[str] = field(default_factory=list)  # why there are no more


def sheet_for(
    file: File,
    given: set[str],
    examples: list[list[Example]],
    runner: Runner,
    chance: random.Random,
) -> Sheet:
    """`given` are the stub's lines, stripped."""
    sheet, found = Sheet(), list[tuple[Subject, Question]]()
    for group in examples:
        drawn = chance.sample(group, len(group))
        name = drawn[0].code.splitlines()[-1].partition("(")[0] if drawn[0].code else "The program"
        try:
            listing = listing_for(drawn[0].code, file)
            own = {n for n, line in listing.lines.items() if line.strip() not in given}
            if not own:
                raise Unfit("has no line of the student's")
            subject = Subject(listing, own)
            if not (questions := list(_questions(subject, drawn, runner, chance))):
                raise Unfit("does nothing that can be followed by hand")
            found += [(subject, question) for question in questions]
        except Unfit as reason:
            sheet.reasons.append(f"{name} {reason}.")
        except SyntaxError:
            sheet.reasons.append(f"{name} has a syntax error.")
    _choose(sheet, found, chance)
    return sheet


def _questions(
    subject: Subject, examples: list[Example], runner: Runner, chance: random.Random
) -> Iterator[Question]:
    runs: list[Run] = []
    first = runner.run(subject.listing, examples[0])
    if (
        first.ending
        and not first.visits(*subject.plain_lines)
        and "yield" in subject.listing.text()
    ):
        examples = [replace(each, code=f"list({each.code})") for each in examples]
    for example in examples[: 3 * _RUNS]:
        if len([run for run in runs if _is_handy(run)]) < _RUNS:
            run = runner.run(subject.listing, example)
            # A variant may break a rule of the task, and then a crash is not the student's doing.
            runs += [] if run.line and example.is_variant else [run]
    runs.sort(key=lambda run: (not _is_handy(run), not run.ending, abs(len(run.notes) - 35)))
    questions = [each for run in runs[:_RUNS] for kind in KINDS for each in kind(subject, run)]
    changes = list(subject.changes())
    for line, new in chance.choices(changes, k=4 * _RUNS) if changes and runs else ():
        if sum(each.kind == "change" and _is_fair(each) for each in questions) > 3:
            break
        run = chance.choice(runs[:_RUNS])
        changed = runner.run(subject.listing, run.example, {line: new})
        questions += change(subject, run, changed, line, new)
        if new.strip() == "pass" and changed.result != run.result:
            questions.append(purpose(line, run, changed))
    short = [run for run in runs if run.result and len(run.notes) <= _MOST_EFFORT // 3][:6]
    for line, new in chance.sample(changes, min(len(changes), 4)) if short[2:] else ():
        pairs = [(run, runner.run(subject.listing, run.example, {line: new})) for run in short]
        questions += difference(pairs, line, new)
    questions = [each for each in questions if _is_fair(each)]
    yield from questions
    if questions:
        yield from (purpose(line, runs[0], None) for line in subject.plain_lines)


def _is_handy(run: Run) -> bool:
    return bool(run.ending) and _GOOD_EFFORT // 2 <= len(run.notes) <= _MOST_EFFORT


def _is_fair(question: Question) -> bool:
    return question.effort <= _MOST_EFFORT and len(question.answer) <= _LONGEST_ANSWER


def _choose(sheet: Sheet, found: list[tuple[Subject, Question]], chance: random.Random) -> None:
    # Luck goes by kind and by function, or those with the most questions would always win.
    luck: dict[object, float] = {}

    def worth(pair: tuple[Subject, Question]) -> float:
        subject, question = pair
        shown = subject.listing.text() + (question.example.code if question.example else "")
        is_guessed = _GUESS.fullmatch(question.answer) or (
            question.answer[1:] and question.answer in shown
        )
        asked = {line for each in sheet.questions for line in each.lines}
        keys = question.kind, min(subject.listing.lines), id(question)
        return (
            min(question.effort / _GOOD_EFFORT, 1)
            + sum(luck.setdefault(key, chance.random()) for key in keys) / 3
            + 0.2 * (len(question.answer) > 2)
            + bool(question.steps)
            - 0.5 * bool(question.options)
            - 2 * any(each.example == question.example for each in sheet.questions)
            - 9 * any(each.kind == question.kind for each in sheet.questions)
            - 4 * (len((sheet.listing | subject.listing).definitions) > 2)
            - bool(is_guessed)
            - 0.5 * bool(asked & set(question.lines))
            - 0.2 * (subject.own <= sheet.listing.lines.keys())
        )

    def fits(pair: tuple[Subject, Question]) -> bool:
        subject, question = pair
        if question.kind == "open":
            return False
        listing, others = sheet.listing | subject.listing, sheet.questions
        is_new = all(q.text != question.text for q in others)
        most_definitions = max(2, len(subject.listing.definitions))
        is_short = len(listing.lines) <= MOST_LINES and len(listing.definitions) <= most_definitions
        return is_new and is_short

    while len(sheet.questions) < QUESTIONS and (
        best := max(filter(fits, found), key=worth, default=None)
    ):
        sheet.listing |= best[0].listing
        sheet.questions.append(best[1])
    shown = [p for p in found if p[1].kind == "open" and p[0].own <= sheet.listing.lines.keys()]
    sheet.questions.sort(key=lambda question: question.lines)
    if len(sheet.questions) == QUESTIONS:
        sheet.reasons = []
    sheet.questions += [max(shown, key=worth)[1]] if shown else []
