"""The option that says in which language students read."""

from argparse import ArgumentParser, Namespace

from grading.harness.course import Course
from grading.harness.language import known


def add_language_argument(parser: ArgumentParser, default: str) -> None:
    parser.add_argument("--language", help=f"of what students read: de or en (default: {default})")


def chosen_language(options: Namespace, course: Course) -> str | None:
    language = getattr(options, "language", None)
    return None if language is None else known(language, course.root)
