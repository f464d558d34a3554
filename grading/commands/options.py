"""What the options for the language and the sandbox mean."""

import sys
from argparse import Namespace
from contextlib import AbstractContextManager
from pathlib import Path

from grading.harness.course import Assignment
from grading.harness.errors import UserError
from grading.harness.language import known, published_language, speaking
from grading.sandbox import confine
from grading.sandbox.choice import Unfit, is_portable


def speaking_as_chosen(options: Namespace, root: Path) -> AbstractContextManager[None]:
    if options.language is None:
        return speaking(published_language(root), root)
    return speaking(known(options.language, root), root)


def chosen_sandbox(options: Namespace) -> str:
    """A command without these options runs only the teacher's own code."""
    if chosen := vars(options).get("sandbox"):
        return str(chosen)
    is_required = vars(options).get("require_sandbox")
    return "portable" if is_required and confine.unprotected() else "kernel"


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
