"""An assignment's entries go by its new name. Later ones may use the old name for another."""

from dataclasses import replace

from .entries import Account, Delivery, Entry, Groups, Removal, Renaming


def with_new_names(entries: list[Entry]) -> list[Entry]:
    for renaming in [each for each in entries if isinstance(each, Renaming)]:
        entries = [_renamed(each, renaming) if each.id < renaming.id else each for each in entries]
    return entries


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
