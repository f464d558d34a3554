"""The evidence by which two identities are one person's, the surest first."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

from grading.handins.identity import Identity, spellings

Keys = Callable[[Identity], set[str]]


def match(
    found: Sequence[Identity], listed: Sequence[Identity], whole_names: bool = False
) -> dict[int, list[int]]:
    """For each found person, the listed ones it could be: the surest evidence goes first.

    Only a pair that no other entry shares is certain; see `is_certain`. Unless `whole_names` is
    set, a part of a clone's name counts too.
    """
    matches: dict[int, list[int]] = {}
    evidence = [(_platform_id, _platform_id), (_folder, _folder), *_RESEMBLANCE]
    if not whole_names:
        evidence.append((_without_assignment(found), _handles_and_spellings))
    for found_keys, listed_keys in evidence:
        if len(matches) == len(found):
            break
        taken = {index for indices in matches.values() for index in indices}
        owners = defaultdict(list)
        for index, identity in enumerate(listed):
            for key in () if index in taken else listed_keys(identity) - {""}:
                owners[key].append(index)
        for index, identity in enumerate(found):
            keys = set() if index in matches else found_keys(identity)
            fits = sorted({fit for key in keys for fit in owners[key]})
            if found_keys not in _DECISIVE:
                fits = [fit for fit in fits if not differ(identity, listed[fit])]
            if fits:
                matches[index] = fits
    return matches


def resembles(one: Identity, other: Identity) -> bool:
    """Whether anything but a platform's id says that the two are one."""
    return any(mine(one) & theirs(other) - {""} for mine, theirs in _RESEMBLANCE)


class Index:
    """Finds all that an identity resembles, without asking each."""

    def __init__(self, identities: Mapping[str, Identity]) -> None:
        self._owners: dict[tuple[Keys, str], set[str]] = defaultdict(set)
        for owner, identity in identities.items():
            for _, keys in _RESEMBLANCE:
                for key in keys(identity) - {""}:
                    self._owners[keys, key].add(owner)

    def resembling(self, identity: Identity) -> set[str]:
        keys = ((theirs, key) for mine, theirs in _RESEMBLANCE for key in mine(identity))
        return {owner for key in keys for owner in self._owners.get(key, ())}


def combined(known: Identity, seen: Identity) -> Identity:
    """A platform's or a roster's name replaces the known one. A folder's name does not."""
    is_better = seen.email or (" " in seen.name and seen.platform_id) or not known.email
    is_respelt = " " in known.name and " " not in seen.name and resembles(seen, known)
    name = seen.name if is_better and not (seen.is_anonymous or is_respelt) else known.name
    email = seen.email or known.email
    others = [*known.aliases, *seen.aliases, known.name, seen.name, known.email]
    aliases = tuple(other for other in dict.fromkeys(others) if other not in ("", name, email))
    login = known.login if {seen.login.casefold()} == _bare_login(known) else seen.login
    return Identity(name, email, "", login or known.login, seen.number or known.number, "", aliases)


def is_certain(index: int, matches: dict[int, list[int]]) -> bool:
    fits = matches.get(index, [])
    return len(fits) == 1 and sum(fits[0] in others for others in matches.values()) == 1


def differ(one: Identity, other: Identity) -> bool:
    """Whether an id, a login or an address tells two people of one name apart."""
    pairs = [(keys(one) - {""}, keys(other) - {""}) for keys in (_platform_id, _bare_login, _email)]
    return any(mine and theirs and mine.isdisjoint(theirs) for mine, theirs in pairs)


def _without_assignment(found: Sequence[Identity]) -> Keys:
    """A clone's name joins the student's to one that the class shares: a1-login."""
    rests = Counter(rest for identity in found for _, rest in _halves(identity.name))

    def keys(identity: Identity) -> set[str]:
        halves = _halves(identity.name)
        parts = [part for part, rest in halves if rests[rest] > 1 or re.search(r"\d", rest)]
        return {key for part in parts for key in {part, *spellings(part)}}

    return keys


def _platform_id(identity: Identity) -> set[str]:
    return {identity.platform_id}


def _folder(identity: Identity) -> set[str]:
    return {identity.folder}


def _login(identity: Identity) -> set[str]:
    return {identity.login.casefold()}


def _bare_login(identity: Identity) -> set[str]:
    """As OpenOlat's folders have it."""
    return {re.sub(r"[\W_]", "", identity.login.casefold())}


def _email(identity: Identity) -> set[str]:
    return {text.casefold() for text in (identity.email, *identity.aliases) if "@" in text}


def _name_and_email(identity: Identity) -> set[str]:
    """Siblings can share an address."""
    return {f"{name}/{email}" for name in _spellings(identity) for email in _email(identity)}


def _name_and_number(identity: Identity) -> set[str]:
    number = identity.platform_id or identity.number
    return {f"{name}/{number}" for name in _spellings(identity) if number}


def _exact_name(identity: Identity) -> set[str]:
    return set(identity.names)


def _plain_name(identity: Identity) -> set[str]:
    return {name.casefold() for name in identity.names}


def _spellings(identity: Identity) -> set[str]:
    return {spelling for name in identity.names for spelling in spellings(name)}


def _handles(identity: Identity) -> set[str]:
    handles = (identity.email, identity.email.partition("@")[0], identity.login, identity.number)
    return {handle.casefold() for handle in handles}


def _handles_and_name(identity: Identity) -> set[str]:
    return _handles(identity) | _plain_name(identity)


def _handles_and_spellings(identity: Identity) -> set[str]:
    return _handles(identity) | _spellings(identity)


_DECISIVE = (_platform_id, _login, _name_and_email, _email)
_RESEMBLANCE: list[tuple[Keys, Keys]] = [
    *((keys, keys) for keys in (_login, _name_and_email, _email, _name_and_number, _exact_name)),
    (_plain_name, _handles_and_name),
    (_spellings, _spellings),
    (_handles, _plain_name),
    (_login, _bare_login),
    (_bare_login, _login),
]


def _halves(name: str) -> Iterator[tuple[str, str]]:
    for joint in re.finditer("[-_]", name := name.casefold()):
        before, after = name[: joint.start()], name[joint.end() :]
        yield from ((before, after), (after, before))


def is_folder_of(found: Identity, listed: Identity) -> bool:
    """Whether a folder has a participant's own id and name. Moodle 3 puts the group before it."""
    is_named = found.is_anonymous or resembles(found, listed) or found.name.endswith(listed.name)
    return found.platform_id == listed.platform_id and is_named
