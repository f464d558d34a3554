"""Imports what is slow to import once, and forks a copy of itself for each confined program.

This process never sees a student's work, nor even the orders: each copy reads its own, as a line
of JSON. The copy answers with its pid, and this process with an empty line when the copy has ended.
"""

import json
import os
import sys

from .launch import confine, die_with_parent


def serve(grader: int, imports: str) -> str:
    """Returns only in a copy, once that is confined, with the code that it is to run."""
    die_with_parent(grader)
    orders, answers = os.dup(0), os.dup(1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    exec(imports, {})
    parent, earlier = os.getpid(), 0
    while copy := os.fork():
        # It is reaped a round later, so that no other process has its pid while that is in use.
        os.waitid(os.P_PID, copy, os.WEXITED | os.WNOWAIT)
        os.write(answers, b"\n")
        if earlier:
            os.waitpid(earlier, 0)
        earlier = copy
    die_with_parent(parent)
    return _follow(orders, answers, parent)


def _follow(orders: int, answers: int, parent: int) -> str:
    with open(orders, "rb") as pipe:
        order = json.loads(pipe.readline())
    os.write(answers, b"%d\n" % os.getpid())
    os.closerange(3, max(map(int, os.listdir("/proc/self/fd"))) + 1)  # noqa: PTH208
    os.setsid()
    os.chdir(order["scratch"])
    os.environ.clear()
    os.environ.update(order["environment"])
    sys.argv[:] = ["-c"]
    sys.path.insert(0, "")
    confine(order["settings"] | {"grader": str(parent)}, order["rules"])
    return str(order["code"])
