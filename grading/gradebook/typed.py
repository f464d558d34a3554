"""What was typed into a gradebook with nbgrader's tools.

The file carries what it held when we wrote it, and the work and the entries that this stood for.
So any copy of it, however old, tells exactly what the teacher changed and what they saw.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from sqlite3 import Connection
from typing import Any

from grading.marks.mark import Mark
from grading.record.entries import Entry, Flag, Verdict
from grading.record.format import seen_from_json, seen_to_json

from . import ids

_FIELDS = """
    SELECT id, 'score' AS kind, manual_score AS value, nullif(extra_credit, 0) AS extra FROM grade
    UNION ALL SELECT id, 'comment', nullif(manual_comment, ''), NULL FROM comment
    UNION ALL SELECT id, 'flag', nullif(flagged, 0), NULL FROM submitted_notebook"""


def typed_entries(db: Connection, known: Iterable[Entry]) -> list[Entry]:
    """Those that are not among the `known` ones."""
    changes: dict[str, dict[tuple[str, str], Any]] = defaultdict(dict)
    for row, kind, *values in db.execute(
        f"""SELECT id, kind, now.value, now.extra FROM ({_FIELDS}) now
        LEFT JOIN celltower_held held USING (id, kind)
        WHERE now.value IS NOT held.value OR now.extra IS NOT held.extra"""
    ):
        changes[row[ids.SUBMISSION]][row, kind] = values
    entries: list[Entry] = []
    for submission, typed in sorted(changes.items()):
        for (text,) in db.execute(
            "SELECT cells FROM celltower_submission WHERE id = ?", [submission]
        ):
            entries += _entries(submission, json.loads(text), typed)
    if not entries:
        return []
    flags = {(each.who, each.notebook): each for each in known if isinstance(each, Flag)}
    stored = {*flags.values(), *(each for each in known if isinstance(each, Verdict))}
    return [entry for entry in entries if entry not in stored]


def remember_fields(db: Connection) -> None:
    db.execute("DELETE FROM celltower_held")
    db.execute(
        f"INSERT INTO celltower_held SELECT * FROM ({_FIELDS}) WHERE coalesce(value, extra) NOTNULL"
    )


def as_seen(mark: Mark) -> str:
    return json.dumps(seen_to_json(list(mark.items.values()), mark.flags))


def _entries(submission: str, seen: Any, typed: dict[tuple[str, str], Any]) -> Iterator[Entry]:
    items, flags = seen_from_json(seen)
    subject, cleared = items[0].subject, set()
    for notebook in dict.fromkeys(ids.as_cell(each.item)[0] for each in items):
        if flag := typed.get((ids.of_notebook(submission, notebook), "flag")):
            cleared |= set() if flag[0] else {notebook}
            if flag[0] or notebook in flags:
                yield Flag(subject.who, notebook, bool(flag[0]), assignment=subject.assignment)
    for mark in items:
        notebook, cell = ids.as_cell(mark.item)
        row = ids.of_cell(submission, notebook, cell)
        score, comment = typed.get((row, "score")), typed.get((row, "comment"))
        # An answer is marked once for a group. After that, each member's mark is their own.
        mark = mark.for_all(bool(score) and mark.automatic is None and not mark.scores)
        new: list[Verdict] = [mark.scored(*score)] if score else []
        if comment:  # the field holds the remark, so a line's comment that it lacks is not deleted
            new += [
                each for each in mark.rewritten(str(comment[0] or "")) if each.text or not each.line
            ]
        if score or notebook in cleared:
            replaced = {old for each in new for old in each.replaces}
            new += [each for each in mark.confirmed() if replaced.isdisjoint(each.replaces)]
        yield from new
