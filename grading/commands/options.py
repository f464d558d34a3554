"""The options that several commands share: the language, and the sandbox."""

import sys
from argparse import ArgumentParser, BooleanOptionalAction, Namespace

from grading.harness.course import Course
from grading.harness.errors import UserError
from grading.harness.language import known


def add_language_argument(parser: ArgumentParser, default: str) -> None:
    parser.add_argument("--language", help=f"of what students read: de or en (default: {default})")


def chosen_language(options: Namespace, course: Course) -> str | None:
    language = getattr(options, "language", None)
    return None if language is None else known(language, course.root)


def add_protection_argument(parser: ArgumentParser, is_needed: bool = True) -> None:
    parser.add_argument(
        "--require-sandbox",
        action=BooleanOptionalAction,
        default=is_needed,
        help="stop if the code cannot be confined" + " (the default)" * is_needed,
    )


def announce_protection(options: Namespace) -> None:
    from grading.sandbox import unprotected

    if gaps := unprotected():
        message = "On this machine, submitted code can:\n" + "".join(f"- {gap}\n" for gap in gaps)
        if options.require_sandbox:
            raise UserError(
                f"Nothing was run. {message}Grade on a recent Linux. Or, if you trust all of "
                "this code with your files, add --no-require-sandbox."
            )
        print(f"Warning. {message}For full protection, grade on a recent Linux.", file=sys.stderr)
