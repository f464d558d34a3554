"""Remove a person from a class's record, with all their work, marks and pages, for good."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from grading.harness.text import printable

from .ending import amending


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("out", type=Path, metavar="DIR", help="the --out folder of `grade`")
    parser.add_argument("who", metavar="WHO", help="an id, a name or an e-mail address")


def run(options: Namespace) -> int:
    from grading.ledger.adding.corrections import removal
    from grading.ledger.removal import removal_of

    with amending(options.out) as folder:
        school, who = folder.school, options.who
        if removal_of(who, school.entries) and not school.candidates(who):
            print(f"{printable(who)} is removed already.")
        else:
            member = school.require(who)
            folder.add(removal(school, member))
            print(f"{member.id} is removed, and stays so if a download or a list has them.")
    return 0
