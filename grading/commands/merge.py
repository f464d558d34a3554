"""Say that two students in a class's record are the same person."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from grading.harness.errors import UserError

from .grade import say


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("out", type=Path, metavar="DIR", help="the --out folder of `grade`")
    parser.add_argument("keep", metavar="WHO", help="the one whose id stays")
    parser.add_argument("other", metavar="OTHER", help="the one whose work and marks they get")


def run(options: Namespace) -> int:
    from grading.record import corrections, identity
    from grading.reports.writing import amended

    with amended(options.out, people_change=True) as record:
        keep, other = (identity.require(record, who) for who in (options.keep, options.other))
        if keep == other:
            raise UserError(f"Both are {keep} already. Nothing has changed.")
        corrections.merge(record, keep, other)
    print(f"{other} is now part of {keep}.")
    say(record.notices)
    unfinished = [round.name for round in record.rounds.values() if not round.finished]
    say([f"Run: celltower grade {name} --out {options.out}" for name in unfinished])
    return 0
