"""The kinds of question. Each function yields all that one run allows."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from grading.course.variants import Example
from grading.harness.language import tr, translatable
from grading.harness.syntax import parameters
from grading.harness.worker.copies import plain

from .listing import Excerpt
from .runs import Run

_MOST_STEPS = 6  # in the key
_NTH = [translatable("first"), translatable("second"), translatable("third")]
_NTH += [translatable("fourth"), translatable("fifth"), translatable("sixth")]
_SWAPS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "!=", "!=": "==", "and": "or"}
_SWAPS |= {"or": "and", "+": "-", "-": "+", "*": "+", "//": "%", "%": "//", "+=": "-=", "-=": "+="}
_SWAPS |= {"0": "1", "1": "2", "2": "3", "min": "max", "max": "min", "not": ""}
_TOKEN = re.compile(r"""".*?"|'.*?'|\w+|[-+*/%<>=!]+""")


@dataclass(frozen=True)
class Question:
    kind: str
    text: str  # code stands between backticks
    answer: str
    steps: Sequence[str]  # to the answer, for the key
    lines: tuple[int, ...] = ()  # that it is about
    effort: int = 0  # the notes up to the answer
    example: Example | None = None
    new_line: str = ""  # that stands in for the line
    options: Sequence[str] = ()
    is_dull: bool = False  # fair, but for want of a better one


@dataclass
class Topic:
    """A listing, and which of its lines the student wrote."""

    listing: Excerpt
    own: set[int]

    @cached_property
    def statements(self) -> dict[int, ast.stmt]:
        """Those that begin a line of the student's, and share it with no other."""
        by_line = defaultdict(list)
        for node in ast.walk(ast.parse(self.listing.text)):
            if isinstance(node, ast.stmt):
                by_line[node.lineno].append(node)
        return {n: by_line[n][0] for n in sorted(self.own) if len(by_line[n]) == 1}

    @cached_property
    def plain_lines(self) -> list[int]:
        """Nobody would argue about when these run, as one might with a loop's first line."""
        kinds = ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Expr, ast.Return
        plain = (*kinds, ast.Break, ast.Continue)
        statements = self.statements.items()
        return [n for n, node in statements if isinstance(node, plain) and node.end_lineno == n]

    def is_clear(self, code: str, line: int) -> bool:
        """Whether a question can point at this expression, and there is one moment to look."""
        before, *after = self.listing.lines.get(line, "").split(code)
        if line not in self.statements or len(after) != 1 or len(code) > 40 or code[0] == "{":
            return False
        is_changed_next = after[0].startswith((".", "["))
        is_the_result = before.strip() == "return" and not after[0]
        # With recursion, the one that begins first is not the one that ends first.
        is_recursive = any(f"def {name}(" in self.listing.text for name in _TOKEN.findall(code))
        return not (
            is_changed_next or is_the_result or is_recursive or re.search(r"`|input\(", code)
        )

    def changes(self) -> Iterator[tuple[int, str]]:
        """Small ones: a line gives way to `pass`, or one of its signs or numbers to another."""
        for number, node in self.statements.items():
            line = self.listing.lines[number]
            if number in self.plain_lines and not isinstance(node, ast.Return):
                yield number, line[: node.col_offset] + "pass"
            for token in () if isinstance(node, ast.FunctionDef) else _TOKEN.finditer(line):
                if (new := _SWAPS.get(token[0])) is not None:
                    rest = line[token.end() :]
                    yield number, line[: token.start()] + (new + rest if new else rest.lstrip())


