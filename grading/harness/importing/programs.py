"""A test that starts the student's file with subprocess or runpy starts it behind the boundary."""

import io
import runpy
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

import pytest

from .link import Link


def divert_programs(link: Link, patch: pytest.MonkeyPatch) -> None:
    file = Path(link.assignment.file)

    def words_of(command: Any) -> list[str]:
        words = command.split() if isinstance(command, str) else command
        return [Path(str(word)).name for word in words] if isinstance(words, list | tuple) else []

    def run(args: Any, *others: Any, **options: Any) -> Any:
        if file.name not in (words := words_of(args)):
            return real_run(args, *others, **options)
        if words[-1] != file.name:
            raise link.refuse("arguments on the command line")
        return _completed(link, args, options)

    def popen(self: Any, args: Any, *others: Any, **options: Any) -> None:
        if file.name in words_of(args):
            raise link.refuse("subprocess.Popen; use subprocess.run")
        real_popen(self, args, *others, **options)

    def diverted(real: Any) -> Any:
        def start(name: Any, *others: Any, **options: Any) -> Any:
            if Path(name).name not in (file.name, file.stem):
                return real(name, *others, **options)
            if (status := link.run_program()) is not None:
                raise SystemExit(status)
            return {}

        return start

    real_run, real_popen = subprocess.run, subprocess.Popen.__init__
    patch.setattr(subprocess, "run", run)
    patch.setattr(subprocess.Popen, "__init__", popen)
    patch.setattr(runpy, "run_path", diverted(runpy.run_path))
    patch.setattr(runpy, "run_module", diverted(runpy.run_module))


def _completed(link: Link, args: Any, options: dict[str, Any]) -> subprocess.CompletedProcess[Any]:
    """A program that crashes fails the test with its own message, whatever `check` is."""
    typed, out = options.get("input") or "", io.StringIO()
    errors = out if options.get("stderr") == subprocess.STDOUT else io.StringIO()
    with pytest.MonkeyPatch.context() as patch, redirect_stdout(out), redirect_stderr(errors):
        patch.setattr(
            sys, "stdin", io.StringIO(typed if isinstance(typed, str) else typed.decode())
        )
        status = link.run_program() or 0
    is_text = any(map(options.get, ("text", "encoding", "universal_newlines")))
    streams = [each.getvalue() if is_text else each.getvalue().encode() for each in (out, errors)]
    completed = subprocess.CompletedProcess(args, status, *streams)
    if options.get("check"):
        completed.check_returncode()
    return completed
