"""The options that several commands share: the language, and the sandbox."""

import sys
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path

from grading.harness.course import Assignment, Course
from grading.harness.errors import UserError
from grading.harness.language import known
from grading.sandbox import confine
from grading.sandbox.choice import Unfit, is_portable


def add_language_argument(parser: ArgumentParser, default: str) -> None:
    parser.add_argument("--language", help=f"of what students read: de or en (default: {default})")


def chosen_language(options: Namespace, course: Course) -> str | None:
    language = getattr(options, "language", None)
    return None if language is None else known(language, course.root)


def add_sandbox_arguments(parser: ArgumentParser, is_needed: bool = True) -> None:
    add = parser.add_argument_group("confinement").add_argument
    add(
        "--require-sandbox",
        action=BooleanOptionalAction,
        default=is_needed,
        help="run code only where it is confined" + " (the default)" * is_needed,
    )
    add("--sandbox", choices=("kernel", "portable"), help="(default: the kernel's, if it has one)")
    add_pyodide_argument(parser)


def add_pyodide_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--pyodide", type=Path, metavar="PATH", help="its folder or archive (default: fetched once)"
    )


def chosen_sandbox(options: Namespace) -> str:
    """A command without these options runs only the teacher's own code."""
    if chosen := vars(options).get("sandbox"):
        return str(chosen)
    return (
        "portable" if vars(options).get("require_sandbox") and confine.unprotected() else "kernel"
    )


def prepare_sandbox(
    options: Namespace, assignment: Assignment | None, notebooks: bool = True
) -> None:
    """Raises UserError if the code must not run, or cannot."""
    if is_portable():
        from grading.pyodide.runtime import runtime
        from grading.run.reference import require_fit_sandbox

        runtime(options.pyodide)
        try:
            if assignment:
                require_fit_sandbox(assignment, notebooks)
        except Unfit as need:
            raise UserError(
                f"Nothing was run. {need}\nGrade on a recent Linux, or add --no-require-sandbox "
                "if you trust all of this code with your files."
            ) from None
    elif gaps := confine.unprotected():
        message = "Under this kernel, submitted code can:\n" + "".join(f"- {gap}\n" for gap in gaps)
        if options.require_sandbox:
            raise UserError(f"Nothing was run. {message}Leave out --sandbox kernel.")
        print(f"Warning. {message}To confine it, leave out --no-require-sandbox.", file=sys.stderr)
