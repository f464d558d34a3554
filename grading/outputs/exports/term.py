"""The term sheet: a row for each person, with each assignment and the weighted grade."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from grading.folder import Folder
from grading.harness.errors import UserError
from grading.harness.text import counted
from grading.marks.mark import Mark
from grading.support.spreadsheet import CsvValue, csv_text

from .grades import Export, Policy, for_excel, number_or_text, percent

_WEIGHT = re.compile(r"\s*([^=]+?)\s*=\s*(\d+(?:\.\d+)?)\s*%?\s*")


def term_sheet(folder: Folder, weights: str | None, policy: Policy, region: str | None) -> Export:
    people, names = folder.school.people.by_id, folder.names
    counting = [name for name in names if not folder.school.assignments[name].is_omitted]
    shares = read_weights(weights, names) if weights is not None else dict.fromkeys(counting, 1.0)
    if omitted := [name for name in shares if name not in counting]:
        raise UserError(f"You left {omitted[0]} out of the term. Take it out of --weights too.")
    if not shares:
        raise UserError("All assignments are left out. Use `celltower omit` with --undo.")
    marks: dict[str, dict[str, Mark]] = {key: {} for key in people}
    for name in shares:
        students = folder.school.assignments[name].students
        for mark in folder.marks(name):
            marks[students[mark.student].person.id][name] = mark

    each = (f"{name}{ending}" for name in shares for ending in ("", "_score", "_max_score"))
    rows: list[list[CsvValue]] = [["student", "name", "email", *each, "percent", "grade", "status"]]
    remarks = [
        f"{name} is left out: --weights does not name it."
        for name in counting
        if name not in shares
    ]
    # Somebody who joined later may be one who has gone, or have work in a save that is lost.
    is_unclear = folder.ledger.lost() or any(
        q.kind in ("person", "absent") for q in folder.questions()
    )
    for key, person in sorted(people.items()):
        absent = [folder.scoring(name).doubting for name in shares if name not in marks[key]]
        is_doubtful = absent and (is_unclear or any(each.loose_ends for each in absent))
        has_left = person in folder.school.left
        own_policy = replace(policy, missing_as_zero=False) if is_doubtful or has_left else policy
        identity = person.identity
        rows.append([key, identity.name, identity.email, *_cells(marks[key], shares, own_policy)])
        if rows[-1][-1] != "final" and has_left:
            rows[-1] = ["left" if cell == "missing" else cell for cell in [*rows[-1][:-1], "left"]]
        elif rows[-1][-1] != "final":
            remarks.append(f"{key}: no term grade, {rows[-1][-1]}.")
    content = for_excel(rows, region) if region else csv_text(rows).encode()
    return Export(content, counted(sum(row[-1] == "final" for row in rows), "term grade"), remarks)


def _cells(
    marks: Mapping[str, Mark], shares: Mapping[str, float], policy: Policy
) -> list[CsvValue]:
    cells: list[CsvValue] = []
    weighted, whole, open_parts = 0.0, sum(shares.values()), []
    for name, share in shares.items():
        mark = marks.get(name)  # None if they joined the class later
        if not mark and policy.missing_as_zero:
            cells += [number_or_text(policy.scale(1).grade(0)), 0, None]
        elif mark and policy.is_final(mark):
            weighted += share * percent(mark)
            grade = number_or_text(policy.grade(mark, mark.max_score or 1))
            cells += [grade, min(mark.score, mark.max_score), mark.max_score or None]
        elif mark and mark.status == "excused":
            whole -= share
            cells += [mark.status, None, mark.max_score or None]
        else:
            status, maximum = (mark.status, mark.max_score) if mark else ("missing", 0)
            cells += [status, None, maximum or None]
            open_parts += [f"{name} {status}"] if share else []
    if open_parts or whole < 1e-9:
        return [*cells, None, None, "; ".join(open_parts) or "excused"]
    mean = round(weighted / whole, 10)
    return [*cells, round(mean, 2), number_or_text(policy.scale(100).grade(mean)), "final"]


def read_weights(text: str, known: Sequence[str]) -> dict[str, float]:
    pairs = [_WEIGHT.fullmatch(part) for part in text.split(",")]
    weights = {pair[1]: float(pair[2]) for pair in pairs if pair}
    if len(weights) != len(pairs) or not sum(weights.values()):
        raise UserError(
            f"--weights {text!r} must name each assignment once, like a1=2,a2=1.5, "
            "with a decimal point, and with a weight above 0."
        )
    if unknown := [name for name in weights if name not in known]:
        raise UserError(
            f"--weights names {', '.join(unknown)}, but this class has marks only for "
            f"{', '.join(known)}. Grade it first, or leave it out."
        )
    return weights
