"""Entries as JSON."""

from datetime import datetime
from typing import Any

from cattrs.preconf.json import make_converter

from grading.harness.language import ENGLISH, Sentence, available, speaking, spoken, translatable

from .entries import KINDS, Entry

converter = make_converter(omit_if_default=True)
converter.register_structure_hook(datetime, lambda text, _: datetime.fromisoformat(text))


def to_json(entry: Entry) -> dict[str, Any]:
    data: dict[str, Any] = converter.unstructure(entry)
    return {"kind": type(entry).__name__.lower()} | data


def from_json(data: dict[str, Any]) -> Entry:
    return converter.structure(data, KINDS[data["kind"]])


def _text_to_json(text: str) -> object:
    """A sentence keeps its translations too, since a later catalogue may word it otherwise."""
    if not isinstance(text, Sentence):
        return text
    stored = {}
    for language in sorted({*available(), *text.stored} - {ENGLISH}):
        with speaking(language):
            stored[language] = str(spoken(text))
    return {"template": text.template, "blanks": text.blanks, "stored": stored}


def _text_from_json(data: Any, _: type) -> str:
    if isinstance(data, str):
        return data
    sentence = translatable(data["template"], **data["blanks"])
    sentence.stored = data["stored"]
    return sentence


converter.register_unstructure_hook(str, _text_to_json)
converter.register_structure_hook(str, _text_from_json)
