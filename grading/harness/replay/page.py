"""Runs a failing call again, and puts its recording and the student's code into one page."""

import base64
import hashlib
import json
from pathlib import Path
from string import Template

from ..answer import Mistake
from ..execution.student import Student
from ..language import current
from ..source.source import Source
from .ending import explain_ending
from .recording import Recording, read_recording
from .words import WORDS, say


def render(recording: Recording, source: Source, title: str, call: str, failure: str) -> str:
    ending = explain_ending(recording, call)
    lines = {step.line for step in recording.steps}
    lines |= {frame.called_at for frame in recording.frames if frame.caller >= 0}
    data = {
        "words": {key: say(key) for key in WORDS} | {"language": current()},
        "title": title,
        "failure": failure,
        "ending": ending.sentences,
        "repeating": [ending.repeating.start, ending.repeating.stop],
        "files": source.files,
        "places": {line: source.place(line) for line in lines},
        "total": recording.total,
        "variables": recording.variables,
        "frames": [frame._asdict() for frame in recording.frames],
        "steps": [step._asdict() for step in recording.steps],
    }
    style, script = _read("page.css"), _read("page.js")
    return Template(_read("page.html")).substitute(
        style=style,
        style_hash=_hash(style),
        script=script,
        script_hash=_hash(script),
        # Without "<", no text of the student's can end the element that holds it.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    )


def _read(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    """What the Content-Security-Policy knows the page's own style and script by."""
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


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
