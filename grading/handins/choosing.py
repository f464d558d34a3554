"""Which of a student's files is the wanted one, whatever they called it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import IntEnum
from typing import NamedTuple

from grading.harness.answer import Mistake
from grading.harness.language import translatable
from grading.harness.notebooks.cells import TooManyCells, parse_cells
from grading.harness.notebooks.statements import as_python
from grading.harness.source.file import MAX_HELPERS, imported_by
from grading.harness.syntax import syntax_tree
from grading.harness.text import decode, first_of

from .archives import DAMAGE
from .files import File
from .handin import Refusal
from .starter import Starter, is_own, is_tooling, students_files

_NOTEBOOK = ".ipynb"
_TEXT_KINDS = {".py", _NOTEBOOK, ".json", ".txt", ".html", ".htm", ".xml", ""}
_OF_A_PROJECT = (".py", ".txt", ".csv", ".json")
_DOCUMENTS = ("<!", "<html", "<?xml", "{\\rtf", "%pdf")  # how they begin


class Likeness(IntEnum):
    SAME_NAME = 0
    COPY = 1  # Model.py, model (1).py, model.py.txt
    NAME_ADDED = 2
    CONTENT = 3
    ONLY_ONE = 4  # no name fits, and there is just one file of the kind


_COPIES = (Likeness.SAME_NAME, Likeness.COPY)


class Candidate(NamedTuple):
    like: Likeness
    file: File


@dataclass
class Choice:
    entries: dict[str, File] = field(default_factory=dict)
    contents: dict[str, bytes] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    file_names: list[str] = field(default_factory=list)  # of all that there was to choose from
    time: datetime | None = None  # when the chosen files last changed
    commit: str = ""
    left_out: list[str] = field(default_factory=list)  # paths
    is_untouched: bool = False  # there is nothing but the starter
    has_unopened: bool = False  # an archive

    def tell_both(self, sentence: str) -> None:
        """The student and the teacher."""
        self.notes.append(sentence)
        self.warnings.append(sentence)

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
    if kind != wanted_kind or is_tooling(stem):
        return None
    pattern = stem_pattern(wanted_stem)
    rest = re.fullmatch(f"{pattern}(.*)", stem, re.I)
    if rest and not re.sub(r"(?i)copy|kopie|copie|[\W\d_]", "", rest[1]):
        return Likeness.COPY
    return Likeness.NAME_ADDED if re.search(pattern, stem, re.I) else None


def is_copy(name: str, wanted: str) -> bool:
    return likeness(name, wanted) in _COPIES


def stem_pattern(stem: str) -> str:
    return r"[\W_]?".join(map(re.escape, re.split(r"[\W_]+", stem)))


def choose(files: list[File], starter: Starter) -> Choice:
    choice = Choice(file_names=[file.name for file in files])
    own_files = students_files(files, starter)
    found = _candidates(files, own_files, starter)
    for name, candidates in found.items():
        own = [each for each in candidates if is_own(each.file)]
        if not (ranked := sorted(own or candidates, key=_preference)):
            continue
        best = next((each for each in ranked if _is_work(each, name, starter)), ranked[0])
        helpers = _helpers(best.file, name, files) if name == starter.file else {}
        if name == starter.file and starter.is_a_project:
            parts = [f for f in own_files if f.name.endswith(_OF_A_PROJECT) and f.name != name]
            parts = [f for f in parts if f is not best.file][:MAX_HELPERS]
            helpers = {f.name: f for f in parts if f not in helpers.values()} | helpers
        _take(choice, name, best, [f for _, f in ranked if f not in helpers.values()], starter)
        choice.entries |= helpers
        choice.contents |= {helper: as_code(file.read()) for helper, file in helpers.items()}
    untouched = [starter.is_untouched(*chosen) for chosen in choice.contents.items()]
    choice.is_untouched = bool(untouched) and all(untouched)
    considered = {file.path for candidates in found.values() for _, file in candidates}
    considered |= {file.path for file in choice.entries.values()}
    rest = [file for file in own_files if file.path not in considered]
    _name_left_out(choice, rest, starter.wanted)
    return choice


def _candidates(
    files: list[File], own_files: list[File], starter: Starter
) -> dict[str, list[Candidate]]:
    wanted = starter.wanted
    found: dict[str, list[Candidate]] = {name: [] for name in wanted}
    own_paths = {file.path for file in own_files}
    strangers = []
    for file in files:
        stem, kind = split_name(file.name)
        fits = {name: like for name in wanted if (like := likeness(file.name, name)) is not None}
        by_name = min(fits, key=lambda name: (fits[name], -len(name)), default=None)
        namesake = _named_after(file, wanted)
        may_be_work = file.path in own_paths and (kind in _TEXT_KINDS or namesake)
        content = peek(file) if may_be_work or kind == _NOTEBOOK else b""
        name = (starter.identify(content) if content else None) or by_name
        if not name and may_be_work and _is_the_code(content, namesake, starter):
            name = starter.file
        if name:
            found[name].append(Candidate(fits.get(name, Likeness.CONTENT), file))
        elif kind != _NOTEBOOK and is_own(file) and not is_tooling(stem) and not namesake:
            strangers.append(file)
    for name in wanted:
        alike = [file for file in strangers if split_name(file.name)[1] == split_name(name)[1]]
        if alike and starter.is_a_project:  # its main file imports the most
            readable = [file for file in alike if file.size and not file.is_too_large]
            imports = {file: len(_helpers(file, name, files)) for file in readable}
            alike = [max(alike, key=lambda file: imports.get(file, 0))]
        if not found[name] and len(alike) == 1:
            found[name].append(Candidate(Likeness.ONLY_ONE, alike[0]))
    return found


def _named_after(file: File, wanted: Sequence[str]) -> str | None:
    """The wanted file whose name it has, apart from the ending."""
    stem = file.name.partition(".")[0]
    return next((name for name in wanted if is_copy(stem + split_name(name)[1], name)), None)


def peek(file: File) -> bytes:
    """A file that cannot be read is no reason for a refusal, unless it is chosen."""
    try:
        return b"" if file.is_too_large else file.read()
    except (*DAMAGE, OSError):
        return b""


def _is_the_code(content: bytes, namesake: str | None, starter: Starter) -> bool:
    share = starter.share_of_steps(as_code(content)) if is_plain_text(content) else 0
    return share > 0 if namesake == starter.file else share >= 0.5


def _content(file: File, name: str) -> bytes:
    return file.read() if name.endswith(_NOTEBOOK) else as_code(file.read())


def _is_work(candidate: Candidate, name: str, starter: Starter) -> bool:
    like, file = candidate
    if file.is_too_large:
        return like <= Likeness.COPY
    content = _content(file, name)
    if starter.is_untouched(name, content):
        return False
    if name.endswith(_NOTEBOOK):
        return is_notebook(content)
    return is_plain_text(content) and (like <= Likeness.COPY or starter.share_of_steps(content) > 0)


def _preference(candidate: Candidate) -> tuple[object, ...]:
    """The latest upload, then the closest name, the top folder and the highest number."""
    like, file = candidate
    numbers = [-int(number) for number in re.findall(r"\d{1,9}", file.path)]
    return like > Likeness.COPY, -file.upload, like, len(file.parts), [*numbers, 1], file.path


def _helpers(code: File, own_name: str, files: list[File]) -> dict[str, File]:
    """The files beside the code that it imports, by the names that they need for that."""
    beside = [file for file in files if file.parts[:-1] == code.parts[:-1] and file is not code]
    found: dict[str, File] = {}
    waiting = [code]
    for file in waiting:  # grows as we go
        tree = syntax_tree(decode(as_code(file.read())).replace("\N{NO-BREAK SPACE}", " "))
        for name in (f"{module}.py" for module in (imported_by(tree) if tree else [])):
            alike = ((likeness(other.name, name), other) for other in beside)
            fits = [Candidate(like, f) for like, f in alike if like in _COPIES]
            if fits and name not in (*found, own_name) and len(found) < MAX_HELPERS:
                found[name] = min(fits, key=_preference).file
                waiting.append(found[name])
    return found


def _take(
    choice: Choice, name: str, taken: Candidate, ranked: list[File], starter: Starter
) -> None:
    like, best = taken
    choice.entries[name] = best
    choice.contents[name] = content = _content(best, name)
    if content != best.read():
        choice.notes.append(
            translatable(
                "{path} is a notebook, so its code cells were graded as {name}.",
                path=best.path,
                name=name,
            )
        )
    elif best.name != name:
        choice.notes.append(translatable("{path} was graded as {name}.", path=best.path, name=name))
    if like is Likeness.ONLY_ONE or not is_own(best):
        choice.warnings.append(f"There is no {name} where expected, so {best.path} was graded.")
    text = decode(content)
    rivals = [file for file in ranked if file.is_too_large or decode(_content(file, name)) != text]
    if any((file.path, file.upload) == (best.path, best.upload) for file in rivals):
        raise Refusal(
            translatable(
                "Two different files are both at {path}. Two folders of the download have the "
                "same id, or names that only look the same, since an accent can be stored in two "
                "ways. Rename one of them, or delete the older.",
                path=best.path,
            )
        )
    readable = (file for file in rivals if not file.is_too_large)
    untouched = [file for file in readable if starter.is_untouched(name, _content(file, name))]
    if (first := ranked[0]) in untouched:
        choice.notes.append(
            translatable(
                "{empty} has no answers in it, so {path} counts instead.",
                empty=first.path,
                path=best.path,
            )
        )
    if passed_over := [file.path for file in rivals if file not in untouched]:
        choice.tell_both(
            translatable(
                "Several different files could be {name}. Graded: {path}. Not graded: {others}.",
                name=name,
                path=best.path,
                others=first_of(passed_over),
            )
        )


_NO_NOTEBOOK = translatable(
    "{path} was not graded, since it is not the notebook itself. "
    "Hand in {name}, as Jupyter saves it."
)
_NO_CODE = translatable(
    "{path} was not graded, since your code could not be read from it. "
    "Hand in {name}, as your editor saves it."
)


def _name_left_out(choice: Choice, files: list[File], wanted: Sequence[str]) -> None:
    choice.left_out = [file.path for file in files]
    others = []
    for file in files:
        name = _named_after(file, wanted)
        if not name or name in choice.entries:
            others.append(file.path)
        else:
            note = _NO_NOTEBOOK if name.endswith(_NOTEBOOK) else _NO_CODE
            choice.notes.append(translatable(note, path=file.path, name=name))
    if others:
        choice.notes.append(
            translatable(
                "These files were handed in, but not graded: {files}.", files=first_of(others)
            )
        )


def is_notebook(content: bytes) -> bool:
    try:
        parse_cells(content)
    except Mistake as mistake:
        return isinstance(mistake, TooManyCells)
    return True


def is_plain_text(content: bytes) -> bool:
    text = decode(content)
    return "\0" not in text and not text.lstrip().lower().startswith(_DOCUMENTS)


def as_code(content: bytes) -> bytes:
    """The code cells of a notebook. Anything else stays as it is."""
    try:
        cells = parse_cells(content)
    except Mistake:
        return content
    return "\n\n".join(as_python(cell.source) for cell in cells if cell.kind == "code").encode()
