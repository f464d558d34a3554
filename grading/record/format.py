"""The names under which an output folder stores things. No other file knows them.

Teachers' folders hold these names, so they never change. To rename a field in the code, write
`stored=new` here. tests/project/record/test_format3.py opens a folder that holds them all.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from cattrs import Converter
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn, override
from cattrs.preconf.json import make_converter

from grading.handins.handin import Handin, Remarks, Time
from grading.handins.identity import Identity
from grading.harness import scores
from grading.harness.errors import UserError
from grading.harness.language import ENGLISH, Sentence, available, speaking, spoken, translatable
from grading.harness.notebooks.cells import Cell

from . import entries as e
from .result import Result
from .verdicts import ItemMark, Subject

FORMAT = 4
RESULT_FORMAT = 1
INHERITED = "-old"  # in the id of an entry that was made from an earlier format
_CODE = "code"  # is stored as a notebook of this name, with one cell of this name

# Every field, in the order in which it is stored: an upgrade makes ids from that text.
# A field with a minus is not stored. One with a question mark is stored only if it is set.
_ENTRY = "id assignment -is_inherited"
_VERDICT = f"who cell=item {_ENTRY} handin author work is_shared replaces"
_KINDS: dict[str, tuple[type[e.Entry], str]] = {
    "delivery": (e.Delivery, f"{_ENTRY} source sent roster is_roster_alone unplaced"),
    "groups": (e.Groups, f"{_ENTRY} groups source"),
    "extensions": (e.Extensions, f"{_ENTRY} extensions source"),
    "options": (e.Options, f"{_ENTRY} values digests"),
    "setup": (
        e.Setup,
        f"{_ENTRY} title spoken_title -points cells=notebooks bonus tests is_entered scale",
    ),
    "withdrawal": (e.Withdrawal, f"who work {_ENTRY}"),
    "merge": (e.Merge, f"keep other {_ENTRY}"),
    "removal": (e.Removal, f"keys {_ENTRY} ids traits addresses texts seen heirs"),
    "revocation": (e.Revocation, f"target {_ENTRY}"),
    "score": (e.Score, f"{_VERDICT} score extra maximum met"),
    "comment": (e.Comment, f"{_VERDICT} text line"),
    "flag": (e.Flag, f"who notebook {_ENTRY} is_set"),
    "change": (e.Change, f"who what before after why {_ENTRY} grounds"),
    "absence": (e.Absence, f"who {_ENTRY} is_set"),
    "claim": (e.Claim, f"who {_ENTRY} score"),
    "settlement": (e.Settlement, f"who doubt about {_ENTRY}"),
    "renaming": (e.Renaming, f"old new {_ENTRY}"),
}
_IN_THE_LEDGER: dict[type, str] = {
    **dict(_KINDS.values()),
    e.Account: "assignment person=identity platform old_id=person_id old_id_here=student_id "
    "first_assignment",
    e.RosterRow: "account time time_is_day group is_draft is_reopened extension is_late",
    e.Extension: "until who name",
    e.Line: "file number quotation is_earlier",
    e.Grounds: "mark=total hand-in=work points=maximum late=late_percent tests=automatic "
    "own=verdicts group=partners held",
    Identity: "name email platform_id login number folder aliases",
    Cell: "kind source id name role points hidden translations",
    # In the gradebook, as what the teacher saw there:
    Subject: "assignment who handin author is_shared",
    ItemMark: "subject cell=item maximum work automatic scores comments",
}
_IN_A_RESULT: dict[type, str] = {
    Result: "code notebooks auto_scores -autograded",
    scores.CodeResult: "assignment seed steps notes pictures unreadable_at is_missing "
    "hidden_points rubric?",
    scores.StepResult: "number title function bonus checks waits_for follows has_own_slip "
    "may_earn_more pictures",
    scores.Check: "name title points status message cause repeats can_replay is_follow_through "
    "advice repair secret part doubt? is_hidden?",
    scores.NotebookResult: "name checks written problem notes",
    scores.WrittenAnswer: "name points text",
}


# These two are stored in another shape than the code gives them.
@dataclass
class StoredHandin:
    student: str  # empty in a ledger
    missing: bool = False
    refusal: str = ""
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    time: datetime | None = None
    time_is_claim: bool = False
    marked_late: bool = False
    marked_on_time: bool = False
    commit: str = ""
    time_is_local: bool = False
    time_is_day: bool = False
    digests: dict[str, str] = field(default_factory=dict)
    source: str = ""
    origin: str = ""
    withdrawn: bool = False
    left_out: tuple[str, ...] = ()
    has_unopened: bool = False
    is_group: bool = False
    is_pasted: bool = False
    has_other_name: bool = False

    @classmethod
    def of(cls, handin: Handin, is_withdrawn: bool) -> "StoredHandin":
        time = handin.time
        return cls(
            student="",
            missing=handin.missing,
            refusal=handin.refusal,
            time=time.moment if time else None,
            time_is_claim=bool(time and time.is_claim),
            marked_late=handin.marked_late is True,
            marked_on_time=handin.marked_late is False,
            commit=handin.commit,
            time_is_local=bool(time and time.is_local),
            time_is_day=bool(time and time.is_day),
            digests=handin.digests,
            source=handin.source,
            origin=handin.origin,
            withdrawn=is_withdrawn,
            **vars(handin.remarks),
        )

    def read(self) -> Handin:
        kind = self.time_is_claim, self.time_is_local, self.time_is_day
        return Handin(
            digests=self.digests,
            missing=self.missing,
            refusal=self.refusal,
            time=Time(self.time, *kind) if self.time else None,
            marked_late=self.marked_late or (False if self.marked_on_time else None),
            commit=self.commit,
            source=self.source,
            origin=self.origin,
            remarks=Remarks(**{each.name: getattr(self, each.name) for each in fields(Remarks)}),
        )


@dataclass
class _StoredSent:
    account: e.Account
    handin: StoredHandin


def to_json(entry: e.Entry) -> dict[str, Any]:
    name = next(name for name, (kind, _) in _KINDS.items() if kind is type(entry))
    if isinstance(entry, e.Setup) and entry.points is not None:
        code = Cell("markdown", "", name=_CODE, role="task", points=entry.points)
        entry = replace(entry, notebooks=entry.notebooks | {_CODE: [code]})
    return {"kind": name} | dict(converter.unstructure(entry))


def from_json(data: dict[str, Any]) -> e.Entry:
    kind, _ = _KINDS[data["kind"]]
    entry = converter.structure(data, kind)
    if isinstance(entry, e.Setup):
        entry = with_code_apart(entry)
    return replace(entry, is_inherited=True) if INHERITED in entry.id else entry


def with_code_apart(stored: e.Setup) -> e.Setup:
    """As it is stored, it has the code's points among its notebooks."""
    notebooks = dict(stored.notebooks)
    code = notebooks.pop(_CODE, None)
    return replace(stored, notebooks=notebooks, points=code[0].points if code else None)


