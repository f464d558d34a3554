"""The `celltower` command. Each subcommand has a module here."""

import argparse
import io
import sys
from collections.abc import Sequence

from grading.harness.errors import UserError
from grading.harness.garbage import collect_garbage_seldom
from grading.harness.text import printable
from grading.imports import import_less

from . import (
    build,
    check,
    enter,
    export,
    formgrader,
    grade,
    import_,
    mark,
    merge,
    new,
    publish,
    questions,
    remove,
    site,
    translate,
    withdraw,
)

SUBCOMMANDS = (
    check,
    grade,
    mark,
    questions,
    enter,
    export,
    withdraw,
    merge,
    remove,
    formgrader,
    publish,
    site,
    import_,
    new,
    build,
    translate,
)


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"celltower {version('celltower-course')}")
        parser.exit()


def main(arguments: Sequence[str] | None = None) -> int:
    """Exit status: 0 done, 1 a fault of the grader, 2 bad input, 130 interrupted."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    import_less()
    collect_garbage_seldom()
    parser = argparse.ArgumentParser(prog="celltower", description="Publish and grade a course.")
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in SUBCOMMANDS:
        name = module.__name__.rpartition(".")[2].rstrip("_")
        subparser = subparsers.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(subparser)
        subparser.set_defaults(run=module.run)
    options = parser.parse_args(arguments)
    try:
        return int(options.run(options))
    except UserError as error:
        print(f"celltower: {printable(str(error))}", file=sys.stderr)
        return 2
    except OSError as error:
        advice = "Put that right, then run the same command again."
        print(f"celltower: {printable(str(error))}. {advice}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("\ncelltower: Interrupted. The same command carries on.", file=sys.stderr)
        return 130
