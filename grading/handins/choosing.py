"""Which of a student's files is the wanted one, whatever they called it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import IntEnum

from grading.harness.text import decode

from .entries import Entry
from .handin import Refusal

Identify = Callable[[bytes], str | None]

_NOT_OWN_WORK = {"solutions", "tests"}  # the course's folders, in a whole checkout
_MAX_NAMED = 5


class Likeness(IntEnum):
    SAME_NAME = 0
    COPY = 1  # Model.py, model (1).py, model.py.txt
    NAME_ADDED = 2
    CONTENT = 3
    ONLY_ONE = 4  # no name fits, and there is just one file of the kind


@dataclass
class Choice:
    entries: dict[str, Entry] = field(default_factory=dict)
    contents: dict[str, bytes] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    file_names: list[str] = field(default_factory=list)  # of all that there was to choose from
    time: datetime | None = None  # when the chosen files last changed
    commit: str = ""

    @property
    def choice(self) -> "Choice":
        """For programs written against `Work`."""
        return self

    @property
    def texts(self) -> dict[str, str]:
        return {name: decode(content) for name, content in self.contents.items()}


def split_name(name: str) -> tuple[str, str]:
    """Stem and kind, without the second ending that editors and browsers add."""
    match = re.fullmatch(r"(.*?)(\.[a-z]+)(?: ?\(\d+\))?(?:\2|\.txt|\.json)*", name.strip(), re.I)
    return (match[1], match[2].lower()) if match else (name, "")


def likeness(name: str, wanted: str) -> Likeness | None:
    if name == wanted:
        return Likeness.SAME_NAME
    (stem, kind), (wanted_stem, wanted_kind) = split_name(name), split_name(wanted)
    if kind != wanted_kind or _is_tooling(stem):
        return None
    pattern = stem_pattern(wanted_stem)
    rest = re.fullmatch(f"{pattern}(.*)", stem, re.I)
    if rest and not re.sub(r"(?i)copy|kopie|copie|[\W\d_]", "", rest[1]):
        return Likeness.COPY
    return Likeness.NAME_ADDED if re.search(pattern, stem, re.I) else None


def stem_pattern(stem: str) -> str:
    return r"[\W_]?".join(map(re.escape, re.split(r"[\W_]+", stem)))


def _is_tooling(stem: str) -> bool:
    return bool(re.search(r"^tests?(_|$)|_tests?$|^(conftest|setup|__\w+__)$", stem, re.I))


def choose(files: list[Entry], wanted: Sequence[str], identify: Identify | None) -> Choice:
    choice = Choice(file_names=[file.name for file in files])
    for name, candidates in _candidates(files, wanted, identify).items():
        own = [candidate for candidate in candidates if _is_own(candidate[1])]
        if ranked := sorted(own or candidates, key=_preference):
            _take(choice, name, ranked)
    return choice


Candidate = tuple[Likeness, Entry]


def _candidates(
    files: list[Entry], wanted: Sequence[str], identify: Identify | None
) -> dict[str, list[Candidate]]:
    found: dict[str, list[Candidate]] = {name: [] for name in wanted}
    kinds = {name: split_name(name)[1] for name in wanted}
    strangers = []
    for file in files:
        stem, kind = split_name(file.name)
        if kind not in kinds.values():
            continue
        fits = [(like, name) for name in wanted if (like := likeness(file.name, name)) is not None]
        if fits:
            like, name = min(fits, key=lambda fit: (fit[0], -len(fit[1])))
            found[name].append((like, file))
        elif identify and kind == ".ipynb" and (known := _identified(file, identify)) in found:
            found[known].append((Likeness.CONTENT, file))
        elif kind != ".ipynb" and _is_own(file) and not _is_tooling(stem):
            strangers.append(file)
    for name in wanted:
        alike = [file for file in strangers if split_name(file.name)[1] == kinds[name]]
        if not found[name] and len(alike) == 1:
            found[name].append((Likeness.ONLY_ONE, alike[0]))
    return found


def _identified(file: Entry, identify: Identify) -> str:
    return "" if file.is_too_large else identify(file.read()) or ""


def _is_own(file: Entry) -> bool:
    return _NOT_OWN_WORK.isdisjoint(file.parts[:-1])


def _preference(candidate: Candidate) -> tuple[object, ...]:
    """The latest upload, then the closest name, the top folder and the highest number."""
    like, file = candidate
    numbers = [-int(number) for number in re.findall(r"\d{1,9}", file.path)]
    return like > Likeness.COPY, -file.upload, like, len(file.parts), [*numbers, 1], file.path


def _take(choice: Choice, name: str, ranked: list[Candidate]) -> None:
    (like, best), *others = ranked
    choice.entries[name] = best
    choice.contents[name] = content = best.read()
    if best.name != name:
        choice.notes.append(f"{best.path} was graded as {name}.")
    if like is Likeness.ONLY_ONE or not _is_own(best):
        choice.warnings.append(f"There is no {name} where expected, so {best.path} was graded.")
    rivals = [
        file for _, file in others if file.is_too_large or decode(file.read()) != decode(content)
    ]
    if any((file.path, file.upload) == (best.path, best.upload) for file in rivals):
        raise Refusal(
            f"Two different files are both at {best.path}. Two folders of the download have the "
            "same id, or names that only look the same, since an accent can be stored in two "
            "ways. Rename one of them, or delete the older."
        )
    if rivals:
        choice.warnings.append(
            f"Several different files could be {name}. "
            f"Graded: {best.path}. Not graded: {some_of([file.path for file in rivals])}."
        )


def some_of(names: Sequence[str]) -> str:
    more = len(names) - _MAX_NAMED
    return ", ".join(names[:_MAX_NAMED]) + (f" and {more} more" if more > 0 else "")
