"""A closer look at one failure. The patterns that an experiment has replaced find nothing."""

import ast
from collections.abc import Callable
from contextlib import suppress

from grading.harness.answer import Mistake, NotStarted
from grading.harness.causes.findings import Look
from grading.harness.causes.rules import Case, explained
from grading.harness.causes.scene import Scene
from grading.harness.causes.state import reproduced
from grading.harness.code.student import Student

LOOP_LOOKS: list[Look] = []
MIX_UP_LOOKS: list[Look] = []


def looked_into(
    mistake: Mistake, student: Student, test: Callable[[], object], trusted: set[str]
) -> Mistake:
    """On its own, without an experiment. `trusted` are the functions that passed steps use."""
    if isinstance(mistake, NotStarted) or student.source is None or student.unusable:
        return mistake
    with suppress(Mistake):  # the file does not load a second time
        mistake = reproduced(mistake, student, test)
    suspects = student.used_by(student.function) - trusted
    return explained(Case(mistake, student, student.source, suspects))


def finds_nothing(scene: Scene) -> str | None:
    """As a recogniser does when its slip is not there."""
    return None


def arguments_of(call: ast.Call, function: ast.FunctionDef) -> dict[str, ast.expr]:
    parameters = [each.arg for each in function.args.args if each.arg != "self"]
    return dict(zip(parameters, call.args, strict=False))
