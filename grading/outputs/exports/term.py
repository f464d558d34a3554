"""The term sheet: a row for each person, with each assignment and the weighted grade."""

import re
from collections.abc import Mapping, Sequence

from grading.folder import Folder
from grading.harness.errors import UserError
from grading.harness.text import counted
from grading.marks.mark import Mark
from grading.support.spreadsheet import CsvValue, csv_text

from .grades import Export, Policy, for_excel, number_or_text
from .scales import percent_of

_WEIGHT = re.compile(r"\s*([^=]+?)\s*=\s*(\d+(?:\.\d+)?)\s*%?\s*")


def term_sheet(folder: Folder, weights: str | None, policy: Policy, region: str | None) -> Export:
    people, names = folder.school.people.by_id, folder.names
    shares = read_weights(weights, names) if weights is not None else dict.fromkeys(names, 1.0)
    marks: dict[str, dict[str, Mark]] = {key: {} for key in people}
    for name in shares:
        students = folder.school.assignments[name].students
        for mark in folder.marks(name):
            marks[students[mark.student].person.id][name] = mark

    each = (f"{name}{ending}" for name in shares for ending in ("", "_score", "_max_score"))
    rows: list[list[CsvValue]] = [["student", "name", "email", *each, "percent", "grade", "status"]]
    remarks = [
        f"{name} is left out: --weights does not name it." for name in names if name not in shares
    ]
    for key, person in sorted(people.items()):
        # Their work may well be under the other name, or in a save that is lost.
        absent = (folder.scoring(name) for name in shares if name not in marks[key])
        is_doubtful = person.lookalikes or folder.ledger.lost() or any(e.loose_ends for e in absent)
        own_policy = Policy(policy.scale_name, policy.round_to) if is_doubtful else policy
        identity = person.identity
        rows.append([key, identity.name, identity.email, *_cells(marks[key], shares, own_policy)])
        if rows[-1][-1] != "final":
            remarks.append(f"{key}: no term grade, {rows[-1][-1]}.")
        if others := " or ".join(sorted(person.lookalikes)):
            remarks.append(f"{key}: may be the same as {others}. If so, use `celltower merge`.")
    content = for_excel(rows, region) if region else csv_text(rows).encode()
    return Export(content, counted(sum(row[-1] == "final" for row in rows), "term grade"), remarks)


def _cells(
    marks: Mapping[str, Mark], shares: Mapping[str, float], policy: Policy
) -> list[CsvValue]:
    cells: list[CsvValue] = []
    weighted, open_parts = 0.0, []
    for name, share in shares.items():
        mark = marks.get(name)  # None if they joined the class later
        if not mark and policy.missing_as_zero:
            cells += [number_or_text(policy.scale(1).grade(0)), 0, None]
        elif mark and policy.is_final(mark):
            weighted += share * percent_of(mark.score, mark.max_score)
            grade = number_or_text(policy.grade(mark, mark.max_score or 1))
            cells += [grade, min(mark.score, mark.max_score), mark.max_score or None]
        else:
            status, maximum = (mark.status, mark.max_score) if mark else ("missing", 0)
            cells += [status, None, maximum or None]
            open_parts += [f"{name} {status}"] if share else []
    if open_parts:
        return [*cells, None, None, "; ".join(open_parts)]
    percent = round(weighted / sum(shares.values()), 10)
    return [*cells, round(percent, 2), number_or_text(policy.scale(100).grade(percent)), "final"]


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