def variable(subject: Topic, run: Run) -> Iterator[Question]:
    """Only about one that has changed by then, or that took some work to make."""
    histories, earlier = defaultdict(set), defaultdict(list)
    given = parameters(ast.parse(subject.listing.text))
    for place in run.visits(*subject.listing.lines):
        line, _, variables = run.notes[place]
        earlier[line].append(place)
        for name, value in variables.items():
            histories[name].add(value)
            is_simple = len(histories[name]) < (1 + (name in given) if value[3:] else 3)
            if is_simple or line not in subject.plain_lines or earlier[line][len(_NTH) :]:
                continue
            blanks = {"name": name, "line": line, "nth": tr(_NTH[len(earlier[line]) - 1])}
            if run.visits(line) == [place]:
                text = tr("What is `{name}` just before line {line} runs?", **blanks)
            else:
                text = tr(
                    "What is `{name}` just before line {line} runs for the {nth} time?", **blanks
                )
            steps = _steps(run, earlier[line]) if earlier[line][1:] else _story(run, name, place)
            is_dull = f"for {name} in" in subject.listing.text
            yield Question(
                "variable", text, value, steps, (line,), place, run.example, is_dull=is_dull
            )


def expression(subject: Topic, run: Run) -> Iterator[Question]:
    values: dict[tuple[int, str], list[str | None]] = defaultdict(list)
    for place, (line, code, value) in enumerate(run.notes):
        if not (code and subject.is_clear(code, line)):
            continue
        (so_far := values[line, code]).append(value)
        if value not in (None, "None") and not so_far[len(_NTH) :]:
            text = tr(
                "What is the value of `{code}` when line {line} works it out for the {nth} time?",
                code=code,
                line=line,
                nth=tr(_NTH[len(so_far) - 1]),
            )
            steps = [tr("in turn: {values}", values=", ".join(each or "…" for each in so_far))]
            is_dull = len(set(so_far)) == 1
            yield Question(
                "expression", text, value, steps, (line,), place, run.example, is_dull=is_dull
            )


def count(subject: Topic, run: Run) -> Iterator[Question]:
    for line in subject.plain_lines if run.ending else ():
        if len(visits := run.visits(line)) > 1:
            text = tr("How many times does line {line} run in all?", line=line)
            answer, steps = str(len(visits)), _steps(run, visits)
            is_dull = answer in (run.result, str(run.example.code.count("\n")))
            yield Question(
                "count", text, answer, steps, (line,), len(run.notes), run.example, is_dull=is_dull
            )


def order(subject: Topic, run: Run) -> Iterator[Question]:
    """Of lines under a condition, which the listing alone does not put in order."""
    branches = [node for node in subject.statements.values() if isinstance(node, ast.If)]
    firsts = {part[0].lineno for node in branches for part in (node.body, node.orelse) if part}
    returns = {n for n, node in subject.statements.items() if isinstance(node, ast.Return)}
    lines = [line for line in subject.plain_lines if line in firsts | returns]
    lines = lines if len(lines) <= 4 else [line for line in lines if line in firsts]
    if run.ending and firsts and 2 <= len(lines) <= 4 and 0 < len(visits := run.visits(*lines)) < 9:
        text = tr(
            "Each time that one of the lines {lines} begins to run, write down its number.",
            lines=", ".join(map(str, lines)),
        )
        answer, effort = ", ".join(str(run.notes[each].line) for each in visits), len(run.notes)
        yield Question("order", text, answer, _steps(run, visits), (*lines,), effort, run.example)


def result(subject: Topic, run: Run) -> Iterator[Question]:
    """Only where the reference gives another. Else the task's wording would give the answer."""
    steps, effort = _steps(run, run.visits(*subject.plain_lines)), len(run.notes)
    if run.ending not in ("", "returned") and run.line in subject.statements:
        text = tr("Python stops with an error. In which line, and why?")
        answer = tr("line {line}, {error}", line=run.line, error=run.ending)
        steps = _steps(run, run.visits(run.line)) or steps
        yield Question("result", text, answer, steps, (run.line,), effort, run.example)
    elif run.result and not run.prints and _differ(run.result, run.example.expected):
        text = tr("What does your code return?")
        yield Question("result", text, run.result, steps, (), effort, run.example)


KINDS = [variable, expression, count, order, result]


