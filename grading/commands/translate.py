"""Bring a language's catalogues up to date with the English, and list what is to translate."""

import re
from argparse import ArgumentParser, Namespace

from grading.harness.course import Course
from grading.harness.errors import UserError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("language", help="such as de or fr; a new one gets empty catalogues")


def run(options: Namespace) -> int:
    from babel import localedata

    from grading.authoring.catalogues import catalogues, problems

    course, language = Course.find(), options.language
    if not re.fullmatch("(?!en)[a-z]{2}", language) or not localedata.exists(language):
        raise UserError(f"{language!r} is no language to translate into. Give a code, such as de.")
    if course.is_bundled:
        raise UserError("There is no course here. Change to the folder that holds assignments/.")
    for catalogue in catalogues(course, language):
        catalogue.write(catalog := catalogue.updated())
        to_do, path = problems(catalog), catalogue.source.relative_to(course.root)
        print(f"{path}: {len(to_do)} to translate.", *to_do[:10], sep="\n  ")
    print("When you have translated them, run `celltower build`.")
    return 0
