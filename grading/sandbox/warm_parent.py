"""Imports what is slow to import once, and forks a copy of itself for each confined program.

This process never sees a student's work, nor even the orders: each copy reads its own from the
socket, with its two pipes. The copy answers with its pid, and this process says when it has ended.
"""

import json
import os
import resource
import socket
import sys

from .guardian import confine
from .launch import STACK_BYTES, die_with_parent


def serve(grader: int, imports: str) -> str:
    """Returns only in a copy, once that is confined, with the code that it is to run."""
    die_with_parent(grader)
    _restart_with_the_sandboxs_stack()
    exec(imports, {})
    to_grader, parent, earlier = socket.socket(fileno=os.dup(0)), os.getpid(), 0
    while copy := os.fork():
        # It is reaped a round later, so that no other process has its pid while that is in use.
        os.waitid(os.P_PID, copy, os.WEXITED | os.WNOWAIT)
        to_grader.send(b"ended")
        if earlier:
            os.waitpid(earlier, 0)
        earlier = copy
    die_with_parent(parent)
    with to_grader:
        _, (requests, replies), *_ = socket.recv_fds(to_grader, 1, 2)
        to_grader.send(b"%d" % os.getpid())
    return _follow_orders(requests, replies, parent)


def _restart_with_the_sandboxs_stack() -> None:
    """The C library sizes the stacks of threads once, by the limit that a program starts with."""
    limit, ceiling = resource.getrlimit(resource.RLIMIT_STACK)
    wanted = STACK_BYTES if ceiling == resource.RLIM_INFINITY else min(STACK_BYTES, ceiling)
    if limit != wanted:
        resource.setrlimit(resource.RLIMIT_STACK, (wanted, ceiling))
        os.execv(sys.executable, sys.orig_argv)


def _follow_orders(requests: int, replies: int, parent: int) -> str:
    for stream, pipe in enumerate([requests, replies, replies]):
        os.dup2(pipe, stream)
    os.closerange(3, max(map(int, os.listdir("/proc/self/fd"))) + 1)  # noqa: PTH208
    code, scratch, environment, settings = json.loads(sys.stdin.buffer.readline())
    os.setsid()
    os.chdir(scratch)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv[:] = ["-c"]
    confine(settings, parent)
    return str(code)
