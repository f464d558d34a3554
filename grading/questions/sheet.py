"""One student's sheet: all the questions that their code allows, and the best few of them."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from grading.harness.source.file import PythonFile

from .choosing import GOOD_EFFORT, Candidate, chosen
from .kinds import KINDS, Question, Topic, change, difference, purpose
from .listing import Excerpt, Unfit, listing_for
from .runs import Run, Runner
from .variants import Example

_RUNS = 8  # of each function
_MOST_EFFORT = 45  # notes, of which a beginner follows one in about four seconds
_LONGEST_ANSWER = 50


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
        name = drawn[0].code.splitlines()[-1].partition("(")[0] if drawn[0].code else "The program"
        try:
            listing = listing_for(drawn[0].code, file)
            own = {n for n, line in listing.lines.items() if line.strip() not in given}
            if not own:
                raise Unfit("has no line of the student's")
            subject = Topic(listing, own)
            if not (questions := list(_questions(subject, drawn, runner, chance))):
                raise Unfit("does nothing that can be followed by hand")
            found += [(subject, question) for question in questions]
        except Unfit as reason:
            reasons.append(f"{name} {reason}.")
        except SyntaxError:
            reasons.append(f"{name} has a syntax error.")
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
        pairs = [
            (run, runner.run(subject.listing.with_line(line, new), run.example)) for run in short
        ]
        questions += difference(pairs, line, new)
    questions = [each for each in questions if _is_fair(each)]
    yield from questions
    if questions:
        yield from (purpose(subject, line, runs[0], None) for line in subject.plain_lines)


def _is_handy(run: Run) -> bool:
    return bool(run.ending) and GOOD_EFFORT // 2 <= len(run.notes) <= _MOST_EFFORT


def _is_fair(question: Question) -> bool:
    return question.effort <= _MOST_EFFORT and len(question.answer) <= _LONGEST_ANSWER