def change(subject: Topic, run: Run, changed: Run, line: int, new: str) -> Iterator[Question]:
    if run.ending and changed.result not in (None, "None", run.result):
        if changed.prints:
            text = tr(
                "Suppose that line {line} is the one below. What does `print` write then?",
                line=line,
            )
        else:
            text = tr(
                "Suppose that line {line} is the one below. What is returned then?", line=line
            )
        steps = _steps(changed, changed.visits(*subject.plain_lines))[-3:]
        steps += [tr("unchanged: {value}", value=run.result)] if run.result else []
        answer, effort = str(changed.result), len(changed.notes)
        yield Question("change", text, answer, steps, (line,), effort, run.example, new.strip())


def difference(pairs: list[tuple[Run, Run]], line: int, new: str) -> Iterator[Question]:
    """Each pair is a run before and after the change. One of the three must show it."""
    known = [(a, b) for a, b in pairs if {a.result, b.result}.isdisjoint({None, "None"})]
    known = [
        (a, b) for a, b in known if not (a.example.typed or a.prints or "\n" in a.example.code)
    ]
    same = [(a, b) for a, b in known if a.result == b.result]
    other = [(a, b) for a, b in known if a.result != b.result]
    if same[1:] and other:
        chosen = sorted([*same[:2], other[0]], key=lambda pair: pair[0].example.code[::-1])
        text = tr(
            "Suppose that line {line} is the one below. Which one of A, B and C then returns "
            "another value than before?",
            line=line,
        )
        lettered = list(zip("ABC", chosen, strict=True))
        options = [f"{n}  {a.example.code}" for n, (a, _) in lettered]
        steps = [f"{n}: {a.result} → {b.result}" for n, (a, b) in lettered]
        answer, effort = "ABC"[chosen.index(other[0])], sum(len(b.notes) for _, b in chosen)
        yield Question(
            "difference", text, answer, steps, (line,), effort, None, new.strip(), options
        )


def purpose(subject: Topic, line: int, run: Run, without: Run | None) -> Question:
    """The open question. The key can only say what the line's loss does."""
    text = tr(
        "Explain in your own words what line {line} is for, and what would change without it.",
        line=line,
    )
    steps = []
    if without and without.result and run.result:
        call = "; ".join(run.example.code.splitlines() or run.example.typed)
        steps = [f"{call} → {run.result}", tr("without it: {value}", value=without.result)]
    is_dull = subject.listing.lines[line].lstrip().startswith(("return", "print"))
    answer = tr("Any explanation that fits the code.")
    return Question("open", text, answer, steps, (line,), is_dull=is_dull)


def _differ(written: str, expected: str) -> bool:
    try:
        ours, theirs = map(ast.literal_eval, (written, expected))
        return bool(ours != theirs and plain(ours) != plain(theirs))
    except (ValueError, SyntaxError, TypeError):
        return False


def _steps(run: Run, visits: Sequence[int]) -> list[str]:
    """For each of the last visits, the variables that have changed since the one before."""
    steps, known = [], run.notes[run.visits(run.notes[visits[0]].line)[0]].seen if visits else {}
    varying = {k for each in visits for k, v in run.notes[each].seen.items() if known.get(k) != v}
    known = {name: value for name, value in known.items() if name not in varying}
    for place in visits:
        line, _, variables = run.notes[place]
        new = [f"{name} = {value}" for name, value in variables.items() if known.get(name) != value]
        steps.append(tr("at line {line}", line=line) + (f": {', '.join(new)}" if new else ""))
        known = variables
    return ["…", *steps[-_MOST_STEPS:]] if steps[_MOST_STEPS:] else steps


def _story(run: Run, name: str, until: int) -> list[str]:
    values = [note.seen.get(name) for note in run.notes[: until + 1] if not note.expression]
    changes = [now for last, now in zip([None, *values], values, strict=False) if now != last]
    return [f"{name} = {value}" for value in changes if value][-_MOST_STEPS:]
