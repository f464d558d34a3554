"""Explains a crash in a student's own notebook, as a crash in their file is explained."""

import ast
import linecache
import tempfile
import traceback
from pathlib import Path
from types import FrameType

from ..course import Limits
from ..crashes.explaining import explain
from ..language import speaking, tr
from ..outcome import Crash, Outcome
from ..source.source import Source
from ..worker.copies import variables_in


def explain_in_cell(error: BaseException, frame: FrameType, call: str, language: str) -> str:
    """`frame` is the student's innermost. Raises Mistake if its cell is not plain Python."""
    file = frame.f_code.co_filename
    stack = [entry for entry in traceback.extract_tb(error.__traceback__) if entry.filename == file]
    crash = Crash(
        message=str(error),
        name=str(getattr(error, "name", "")),
        lines=[entry.lineno or 0 for entry in stack],
        variables=variables_in(frame),
        columns=[stack[-1].colno, stack[-1].end_colno],
    )
    outcome = Outcome(error=type(error).__name__, crash=crash)
    with speaking(language), tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "cell.py")
        path.write_text("".join(linecache.getlines(file)), encoding="utf-8")
        source = Source(path, tr("answer cell"))
        if isinstance(error, KeyboardInterrupt):
            outcome.error = "timeout"
            # The interrupt may have come in a function that the endless loop calls.
            looping = [line for line in crash.lines if _is_in_a_while(source, line)]
            crash.lines = looping[:1] or crash.lines
        return str(explain(outcome, call, source, Limits(), ""))


def _is_in_a_while(source: Source, line: int) -> bool:
    return any(isinstance(loop, ast.While) for loop in source.loops_at(line))
