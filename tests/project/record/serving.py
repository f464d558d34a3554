"""`celltower mark`, in a process of its own."""

import multiprocessing
import os
import subprocess
import sys
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from types import SimpleNamespace

from grading.commands import main

ROOT = Path(__file__).parents[3]


@contextmanager
def from_the_shell(term):
    """The server, and its address."""
    command = [sys.executable, "-m", "grading", "mark", term.out, "--no-browser"]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, encoding="utf-8"
    ) as server:
        try:
            yield server, next(line for line in server.stdout if "http://" in line).split()[-1]
        finally:
            server.terminate()


@contextmanager
def marking(term):
    """The same, but sooner: it is a copy of a process that has done the imports."""
    if os.name != "posix":
        with from_the_shell(term) as both:
            yield both
        return
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__, "grading.marking.server"])
    lines, pipe = context.Pipe(duplex=False)
    server = context.Process(target=_serve, args=(str(term.out), pipe))
    with pipe:
        server.start()
    with lines:
        try:
            yield server, next(x for x in iter(lines.recv, None) if "http://" in x).split()[2]
        finally:
            server.terminate()
            server.join()


def _serve(out, pipe):
    with redirect_stdout(SimpleNamespace(write=pipe.send, flush=lambda: None)):
        main(["mark", out, "--no-browser"])
