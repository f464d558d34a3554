"""Dialogues, layout, turtles and values, through the `student` fixture."""

import pytest

ASK = "print('Price?')\nn = int(input('> '))\nprint(n * 2)\nprint(input('More? '))"
SQUARE = "import turtle\nfor _ in range({}):\n    turtle.fd(50)\n    turtle.lt(90)\nturtle.done()"
CORNERS = "c = [(0, 0), (0, 50), (50, 50), (50, 0)]; "
DRAWING = CORNERS + "student.run_program().expect_drawing(list(zip(c, c[1:] + c)))"
RUN = "student.run_program"


@pytest.mark.parametrize(
    ("code", "line", "said"),
    [
        (ASK, f"{RUN}(['4', 'x']).after(1).expect_printed('8')", ""),
        (ASK, f"{RUN}(['4', 'x']).after(1).expect_printed('x')", "did not print what it should"),
        (ASK, f"{RUN}(['4', 'x']).expect_printed('8 x')", ""),
        ("print('u\\u0308')", f"{RUN}().expect_printed('ü')", ""),
        ("import sys; sys.exit('No.')", f"{RUN}().expect_printed('No.')", ""),
        (
            "import sys; print(len(sys.stdin.buffer.read()))",
            f"{RUN}(['ab']).expect_printed('3')",
            "",
        ),
        ("print('****')", f"{RUN}().expect_printed(' *\\n***', exactly=True)", "should come: ' *'"),
        ("print(' *\\n***')", f"{RUN}().expect_printed(' *\\n***', exactly=True)", ""),
        (SQUARE.format(4), DRAWING, ""),
        (SQUARE.format(3), DRAWING, "The line from (0, 0) to (0, 50) is missing."),
        (
            "def f(): return [('a', 1)]",
            "assert student.call('f').expect(list[tuple[str, int]], 'pairs') == [('a', 1)]",
            "",
        ),
        (
            "from decimal import *\ndef f(): return Decimal('1.5')",
            "assert student.call('f').value == 2",
            "Decimal('1.5')",
        ),
        ("def f(): open('data\\\\a.txt')", "assert student.call('f').value", "Write paths with /."),
    ],
)
def test_a_case(graded, code, line, said):
    [check] = graded(code, f"def test_it(student):\n    {line}", function="")
    assert said in check.message
    assert check.status == ("failed" if said else "passed"), check.message
