"""One student's sheet: all the questions that their code allows, and the best few of them."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from grading.course.variants import Example
from grading.harness.language import tr, translatable
from grading.harness.source.file import PythonFile

from .kinds import KINDS, Question, Topic, change, difference, purpose
from .listing import MOST_LINES, Excerpt, Unfit, listing_for
from .runs import Run, Runner

_RUNS = 8  # of each function
_MOST_EFFORT = 45  # notes, of which a beginner follows one in about four seconds
_LONGEST_ANSWER = 50
Candidate = tuple[Topic, Question]
QUESTIONS = 3  # and the open one
GOOD_EFFORT = 24  # notes
_GUESS = re.compile(r"\W*(True|False|None|0|1|set)?\W*")


@dataclass
class Sheet:
    listing: Excerpt = field(default_factory=lambda: Excerpt({}, frozenset()))
    questions: list[Question] = field(default_factory=list)
    reasons: list[str] = field(default_factory=list)  # why there are no more


def sheet_for(
    file: PythonFile,
    given: set[str],
    examples: list[list[Example]],
    runner: Runner,
    chance: random.Random,
    taken: Sequence[Question] = (),
) -> Sheet:
    """`given` are the stub's lines, stripped. `taken` were asked about the same code before."""
    found, reasons = list[Candidate](), list[str]()
    for group in examples:
        drawn = chance.sample(group, len(group))
        code = drawn[0].code
        name = code.splitlines()[-1].partition("(")[0] if code else tr("The program")
        try:
            listing = listing_for(code, file)
            own = {n for n, line in listing.lines.items() if line.strip() not in given}
            if not own:
                raise Unfit(translatable("{name} has no line of the student's."))
            subject = Topic(listing, own)
            if not (questions := list(_questions(subject, drawn, runner, chance))):
                raise Unfit(translatable("{name} does nothing that can be followed by hand."))
            found += [(subject, question) for question in questions]
        except Unfit as reason:
            reasons.append(reason.about(name))
        except SyntaxError:
            reasons.append(tr("{name} has a syntax error.", name=name))
    listing, questions = chosen(found, taken, chance)
    return Sheet(listing, questions, reasons)


def _questions(
    subject: Topic, examples: list[Example], runner: Runner, chance: random.Random
) -> Iterator[Question]:
    runs: list[Run] = []
    first = runner.run(subject.listing, examples[0])
    if first.ending and not first.visits(*subject.plain_lines) and "yield" in subject.listing.text:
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
        changed = runner.run(subject.listing.with_line(line, new), run.example)
        questions += change(subject, run, changed, line, new)
        if new.strip() == "pass" and changed.result != run.result:
            questions.append(purpose(subject, line, run, changed))
    short = [run for run in runs if run.result and len(run.notes) <= _MOST_EFFORT // 3][:6]
    for line, new in chance.sample(changes, min(len(changes), 4)) if short[2:] else ():
        listing = subject.listing.with_line(line, new)
        questions += difference([(r, runner.run(listing, r.example)) for r in short], line, new)
    questions = [each for each in questions if _is_fair(each)]
    yield from questions
    if questions:
        yield from (purpose(subject, line, runs[0], None) for line in subject.plain_lines)


def _is_handy(run: Run) -> bool:
    return bool(run.ending) and GOOD_EFFORT // 2 <= len(run.notes) <= _MOST_EFFORT


def _is_fair(question: Question) -> bool:
    return question.effort <= _MOST_EFFORT and len(question.answer) <= _LONGEST_ANSWER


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
