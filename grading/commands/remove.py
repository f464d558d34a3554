"""Remove a person from a class's record, with all their work, marks and pages, for good."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from .grade import say


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("out", type=Path, metavar="DIR", help="the --out folder of `grade`")
    parser.add_argument("who", metavar="WHO", help="an id, a name or an e-mail address")


def run(options: Namespace) -> int:
    from grading.record import corrections, identity
    from grading.record.erasing import erase
    from grading.reports.writing import amended

    with amended(options.out, people_change=True) as record:
        person = identity.require(record, options.who)
        erase(record, corrections.remove(record, person))
    print(f"{person} is removed. A download or a roster that lists them would add them again.")
    say(record.notices)
    return 0
