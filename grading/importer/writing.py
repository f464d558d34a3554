"""Writes what the solution did as ordinary tests, and as examples for the sheet."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from grading.harness.drawing import Shape, picture, shapes_of
from grading.harness.language import tr
from grading.harness.text import shorten

from .observing import Seen
from .wording import Wording

HEADING = '''"""Each line is a case: what is called or typed, and what must come of it.

You can change, add and delete lines. Then run `celltower build`.
"""
'''
_VISIBLE, _HIDDEN = 1, 2  # points


@dataclass
class Cases:
    """Of one step."""

    function: str  # empty for the program
    visible: list[Seen]
    hidden: list[Seen]
    wording: Wording | None  # None if all of it counts
    without: Sequence[str] = ()
    is_placed: bool = False  # a drawing must be where the solution's is
    points: dict[str, float] = field(default_factory=dict)

    def tests(self) -> str:
        name = f"test_{self.function.lower() or 'program'}"
        if self.visible[0].kind == "drawing":
            return self._drawing_tests(name)
        text = self._test(name, tr("The examples"), _VISIBLE, self._body(self.visible))
        if not self.hidden:
            self.points[name] += _HIDDEN
            return text
        more = self._test(f"{name}_more", tr("More cases"), _HIDDEN, self._body(self.hidden))
        return f"{text}\n\n### BEGIN HIDDEN TESTS\n{more}### END HIDDEN TESTS\n"

    def summary(self) -> Iterator[str]:
        """For the teacher."""
        more = f", and {len(self.hidden)} hidden cases like these" if self.hidden else ""
        yield f"{self.function or 'The program'} ({sum(self.points.values()):g} points){more}:"
        for case in self.visible:
            typed = list(case.example.typed)
            given = case.example.code or (f"With {typed} typed, it" if typed else "It")
            expected = {"result": f"returns {case.result}", "drawing": "draws the same picture"}
            printed = f"prints {self.wording.values(case) if self.wording else case.printed!r}"
            yield f"  {shorten(given, 100)} {shorten(expected.get(case.kind, printed), 100)}"

    def sheet(self) -> tuple[str, dict[str, str]]:
        """Markdown, and its pictures by name."""
        lines, pictures = list[str](), dict[str, str]()
        for case in self.visible:
            call = f">>> {case.example.code}\n" if case.example.code else ""
            shown = case.result or "\n".join(case.answer.dialogue.lines).rstrip()
            if call or shown:
                lines.append(f"````\n{call}{shown}\n````\n".replace("\n\n`", "\n`"))
            if case.kind == "drawing":
                name = f"{self.function or 'program'}_{len(pictures) + 1}.svg"
                pictures[name] = picture(shapes_of(case.answer.drawn))
                lines.append(f"![]({name})\n")
        if self.wording and self.visible[0].kind == "values":
            if words := ", ".join(f"`{each}`" for each in self.wording.words):
                advice = tr("Use these words where the examples do: {words}.", words=words)
                lines.append(f"{advice}\n")
            lines.append(tr("Your words may differ, but print no other results.") + "\n")
        title = f"`{self.function}`" if self.function else tr("The program")
        text = "\n".join([f"## {title}\n", *lines])
        return text.replace("\n````\n\n````\n>>>", "\n>>>"), pictures

    def _test(self, name: str, title: str, points: float, body: str) -> str:
        self.points[name] = points
        return f'def {name}(student):\n    """{title}"""\n{textwrap.indent(body, "    ")}\n'

    def _body(self, cases: Sequence[Seen]) -> str:
        if cases[0].kind == "result":
            rows = "".join(f"    {each.example.code!r}: {each.result},\n" for each in cases)
            return f"student.expect_results({{\n{rows}}})"
        if not self.wording:
            return "\n".join(f"{self._run(e)}.expect_printed({e.printed!r})" for e in cases)
        rows = ""
        for each in cases:
            given = each.example.code or [*each.example.typed]
            harmless = self.wording.harmless(each)
            rows += f"    {(given, self.wording.values(each), *[harmless] * bool(harmless))},\n"
        options = {"words": self.wording.words, "labels": self.wording.labels()}
        options["without"] = list(self.without)
        more = "".join(f", {name}={value}" for name, value in options.items() if value)
        return f"student.expect_values([\n{rows}]{more})"

    def _run(self, case: Seen) -> str:
        if code := case.example.code:
            return f"student.{'draw' if case.kind == 'drawing' else 'run'}({code!r})"
        without = f", without={list(self.without)}" * bool(self.without)
        return f"student.run_program({list(case.example.typed)}{without})"

    def _drawing_tests(self, name: str) -> str:
        drawings = [shapes_of(each.answer.drawn) for each in self.visible]
        shapes = [shape for each in drawings for shape in each]
        aspects = {"": (tr("The lines"), _HIDDEN)}
        if any(each.kind == "line" and each.colour != "black" for each in shapes):
            aspects["colours"] = tr("The colours"), _VISIBLE
        if any(each.kind == "fill" for each in shapes):
            aspects["fills"] = tr("The filled areas"), _VISIBLE
        names = [f"{name.removeprefix('test_').upper()}_{n}" for n in range(1, len(drawings) + 1)]
        parts = [
            f"{n} = [\n{''.join(map(_row, d))}]\n" for n, d in zip(names, drawings, strict=True)
        ]
        for aspect, (title, points) in aspects.items():
            options = f", anywhere={not self.is_placed}" + f", {aspect}=True" * bool(aspect)
            pairs = zip(self.visible, names, strict=True)
            body = "\n".join(f"{self._run(case)}.expect_drawing({n}{options})" for case, n in pairs)
            parts.append(self._test(f"{name}_{aspect or 'lines'}", title, points, body))
        return "\n\n".join(parts)


def _row(shape: Shape) -> str:
    numbers = ", ".join(f"{round(each, 2):zg}" for point in shape.points for each in point)
    return f"    ({shape.kind!r}, {shape.colour!r}, {numbers}),\n"
