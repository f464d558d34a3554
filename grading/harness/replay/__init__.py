"""`pytest --replay`: a page on which students step through their own code, up to its failure."""

from pathlib import Path

from ..answer import Mistake
from ..code.student import Student
from .page import render
from .recording import read_recording


def save_replay(student: Student, title: str, mistake: Mistake, path: Path) -> bool:
    """Run the failing call again and save its page. False if there is nothing to step through."""
    if mistake.call is None or student.source is None:
        return False
    outcome = student.alone(mistake.call, watch="trace", after=mistake.earlier)
    recording = read_recording(outcome)
    if recording is None:
        return False
    page = render(recording, student.source, title, mistake.call.shown, str(mistake))
    path.write_text(page, encoding="utf-8")
    return True
