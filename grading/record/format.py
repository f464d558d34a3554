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

KINDS: dict[str, type[e.Entry]] = {
    "delivery": e.Delivery,
    "groups": e.Groups,
    "extensions": e.Extensions,
    "options": e.Options,
    "setup": e.Setup,
    "withdrawal": e.Withdrawal,
    "merge": e.Merge,
    "removal": e.Removal,
    "revocation": e.Revocation,
    "score": e.Score,
    "comment": e.Comment,
    "flag": e.Flag,
    "change": e.Change,
    "absence": e.Absence,
    "claim": e.Claim,
    "settlement": e.Settlement,
    "renaming": e.Renaming,
}

# Every field, in the order in which it is stored: an upgrade makes ids from that text.
# A field with a minus is not stored. One with a question mark is stored only if it is set.
_ENTRY = "id assignment -is_inherited"
_VERDICT = f"who cell=item {_ENTRY} handin author work is_shared replaces"
_IN_THE_LEDGER: dict[type, str] = {
    e.Delivery: f"{_ENTRY} source sent roster is_roster_alone unplaced",
    e.Groups: f"{_ENTRY} groups source",
    e.Extensions: f"{_ENTRY} extensions source",
    e.Options: f"{_ENTRY} values digests",
    e.Withdrawal: f"who work {_ENTRY}",
    e.Merge: f"keep other {_ENTRY}",
    e.Removal: f"keys {_ENTRY} ids traits addresses texts seen heirs",
    e.Revocation: f"target {_ENTRY}",
    e.Score: f"{_VERDICT} score extra maximum met",
    e.Comment: f"{_VERDICT} text line",
    e.Flag: f"who notebook {_ENTRY} is_set",
    e.Change: f"who what before after why {_ENTRY} grounds",
    e.Absence: f"who {_ENTRY} is_set",
    e.Claim: f"who {_ENTRY} score",
    e.Settlement: f"who doubt about {_ENTRY}",
    e.Renaming: f"old new {_ENTRY}",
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


# These three are stored in another shape than the code gives them.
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
        time, remarks = handin.time, handin.remarks
        return cls(
            student="",
            missing=handin.missing,
            refusal=handin.refusal,
            notes=remarks.notes,
            warnings=remarks.warnings,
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
            left_out=remarks.left_out,
            has_unopened=remarks.has_unopened,
            is_group=remarks.is_group,
            is_pasted=remarks.is_pasted,
            has_other_name=remarks.has_other_name,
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
            remarks=Remarks(
                notes=self.notes,
                warnings=self.warnings,
                left_out=self.left_out,
                has_unopened=self.has_unopened,
                is_pasted=self.is_pasted,
                is_group=self.is_group,
                has_other_name=self.has_other_name,
            ),
        )


@dataclass
class _StoredSent:
    account: e.Account
    handin: StoredHandin

    @classmethod
    def of(cls, sent: e.Sent) -> "_StoredSent":
        return cls(sent.account, StoredHandin.of(sent.handin, sent.is_withdrawn))

    def read(self) -> e.Sent:
        return e.Sent(self.account, self.handin.read(), self.handin.withdrawn)


@dataclass
class StoredSetup:
    id: str = ""
    assignment: str = ""
    title: str = ""
    spoken_title: str = ""
    cells: dict[str, list[Cell]] = field(default_factory=dict)
    bonus: float = 0
    tests: str = ""
    is_entered: bool = False
    scale: str = ""

    @classmethod
    def of(cls, setup: e.Setup) -> "StoredSetup":
        code = Cell("markdown", "", name=_CODE, role="task", points=setup.points)
        cells = setup.notebooks | ({} if setup.points is None else {_CODE: [code]})
        same = {
            each.name: getattr(setup, each.name) for each in fields(cls) if each.name != "cells"
        }
        return cls(cells=cells, **same)

    def read(self) -> e.Setup:
        return e.Setup(
            id=self.id,
            assignment=self.assignment,
            title=self.title,
            spoken_title=self.spoken_title,
            points=self.cells[_CODE][0].points if _CODE in self.cells else None,
            notebooks={name: cells for name, cells in self.cells.items() if name != _CODE},
            bonus=self.bonus,
            tests=self.tests,
            is_entered=self.is_entered,
            scale=self.scale,
        )


def to_json(entry: e.Entry) -> dict[str, Any]:
    kind = next(name for name, kind in KINDS.items() if kind is type(entry))
    return {"kind": kind} | dict(converter.unstructure(entry))


def from_json(data: dict[str, Any]) -> e.Entry:
    entry = converter.structure(data, KINDS[data["kind"]])
    return replace(entry, is_inherited=True) if INHERITED in entry.id else entry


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


def _store_as(kind: type, shape: Any) -> None:
    _store(
        kind,
        lambda value: converter.unstructure(shape.of(value)),
        lambda data: converter.structure(data, shape).read(),
    )


converter = _converter(_IN_THE_LEDGER, omit_defaults=True)
_results = _converter(_IN_A_RESULT, omit_defaults=False)
_store(str, _text_to_json, _text_from_json)
_store(datetime, datetime.isoformat, datetime.fromisoformat)
_store(e.Item, item_name, item_named)
_store(e.Total, lambda total: ", ".join(total), lambda text: e.Total(*text.rpartition(", ")[::2]))
_store_as(e.Sent, _StoredSent)
_store_as(e.Setup, StoredSetup)
