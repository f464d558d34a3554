"""The `celltower` command. Its parts import late what is slow to import."""

import argparse
import io
import os
import sys
from collections.abc import Sequence

from grading.harness.errors import GraderFault, UserError
from grading.harness.startup import collect_garbage_seldom, import_less
from grading.harness.text import printable
from grading.sandbox.choice import using

from . import check, course, export, grade, mark, publish, questions, record
from .options import chosen_sandbox

# In the order of --help. The second function's docstring describes the command there.
COMMANDS = {
    "check": (check.check_arguments, check.check_command),
    "grade": (grade.grade_arguments, grade.grade_command),
    "mark": (mark.mark_arguments, mark.mark_command),
    "settle": (record.settle_arguments, record.settle_command),
    "questions": (questions.questions_arguments, questions.questions_command),
    "enter": (record.enter_arguments, record.enter_command),
    "export": (export.export_arguments, export.export_command),
    "withdraw": (grade.withdraw_arguments, grade.withdraw_command),
    "merge": (record.merge_arguments, record.merge_command),
    "excuse": (record.excuse_arguments, record.excuse_command),
    "leave": (record.leave_arguments, record.leave_command),
    "rename": (record.rename_arguments, record.rename_command),
    "omit": (record.omit_arguments, record.omit_command),
    "remove": (record.remove_arguments, record.remove_command),
    "formgrader": (mark.formgrader_arguments, mark.formgrader_command),
    "publish": (publish.publish_arguments, publish.publish_command),
    "site": (publish.site_arguments, publish.site_command),
    "import": (course.import_arguments, course.import_command),
    "new": (course.new_arguments, course.new_command),
    "build": (course.build_arguments, course.build_command),
    "translate": (course.translate_arguments, course.translate_command),
}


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
    for name, (add_arguments, run) in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=run.__doc__, description=run.__doc__)
        add_arguments(subparser)
        subparser.set_defaults(run=run)
    options = parser.parse_args(arguments)
    try:
        with using(chosen_sandbox(options)):
            status = int(options.run(options))
        sys.stdout.flush()
        return status
    except (UserError, GraderFault) as error:
        print(f"celltower: {printable(str(error))}", file=sys.stderr)
        return 2 if isinstance(error, UserError) else 1
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        advice = "Put that right, then run the same command again."
        print(f"celltower: {printable(str(error))}. {advice}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("\ncelltower: Interrupted. The same command carries on.", file=sys.stderr)
        return 130
