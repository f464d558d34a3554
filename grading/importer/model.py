"""Makes an assignment of a model solution that has no tests."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from grading.course.markers import SOLUTION, blocks
from grading.course.variants import Example
from grading.harness.answer import Mistake
from grading.harness.course import Assignment, Step
from grading.harness.diagnosis.experiment import unnoticed
from grading.harness.errors import UserError
from grading.harness.execution.student import Student
from grading.harness.language import tr
from grading.harness.text import read_text
from grading.run.confinement import confinement
from grading.support.files import write_tree

from .examples import Examples
from .files import Solution
from .importing import Imported
from .observing import Observer, Seen
from .skeleton import skeleton
from .wording import Wording
from .writing import HEADING, Cases

_MORE_VISIBLE, _MOST_HIDDEN = 3, 40
_MOST_SHOWN = 5  # of the changes that no test notices
_NO_VARIANT = (
    "{} is left out: no variant of it works, so code that only repeats the result would pass. "
    "Add a call with another result to a file for --examples. It will be hidden."
)
_TASK = re.compile(r"(?im)^# *(?:Aufgabe|Übung|Teil|Task|Exercise|Part|Problem)\b.*\n")


@dataclass
class FromModel:
    solution: Solution
    example_files: Sequence[Path]
    is_exact: bool  # wording and place count
    rubric: tuple[tuple[str, float], ...]

    def __call__(self, empty: Assignment) -> Imported:
        solution, self._examples = self.solution, Examples(self.solution.tree, self.example_files)
        assignment = replace(solution.placed(empty), rubric=self.rubric, follow_through=True)
        with closing(
            Student(assignment, assignment.reference, 0, confinement(assignment))
        ) as model:
            try:
                observer = Observer(model, solution.tree, self._examples.trials)
                found = list(self._all_cases(observer))
            except Mistake as mistake:
                raise UserError(
                    f"Nothing was imported: your solution cannot be run.\n{mistake}"
                ) from None
            untested = self._untested(found)
            if not found:
                raise UserError(
                    "\n".join(
                        [
                            "Nothing was imported: there is nothing to test.",
                            *observer.dropped,
                            *untested,
                            "Or mark it by hand, with --rubric.",
                        ]
                    )
                )
            tests = "\n\n".join([HEADING, *(each.tests() for each in found)])
            report = [
                "\nThis will be checked:",
                *(line for each in found for line in each.summary()),
            ]
            report += [
                f"To change that, edit tests/{empty.name}/test_{empty.name.replace('-', '_')}.py.",
                *observer.dropped,
                *untested,
            ]
            report += _strength(model, found)
        files = {
            f"tests/{empty.name}/test_{empty.name.replace('-', '_')}.py": tests,
            f"tests/{empty.name}/__init__.py": "",
        }
        sheets = [each.sheet() for each in found]
        files |= {
            f"assignments/{empty.name}/{n}": svg for _, each in sheets for n, svg in each.items()
        }
        if not (solution.stub or blocks(text := read_text(solution.path), SOLUTION)):
            outline = skeleton(solution.tree, self._words(found))
            files[f"solutions/stubs/{assignment.file}"] = _with_tasks(outline, text)
        write_tree(empty.root, {name: text.encode() for name, text in files.items()})
        titles = [each.function or tr("The program") for each in found]
        steps = (
            Step(number, each.function, title, title, each.points, False)
            for number, (each, title) in enumerate(zip(found, titles, strict=True), 1)
        )
        typed = next((each.visible[0].example.typed for each in found if not each.function), ())
        assignment = replace(assignment, steps=tuple(steps), typed=typed if self.rubric else ())
        return Imported(assignment, "\n".join(text for text, _ in sheets), report)

    def _all_cases(self, observer: Observer) -> Iterator[Cases]:
        examples, by_function = self._examples, defaultdict(list)
        own = Examples(self.solution.tree).calls
        for example in examples.calls:
            if self._is_the_program(example, observer) and example in own:
                continue
            seen = observer.example(example)
            if seen and not (seen.kind == "drawing" and example in own and examples.trials):
                by_function[examples.function_of(example)].append(seen)
        observer.without = tuple(by_function)
        for name in (name for name in examples.names if name in by_function):
            kind = by_function[name][0].kind
            alike = [each for each in by_function[name] if each.kind == kind]
            more = observer.variants(alike)
            if more or kind == "drawing" or not any(map(_has_input, alike)):
                yield self._cases(name, alike, more, observer)
            elif held := _held_back(alike, own):
                yield self._cases(name, [e for e in alike if e not in held], held, observer)
            else:
                observer.dropped.append(_NO_VARIANT.format(alike[0].example.code))
        if by_function and not (
            examples.has_program or examples.runs or "input" in self.solution.words
        ):
            return
        runs = [run for lines in examples.runs for run in observer.runs(lines)] or [Example("")]
        if by_function and not examples.runs and "input" in self.solution.words:
            observer.dropped.append(
                "The program is not tested, since no example says what is typed."
            )
        elif programs := list(filter(None, map(observer.example, runs))):
            yield self._cases("", programs, observer.variants(programs), observer)

    def _is_the_program(self, example: Example, observer: Observer) -> bool:
        """As `main()` is, or a call that asks for lines."""
        source, name = observer.solution.source, self._examples.function_of(example)
        is_main = example.code == f"{name}()" and name.lower() in ("main", "run", "start")
        return is_main or bool(source and "input" in source.used_by(name))

    def _cases(
        self, function: str, seen: list[Seen], more: list[Seen], observer: Observer
    ) -> Cases:
        """Students see the examples, and a few variants: first those that come out otherwise."""
        texts = [each for each in observer.constants if isinstance(each, str)]
        wording = Wording([*seen, *more], texts)
        # Students must see an empty list among the examples, before it can cost them points.
        seen = seen + (observer.variants(seen, are_edges=True) if more and function else [])
        short = sorted((each for each in more if each.kind), key=lambda case: case.example.size)
        others = [each for each in _mixed([*seen, *short]) if each not in seen]
        visible = seen + others[: min(_MORE_VISIBLE, len(more) // 4)]
        for each in (each for each in short if each.kind == "values"):
            shown = {value for case in visible for value in wording.values(case)}
            if any(v in wording.words and v not in shown for v in wording.values(each)):
                visible.append(each)
        hidden = _mixed([each for each in more if each not in visible])[:_MOST_HIDDEN]
        without = () if function else observer.without
        return Cases(
            function, visible, hidden, None if self.is_exact else wording, without, self.is_exact
        )

    def _words(self, found: Sequence[Cases]) -> set[str]:
        calls = (case.example.code for each in found for case in each.visible)
        return set(re.findall(r"\w+", " ".join(calls)))

    def _untested(self, found: Sequence[Cases]) -> list[str]:
        return [
            f"{name} has no example, so it earns nothing by itself. To test it, add this line to "
            f"a file for --examples: {self._examples.line_for([name])}"
            for name in self._examples.names
            if name not in {each.function for each in found} and name != "main"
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
        count, changes = unnoticed(
            model, model.used_by(each.function) if each.function else set(), cases
        )
        tried, missed = tried + count, [*missed, *changes]
    if tried:
        yield f"The tests notice {tried - len(missed)} of {tried} small changes to your solution."
    if missed:
        yield "They miss these. If one is a real mistake, add an example that shows it:"
        yield from (f"  {change}" for change in list(dict.fromkeys(missed))[:_MOST_SHOWN])
