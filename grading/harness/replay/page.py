"""Puts a recording, the student's code and the page's three files into one file."""

import base64
import hashlib
import json
from pathlib import Path
from string import Template

from ..code.source import Source
from ..language import current
from .ending import explain_ending
from .recording import Recording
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
