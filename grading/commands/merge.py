"""Say that two students in a class's record are the same person."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from grading.harness.errors import UserError

from .ending import amending


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("out", type=Path, metavar="DIR", help="the --out folder of `grade`")
    parser.add_argument("keep", metavar="WHO", help="the one whose id stays")
    parser.add_argument("other", metavar="OTHER", help="the one whose work and marks they get")


def run(options: Namespace) -> int:
    from grading.ledger.adding.corrections import merge
    from grading.updating import is_behind

    with amending(options.out) as folder:
        keep, other = map(folder.school.require, (options.keep, options.other))
        if keep is not other:
            folder.add(merge(folder.school, keep, other))
            print(f"{other.id} is now part of {keep.id}.")
        elif not is_behind(folder):  # else this finishes a merge that was interrupted
            raise UserError(f"Both are {keep.id} already. Nothing has changed.")
    return 0
