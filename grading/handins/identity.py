"""Someone as a file names them, the spellings of a name, and the id that is made from it."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

_ANONYMOUS = re.compile(r"(?:anon|Participant|Teilnehmer(?:[/:*_]?in)?|Hidden user) ?\d*", re.I)
_MAX_ID_BYTES = 60
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.I)
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})


@dataclass(frozen=True)
class Identity:
    name: str
    email: str = ""
    platform_id: str = ""
    login: str = ""
    number: str = ""  # the school's, which says nothing about the platform's
    folder: str = ""  # under which this assignment's download has them
    aliases: tuple[str, ...] = ()  # other names and addresses that they have had

    @property
    def is_anonymous(self) -> bool:
        """Under blind marking."""
        return bool(_ANONYMOUS.fullmatch(self.name))

    @property
    def names(self) -> list[str]:
        return [name for name in (self.name, *self.aliases) if not _ANONYMOUS.fullmatch(name)]


def student_id(name: str, platform_id: str = "") -> str:
    """Made from the hand-in alone, so that neither a classmate nor a roster changes it."""
    label = re.sub(r"[^\w.-]+", "_", name).lstrip("_.-").rstrip(".")
    label = label.encode()[:_MAX_ID_BYTES].decode(errors="ignore").rstrip(".") or "student"
    if _WINDOWS_DEVICE.match(label):
        label = f"student_{label}"
    if platform_id:
        return f"{label}_{platform_id[:20]}"
    return label if label == name.replace(" ", "_") else with_fingerprint(label, name)


def made_unique(ids: Sequence[str], origins: Sequence[str]) -> list[str]:
    """Where ids clash, none keeps it, so that nobody inherits another's marks."""
    uses = Counter(student.casefold() for student in ids)
    return [
        student if uses[student.casefold()] == 1 else with_fingerprint(student, origin)
        for student, origin in zip(ids, origins, strict=True)
    ]


def with_fingerprint(label: str, origin: str) -> str:
    return f"{label.rstrip('_')}-{hashlib.sha256(origin.encode()).hexdigest()[:6]}"


@lru_cache(maxsize=2**16)
def spellings(name: str) -> frozenset[str]:
    """Two names are the same if they share a spelling: 'Müller, Jo', 'jo.mueller', 'mullerjo'."""
    name = unicodedata.normalize("NFC", name).casefold()
    found = set()
    for variant in (name, name.translate(_UMLAUTS)):
        letters = unicodedata.normalize("NFKD", variant)
        words = re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))
        found |= {"".join(words[start:] + words[:start]) for start in range(len(words))}
    return frozenset(found)


def group_named(folder: str, groups: Iterable[str]) -> str:
    """The one group that Moodle would have given this folder. It mangles punctuation."""
    found = spellings(folder) | spellings(re.sub(r"amp;|[lg]t;|quot;|#?039;", "", folder))
    alike = [group for group in groups if spellings(group) & found]
    return folder if folder in alike else alike[0] if len(alike) == 1 else ""
