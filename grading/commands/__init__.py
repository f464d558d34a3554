"""The `celltower` command. It starts quickly, since it imports only the chosen command's module."""

import io
import os
import sys
from collections.abc import Sequence
from pkgutil import resolve_name

from grading.harness.errors import GraderFault, UserError
from grading.harness.startup import collect_garbage_seldom, import_less
from grading.harness.text import printable
from grading.sandbox.choice import using

from .arguments import PARSER
from .options import chosen_sandbox


def main(arguments: Sequence[str] | None = None) -> int:
    """Exit status: 0 done, 1 a fault of the grader, 2 bad input, 130 interrupted."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    import_less()
    collect_garbage_seldom()
    options = PARSER.parse_args(arguments)
    try:
        with using(chosen_sandbox(options)):
            status = resolve_name(options.run)(options) or 0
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
