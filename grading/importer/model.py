"""Makes an assignment of a model solution that has no tests."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from grading.course.markers import SOLUTION, blocks
from grading.course.variants import Example
from grading.harness.answer import Mistake
from grading.harness.course import Assignment
from grading.harness.diagnosis.experiment import unnoticed
from grading.harness.errors import UserError
from grading.harness.execution.student import Student
from grading.harness.language import tr
from grading.harness.suite import names_in
from grading.harness.text import read_text
from grading.run.confinement import running_reference
from grading.support.files import write_tree

from .examples import Examples
from .files import Solution
from .importing import Imported, Rubric, steps_of
from .observing import Around, Observer, Seen
from .skeleton import skeleton
from .wording import Wording
from .writing import HEADING, Cases

_MORE_VISIBLE, _MOST_HIDDEN = 3, 40
_MOST_SHOWN = 5  # of the changes that no test notices
_NO_VARIANT = (
    "{} is left out: no variant of it works, so code that only repeats the result would pass. "
    "Add a call with another result to a file for --examples. It will be hidden."
)
_NOTHING_TYPED = "The program is not tested, since no example says what is typed."
_TASK = re.compile(r"(?im)^# *(?:Aufgabe|Übung|Teil|Task|Exercise|Part|Problem)\b.*\n")


def from_model(solution: Solution, rubric: Rubric, is_exact: bool, empty: Assignment) -> Imported:
    """If it `is_exact`, wording and place count."""
    assignment = replace(solution.placed(empty), rubric=rubric, follow_through=True)
    with running_reference(assignment) as model:
        observer = Observer(model, solution.tree, solution.examples.trials)
        try:
            found = list(_all_cases(solution.examples, observer, is_exact))
        except Mistake as mistake:
            raise UserError(
                f"Nothing was imported: your solution cannot be run.\n{mistake}"
            ) from None
        left_out = [*observer.dropped, *_untested(solution.examples, observer.without)]
        if not found:
            lines = ["Nothing was imported: there is nothing to test.", *left_out]
            raise UserError("\n".join([*lines, "Or mark it by hand, with --rubric."]))
        strength = list(_strength(model, found))
    tests = f"tests/{empty.name}/test_{empty.name.replace('-', '_')}.py"
    files = {tests: "\n\n".join([HEADING, *(each.tests() for each in found)])}
    files[f"tests/{empty.name}/__init__.py"] = ""
    sheets = [each.sheet() for each in found]
    files |= {f"assignments/{empty.name}/{n}": svg for _, each in sheets for n, svg in each.items()}
    if not (solution.stub or blocks(text := read_text(solution.path), SOLUTION)):
        calls = " ".join(case.example.code for each in found for case in each.visible)
        outline = skeleton(solution.tree, set(re.findall(r"\w+", calls)))
        files[f"solutions/stubs/{assignment.file}"] = _with_tasks(outline, text)
    write_tree(empty.root, {name: text.encode() for name, text in files.items()})
    steps = steps_of({each.function: each.points for each in found}, tr("The program"))
    typed = next((each.visible[0].example.typed for each in found if not each.function), ())
    assignment = replace(assignment, steps=steps, typed=typed if rubric else ())
    report = ["\nThis will be checked:", *(line for each in found for line in each.summary())]
    report += [f"To change that, edit {tests}.", *left_out, *strength]
    return Imported(assignment, "\n".join(text for text, _ in sheets), report)


def _all_cases(examples: Examples, observer: Observer, is_exact: bool) -> Iterator[Cases]:
    by_function = defaultdict(list)
    for example in examples.calls:
        name, is_own = examples.function_of(example), example in examples.own
        if is_own and _is_the_program(example, name, observer.solution):
            continue
        seen = observer.example(example)
        if seen and not (seen.kind == "drawing" and is_own and examples.trials):
            by_function[name].append(seen)
    observer.without = tuple(by_function)
    for name in (name for name in examples.names if name in by_function):
        kind = by_function[name][0].kind
        alike = [each for each in by_function[name] if each.kind == kind]
        more = (around := Around(alike, observer)).variants()
        if more or kind == "drawing" or not any(map(_has_input, alike)):
            yield _cases(name, around, more, is_exact)
        elif held := _held_back(alike, examples.own):
            shown = [each for each in alike if each not in held]
            yield _cases(name, Around(shown, observer), held, is_exact)
        else:
            observer.dropped.append(_NO_VARIANT.format(alike[0].example.code))
    if by_function and not examples.runs:
        if "input" in names_in(examples.solution):
            observer.dropped.append(_NOTHING_TYPED)
            return
        if not examples.has_program:
            return
    runs = [run for lines in examples.runs for run in observer.runs(lines)] or [Example("")]
    if programs := list(filter(None, map(observer.example, runs))):
        around = Around(programs, observer)
        yield _cases("", around, around.variants(), is_exact)


def _is_the_program(example: Example, function: str, model: Student) -> bool:
    """As `main()` is, or a call that asks for lines."""
    is_main = example.code == f"{function}()" and function.lower() in ("main", "run", "start")
    return is_main or bool(model.source and "input" in model.source.used_by(function))


def _cases(function: str, around: Around, more: list[Seen], is_exact: bool) -> Cases:
    """Students see the examples, and a few variants: first those that come out otherwise."""
    texts = [each for each in around.observer.constants if isinstance(each, str)]
    wording = Wording([*around.seen, *more], texts)
    # Students must see an empty list among the examples, before it can cost them points.
    seen = around.seen + (around.edges() if more and function else [])
    short = sorted((each for each in more if each.kind), key=lambda case: case.example.size)
    others = [each for each in _mixed([*seen, *short]) if each not in seen]
    visible = seen + others[: min(_MORE_VISIBLE, len(more) // 4)]
    for each in (each for each in short if each.kind == "values"):
        shown = {value for case in visible for value in wording.values(case)}
        if any(v in wording.words and v not in shown for v in wording.values(each)):
            visible.append(each)
    hidden = _mixed([each for each in more if each not in visible])[:_MOST_HIDDEN]
    without = () if function else around.observer.without
    return Cases(function, visible, hidden, None if is_exact else wording, without, is_exact)


def _untested(examples: Examples, with_examples: Sequence[str]) -> list[str]:
    return [
        f"{name} has no example, so it earns nothing by itself. To test it, add this line to "
        f"a file for --examples: {examples.line_for(name)}"
        for name in examples.names
        if name not in (*with_examples, "main")
    ]


def _has_input(case: Seen) -> bool:
    return any(isinstance(node, ast.Constant) for node in ast.walk(ast.parse(case.example.code)))


def _held_back(seen: list[Seen], own: list[Example]) -> list[Seen]:
    """Examples to hide in place of variants. The solution's `own` may stand in the stub."""
    others = [e for e in seen if e.outcome != seen[0].outcome and e.example not in own]
    return others[len(others) // 2 :]


def _mixed(cases: list[Seen]) -> list[Seen]:
    """Each outcome gets its turn, so that a rare one is not cut off."""
    count: dict[object, int] = defaultdict(int)

    def turn(case: Seen) -> int:
        count[case.outcome] += 1
        return count[case.outcome]

    return sorted(cases, key=turn)


def _with_tasks(outline: str, solution: str) -> str:
    tasks = "".join(_TASK.findall(solution)) or (
        "" if outline else "# " + tr("Write your program here.") + "\n"
    )
    imports = "".join(re.findall(r"(?m)^(?:import turtle|from turtle import).*\n", solution))
    return "\n".join(filter(None, [tasks, imports * (imports not in outline), outline]))


def _strength(model: Student, found: Sequence[Cases]) -> Iterator[str]:
    tried, missed = 0, list[str]()
    for each in found:
        cases = [case.call for case in [*each.visible, *each.hidden]]
        functions = model.used_by(each.function) if each.function else set()
        count, changes = unnoticed(model, functions, cases)
        tried, missed = tried + count, [*missed, *changes]
    if tried:
        yield f"The tests notice {tried - len(missed)} of {tried} small changes to your solution."
    if missed:
        yield "They miss these. If one is a real mistake, add an example that shows it:"
        yield from (f"  {change}" for change in list(dict.fromkeys(missed))[:_MOST_SHOWN])
