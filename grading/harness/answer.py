"""What a student's code answered, and how a test says that it is wrong."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from .dialogue import Dialogue, turns_of
from .drawing import Stroke, first_difference, lines_of, moved_onto, shapes_of, side_by_side
from .language import Message, tr
from .shapes import converted
from .shapes import fits as fits
from .suite import Suite
from .text import printable, shorten


@dataclass(frozen=True)
class Call:
    """One request of a test, with all that it takes to make it again."""

    shown: str  # as the student reads it
    code: str
    seed: int
    variables: dict[str, object] = field(default_factory=dict, compare=False)
    setup: str = ""
    before: tuple[int, ...] = ()  # the seeds of the repeats that came between `setup` and this one
    typed: tuple[str, ...] | None = None  # lines for input()
    files: tuple[tuple[str, bytes], ...] = ()  # that the test has written
    is_program: bool = False  # the whole file, in place of `code`
    without: tuple[str, ...] = ()  # a program's functions whose trial calls are left out
    operands: list[Any] | None = field(default=None, compare=False)  # see importing/link.py
    test: tuple[Suite, int] | None = None  # in place of `code`: a teacher's own, by its number


class Mistake(AssertionError):
    """A fault in the student's work: what happened, drawn, the rule, and what to try next.

    Mistakes with the same `cause` are explained once. By default the rule is the cause.
    A `guess` is advice that gives way if the harness finds the cause.
    """

    def __init__(
        self,
        happened: str,
        *,
        drawing: str = "",
        rule: str = "",
        advice: str = "",
        footnote: str = "",
        cause: str = "",
        call: Call | None = None,
        error: str = "",
        guess: str = "",
    ) -> None:
        self.happened, self.drawing, self.rule = happened, drawing, rule
        self.advice, self.footnote = advice or guess, footnote
        self.is_guess = not advice
        self.cause = cause or rule or happened
        self.call = call
        self.error = error  # the name of an exception, or "timeout"; empty for a wrong answer
        self.is_certain = False  # the advice names the very slip, and is no guess
        self.is_about_a_name = False  # that slip is its whole cause, and no edit can say more
        self.earlier: list[Call] = []  # calls without which it does not show
        self.is_left_over = False  # what earlier calls left behind is its cause
        self.line = 0  # at which it crashed
        self.repair = ""  # an edit that passes, for the teacher alone
        self.picture = ""  # SVG, for the feedback page
        self.share = 0.0  # of its points, that the test gives all the same
        self.is_whole = False  # that edit passes all the step's tests
        super().__init__(self._text())

    def but(self, **changes: object) -> Self:
        other = type(self).__new__(type(self))
        vars(other).update(vars(self), **changes)
        other.args = (other._text(),)
        return other

    def with_advice(self, advice: str) -> Self:
        """For a test that knows more about this failure than the harness can."""
        return self.but(advice=advice, is_certain=True, is_guess=False)

    def _text(self) -> str:
        words = "\n".join(filter(None, [self.rule, self.advice]))
        paragraphs = [self.happened, textwrap.indent(self.drawing, "    "), words, self.footnote]
        return printable("\n\n".join(filter(None, paragraphs)))


class NotStarted(Mistake):
    """The code reached a stub."""

    def __init__(self, happened: str, function: str) -> None:
        super().__init__(happened)
        self.function = function


@dataclass(frozen=True)
class Answer:
    """The value is plain data, with every kind of sequence or set turned into a list."""

    call: str
    value: Any
    footnote: str = ""  # what the code printed, and how to replay the call
    shown: str = ""  # the value as the code returned it, with its tuples and sets
    request: Call | None = field(default=None, compare=False, repr=False)
    printed: str = ""  # with the prompts, but without what was typed
    turns: Any = field(default=(), repr=False)
    drawn: Any = field(default=(), repr=False)
    turn: int | None = None  # the only one that counts

    @property
    def dialogue(self) -> Dialogue:
        return Dialogue.of(self.printed, self.turns, self.turn)

    @property
    def lines(self) -> list[Stroke]:
        """What turtles drew."""
        return lines_of(shapes_of(self.drawn))

    def after(self, typed: int) -> "Answer":
        """Only what was printed after so many lines were typed, up to the next question."""
        turns = turns_of(self.printed, self.turns)
        if typed > sum(line is not None for _, _, line in turns[:-1]):
            raise self.wrong(tr("{call} ended before it had read all the input.", call=self.call))
        return replace(self, printed=turns[typed][0], turns=turns, turn=typed)

    def expect_drawing(
        self,
        expected: Sequence[Any],
        *,
        advice: str = "",
        anywhere: bool = False,
        colours: bool = False,
        fills: bool = False,
    ) -> None:
        """Compare the lines, whatever their order, their direction and their pieces."""
        drawn, wanted = shapes_of(self.drawn), shapes_of(list(expected))
        rule = first_difference(drawn, wanted, colours, fills)
        if rule and anywhere:
            moved = moved_onto(drawn, wanted)
            rule, drawn = first_difference(moved, wanted, colours, fills), moved
        if rule:
            happened = tr("{call} did not draw what it should.", call=self.call)
            mistake = self.wrong(happened, rule=rule, advice=advice)
            raise mistake.but(picture=side_by_side(drawn, wanted))

    def expect_printed(self, expected: str, *, advice: str = "", exactly: bool = False) -> None:
        """Compare what was printed, without its prompts. Layout counts only if `exactly`."""
        dialogue = Dialogue.of(self.printed, self.turns, self.turn, exactly)
        if difference := dialogue.first_difference(expected):
            line, wanted = difference
            wanted = repr(wanted) if exactly and wanted is not None else wanted
            rule = (
                tr("At the > this should come: {line}", line=wanted)
                if wanted
                else tr("At the > nothing more should come.")
            )
            if not self.printed.strip() and self.value is not None:
                advice = tr("Your code returns a value, but the task is to `print` it.")
            raise Mistake(
                tr("{call} did not print what it should:", call=self.call),
                drawing=dialogue.drawn(line),
                rule=rule,
                advice=advice,
                call=self.request,
            )

    def wrong(
        self, happened: str, *, drawing: str = "", rule: str = "", advice: str = "", guess: str = ""
    ) -> Mistake:
        """`happened` is a whole sentence from `tr`; a plain string continues after the call."""
        return Mistake(
            happened if isinstance(happened, Message) else f"{self.call} {happened}",
            drawing=drawing,
            rule=rule,
            advice=advice,
            guess=guess,
            footnote=self.footnote,
            call=self.request,
        )

    def expect(self, shape: Any, description: str) -> Any:
        """Return the value if it fits a type such as list[tuple[int, int]].

        `description` is the whole rule from `tr`; a plain string follows "The result must be".
        """
        if fits(self.value, shape):
            return converted(self.value, shape)
        if not isinstance(description, Message):
            description = tr("The result must be {description}.", description=description)
        advice = ""
        if self.value is None:
            advice = tr(
                "Did you forget `return`? Without it a function gives None; print is no help."
            )
        value = shorten(self.shown or repr(self.value), 200)
        raise self.wrong(
            tr("{call} returned {value}", call=self.call, value=value),
            rule=description,
            guess=advice,
        )
