"""Which row of a platform's file belongs to which mark."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from grading.handins.identity import Identity, group_named
from grading.handins.lists.roster import ANONYMOUS
from grading.handins.name_columns import platform_of, read_people
from grading.handins.platforms import PLATFORMS
from grading.handins.tables import Table
from grading.harness.errors import UserError
from grading.marks.mark import Mark
from grading.record.people.matching import is_certain, is_folder_of, match, resembles


def owners(table: Table, marks: Sequence[Mark]) -> tuple[dict[int, Mark], list[str]]:
    """The mark for each row number, and remarks on the marks and rows that are left over."""
    people = read_people(table)
    groups = defaultdict(list)
    for number in people:
        if group := table.cell(table.rows[number], "group"):
            groups[group].append(number)
    # Graded without the worksheet, a group was taken for a student, and its id for theirs.
    of_groups = {
        mark.student: groups[group]
        for mark in marks
        if (group := group_named(mark.name, groups))
        and not any(is_folder_of(mark.recipient.identity, identity) for identity in people.values())
    }
    singles = [mark for mark in marks if mark.student not in of_groups]
    found = [_as_listed(mark, table, list(people.values()) if groups else []) for mark in singles]
    matches, numbers = match(found, list(people.values())), list(people)
    owned, remarks, renamed = {}, [], []
    platform = PLATFORMS.get(platform_of(table))
    may_be_groups = platform and platform.has_group_files
    advice = (
        " If that is a group's file, grade with --roster and --groups." if may_be_groups else ""
    )
    for index, mark in enumerate(singles):
        if is_certain(index, matches):
            owned[number := numbers[matches[index][0]]] = mark
            if _is_unlike(mark.recipient.identity, people[number]):
                renamed.append(
                    f"{mark.student}: has the id of {people[number].name} (row {number}).{advice}"
                )
        else:
            why = "the name is not unique" if index in matches else "the file has no such student"
            remarks.append(f"{mark.student}: not exported, {why}.")
    is_anonymous = any(mark.recipient.identity.is_anonymous for mark in marks)
    if not matches and is_anonymous and platform and platform.has_lasting_ids:
        raise UserError(ANONYMOUS)
    if not (matches or of_groups) or (len(renamed) > max(1, len(owned) / 2) and not may_be_groups):
        raise UserError(
            f"None of the students in {table.path} has a mark in {marks[0].assignment}. "
            "Download the file of the same class and assignment as the hand-ins."
        )
    for mark in marks:
        for number in of_groups.get(mark.student, []):
            if number not in owned or owned[number].status == "missing":
                owned[number] = mark
    left = [
        f"{identity.name} (row {number}): left as it was, the gradebook has no mark."
        for number, identity in people.items()
        if number not in owned
    ]
    return owned, [*remarks, *renamed, *left]


def _as_listed(mark: Mark, table: Table, beside_groups: Sequence[Identity]) -> Identity:
    """An id counts only on its own platform, and only if it cannot be a group's."""
    identity, platform = mark.recipient.identity, mark.recipient.platform
    is_elsewhere = platform and platform_of(table) not in ("", platform)
    may_be_a_groups = beside_groups and not any(is_folder_of(identity, p) for p in beside_groups)
    return replace(identity, platform_id="") if is_elsewhere or may_be_a_groups else identity


def _is_unlike(known: Identity, listed: Identity) -> bool:
    return bool(known.names and listed.names) and not resembles(known, listed)