def result_to_json(result: Result) -> dict[str, Any]:
    return {"format": RESULT_FORMAT} | dict(_results.unstructure(result))


def result_from_json(data: dict[str, Any], path: Path) -> Result:
    refuse_newer(data, RESULT_FORMAT, path)
    return _results.structure(data, Result)


def seen_to_json(items: list[ItemMark], flags: set[str]) -> dict[str, Any]:
    """One student's part of the gradebook, as it was written."""
    cells = converter.unstructure(items, list[ItemMark])
    [subject, *_] = [cell.pop("subject") for cell in cells]
    return {"subject": subject, "cells": cells, "flags": sorted(flags)}


def seen_from_json(data: dict[str, Any]) -> tuple[list[ItemMark], set[str]]:
    cells = [cell | {"subject": data["subject"]} for cell in data["cells"]]
    return converter.structure(cells, list[ItemMark]), set(data["flags"])


def refuse_newer(data: dict[str, Any], known: int, path: Path) -> None:
    if data["format"] > known:
        raise UserError(f"{path} was written by a newer celltower. Please upgrade.")


def item_name(item: e.Item) -> str:
    return f"{_CODE}/{_CODE}" if item == e.CODE else f"{item.notebook}/{item.cell}"


def item_named(name: str) -> e.Item:
    notebook, _, cell = name.partition("/")
    return e.CODE if notebook == _CODE else e.Item(notebook, cell)


def _sent_to_json(sent: e.Sent) -> object:
    handin = StoredHandin.of(sent.handin, sent.is_withdrawn)
    return converter.unstructure(_StoredSent(sent.account, handin))


def _sent_from_json(data: Any) -> e.Sent:
    stored = converter.structure(data, _StoredSent)
    return e.Sent(stored.account, stored.handin.read(), stored.handin.withdrawn)


def _text_to_json(text: str) -> object:
    """A sentence keeps its translations too, since a later catalogue may word it otherwise."""
    if not isinstance(text, Sentence):
        return text
    stored = {}
    for language in sorted({*available(), *text.stored} - {ENGLISH}):
        with speaking(language):
            stored[language] = str(spoken(text))
    return {"template": text.template, "blanks": text.blanks, "stored": stored}


def _text_from_json(data: Any) -> str:
    if isinstance(data, str):
        return data
    sentence = translatable(data["template"], **data["blanks"])
    sentence.stored = data["stored"]
    return sentence


def _converter(table: dict[type, str], omit_defaults: bool) -> Converter:
    made = make_converter(omit_if_default=omit_defaults, detailed_validation=False)

    def overrides(kind: type) -> dict[str, Any]:
        pairs = (word.partition("=") for word in table[kind].split())
        found = {
            (name or stored).strip("-?"): override(
                rename=stored.rstrip("?"),
                omit=stored[0] == "-",
                omit_if_default=stored[-1] == "?" or None,
            )
            for stored, _, name in pairs
        }
        if unknown := found.keys() ^ {each.name for each in fields(kind)}:
            raise NotImplementedError(f"Bring {kind.__name__} up to date in {__file__}: {unknown}")
        return found

    def writer(kind: type) -> Callable[[Any], Any]:
        order = [word.partition("=")[0].rstrip("?") for word in table[kind].split()]
        write: Callable[[Any], dict[str, Any]] = make_dict_unstructure_fn(
            kind, made, _cattrs_omit_if_default=omit_defaults, **overrides(kind)
        )

        def in_order(value: Any) -> dict[str, Any]:
            data = write(value)
            return {name: data[name] for name in order if name in data}

        return in_order

    made.register_unstructure_hook_factory(table.__contains__, writer)
    made.register_structure_hook_factory(
        table.__contains__, lambda kind: make_dict_structure_fn(kind, made, **overrides(kind))
    )
    return made


def _store(kind: type, write: Callable[[Any], Any], read: Callable[[Any], Any]) -> None:
    converter.register_unstructure_hook(kind, write)
    converter.register_structure_hook(kind, lambda data, _: read(data))


converter = _converter(_IN_THE_LEDGER, omit_defaults=True)
_results = _converter(_IN_A_RESULT, omit_defaults=False)
_store(str, _text_to_json, _text_from_json)
_store(datetime, datetime.isoformat, datetime.fromisoformat)
_store(e.Item, item_name, item_named)
_store(e.Total, lambda total: ", ".join(total), lambda text: e.Total(*text.rpartition(", ")[::2]))
_store(e.Sent, _sent_to_json, _sent_from_json)
