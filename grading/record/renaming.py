"""An assignment's entries go by its new name."""

from collections.abc import Sequence
from dataclasses import replace

from .entries import Account, Delivery, Entry, Groups, Removal, Renaming


def with_new_names(entries: list[Entry]) -> list[Entry]:
    """Another copy of the folder may go on with the old name, until that is taken anew."""
    renamings = [each for each in entries if isinstance(each, Renaming)]
    for renaming in (each for each in renamings if each.old):
        taken = (each.id for each in renamings if each.new == renaming.old)
        end = next((each for each in taken if each > renaming.id), "~")
        entries = [_renamed(each, renaming) if each.id < end else each for each in entries]
    return entries


def taking(name: str, entries: Sequence[Entry]) -> list[Entry]:
    """For an assignment that begins: says so, if its name has been another's."""
    about = [e for e in entries if isinstance(e, Renaming) and name in (e.old, e.new)]
    return [Renaming("", name)] if about and about[-1].old == name else []


def as_stored(entry: Entry, stored: Entry) -> Entry:
    """Under the name that it has in the ledger."""
    if isinstance(stored, Removal):
        return stored
    is_renamed = entry.assignment != stored.assignment
    return _renamed(entry, Renaming(entry.assignment, stored.assignment)) if is_renamed else entry


def _renamed(entry: Entry, renaming: Renaming) -> Entry:
    old, new = renaming.old, renaming.new

    def moved(account: Account) -> Account:
        if account.assignment != old:
            return account
        first = account.first_assignment or old
        return replace(account, assignment=new, first_assignment="" if first == new else first)

    match entry := replace(entry, assignment=new) if entry.assignment == old else entry:
        case Delivery():
            sent = tuple(replace(each, account=moved(each.account)) for each in entry.sent)
            roster = tuple(replace(each, account=moved(each.account)) for each in entry.roster)
            return replace(entry, sent=sent, roster=roster)
        case Groups():
            return replace(entry, groups=tuple(tuple(map(moved, each)) for each in entry.groups))
        case Removal():
            return replace(entry, heirs={new if n == old else n: k for n, k in entry.heirs.items()})
    return entry
