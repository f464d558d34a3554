"""What a graded test calls the student's code through."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from .. import results, values
from ..answer import Answer, Call, Mistake
from ..language import tr
from ..text import decode, shorten
from .session import READ_FILE, Session


class Student(Session):
    """The `student` fixture. docs/writing-tests.md has a recipe for each method."""

    def call(
        self, function: str, *arguments: object, typed: Sequence[object] | None = None
    ) -> Answer:
        """Call a function, with lines for input(). Raises Mistake if it gives no answer."""
        call = replace(_function_call(function, arguments), typed=_lines(typed))
        return _answers(self._attempts(1, call))[0]

    def call_often(self, times: int, function: str, *arguments: object) -> list[Answer]:
        return _answers(self._attempts(times, _function_call(function, arguments)))

    # Positional, so that a variable may be called `code` or `times`.
    def run(self, code: str, /, *, shown: str = "", **variables: Any) -> Answer:
        """Run code that sees the student's names and `variables`. Its last line is the answer."""
        return _answers(self._attempts(1, Call(shown or code, code, 0, variables)))[0]

    def repeat(
        self, times: int, code: str, /, *, shown: str = "", setup: str = "", **variables: Any
    ) -> list[Answer]:
        """Like `run`, many times over, after `setup` has run once."""
        return _answers(self.attempts(times, code, shown=shown, setup=setup, **variables))

    def attempts(
        self, times: int, code: str, /, *, shown: str = "", setup: str = "", **variables: Any
    ) -> Iterator[Answer | Mistake]:
        """Like `repeat`, but an exception in the student's code spoils only its own attempt."""
        return self._attempts(times, Call(shown or code, code, 0, variables, setup))

    def run_program(self, typed: Sequence[object] = (), without: Sequence[str] = ()) -> Answer:
        """Run the file as a script, with `typed` as the lines for input()."""
        call = Call(f"python {self.assignment.file}", "", 0, typed=_lines(typed), is_program=True)
        return _answers(self._attempts(1, replace(call, without=tuple(without))))[0]

    def draw(self, code: str) -> Answer:
        """Like `run`, with the turtle at its start."""
        return self.run(f"__import__('turtle').reset()\n{code}", shown=code)

    def expect_results(self, cases: Mapping[str, object]) -> None:
        """Each is a call, with what it must return."""
        for code, expected in cases.items():
            results.judge(self.run(code), expected)

    def expect_values(
        self,
        cases: Sequence[Sequence[Any]],
        words: Sequence[str] = (),
        labels: Sequence[str] = (),
        without: Sequence[str] = (),
    ) -> None:
        """Each is a call or the typed lines, the values to print, and perhaps harmless numbers."""
        answers = [
            self.run(given) if isinstance(given, str) else self.run_program(given, without)
            for given, *_ in cases
        ]
        harmless = [case[2] if case[2:] else () for case in cases]
        assert self.source
        wanted = [case[1] for case in cases]
        values.judge(answers, wanted, harmless, words, labels, self.source.main.tree)

    def expect_error(
        self, error: type[BaseException] | str, code: str, /, **variables: object
    ) -> Answer:
        """Raises Mistake unless the code raises that error. The answer's value is its message."""
        name = error if isinstance(error, str) else error.__name__
        rule = tr("It must raise {error}.", error=name)
        [attempt] = self._attempts(1, Call(code, code, 0, variables))
        call, outcome = next(reversed(self.outcomes.items()))
        if isinstance(attempt, Answer):
            advice = tr("Use `raise`. To return or to print an error is not to raise it.")
            happened = tr("{call} returned {value}", call=attempt.call, value=outcome.shown)
            raise attempt.wrong(happened, rule=rule, advice=advice)
        is_missing = outcome.error in ("NameError", "NotImplementedError") and outcome.error != name
        if is_missing or name not in outcome.crash.classes:
            raise attempt.but(rule=rule)
        return Answer(code, outcome.crash.message, request=call)

    def write_file(self, name: str, content: str | bytes) -> None:
        """For the calls that follow in this test, in the folder in which they run."""
        if Path(name).anchor or ".." in Path(name).parts:
            raise ValueError(f"{name!r} must be a relative path, inside the student's folder.")
        data = content.encode() if isinstance(content, str) else content
        self._files[name] = self._unwritten[name] = data

    def read_file(self, name: str) -> Answer:
        """The text of a file that this test's calls have written."""
        last = next(reversed(self.outcomes), None)
        shown = last.shown if last else self.assignment.file
        reading = tr("Reading {file}", file=name)
        [attempt] = self._attempts(1, Call(reading, READ_FILE, 0, {"path": name}))
        if isinstance(attempt, Mistake) or not isinstance(attempt.value, str):
            advice = tr('Open it with `with open(name, "w") as file:`, under exactly this name.')
            raise Mistake(
                tr("{call} did not write the file {file}.", call=shown, file=name),
                advice=advice,
                call=last,
            )
        return Answer(
            tr("After {call}, the file {file}", call=shown, file=name),
            decode(attempt.value.encode("latin-1", "replace")),
        )


def _answers(attempts: Iterator[Answer | Mistake]) -> list[Answer]:
    answers = []
    for attempt in attempts:
        if isinstance(attempt, Mistake):
            raise attempt
        answers.append(attempt)
    return answers


def _function_call(function: str, arguments: tuple[object, ...]) -> Call:
    shown = f"{function}({', '.join(shorten(repr(value), 90) for value in arguments)})"
    return Call(shown, f"{function}(*arguments)", 0, {"arguments": arguments})


def _lines(typed: Sequence[object] | None) -> tuple[str, ...] | None:
    if typed is None:
        return None
    return tuple(typed.splitlines() if isinstance(typed, str) else map(str, typed))
