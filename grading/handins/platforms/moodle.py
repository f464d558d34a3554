"""Moodle: <name>_<id>_assignsubmission_<kind>/<file>, the worksheet and the feedback zip."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from html import escape
from io import BytesIO
from pathlib import Path

from grading.harness.errors import UserError
from grading.harness.text import decode, printable, some_of
from grading.support.markup import marked_up

from ..archives import DAMAGE
from ..files import MEGABYTE, File
from ..identity import Identity, group_named
from ..name_columns import (
    GROUP_HEADINGS,
    PERSON_HEADINGS,
    read_people,
    read_person,
    with_names_defused,
)
from ..tables import read_table, tidy
from .base import (
    PAGE,
    Filled,
    Found,
    Parcel,
    Platform,
    Recipient,
    Rows,
    RowStatus,
    SheetUpload,
    Upload,
    Worksheet,
    safe,
)

# The folder of the default group has no id.
_FILE = re.compile(r"(?P<name>.*?)_(?:(?P<id>\d*)_)?assignsubmission_[a-z]+_?(?P<file>.*)", re.S)
_FOLDER = re.compile(r"(.*)_(\d+)_assignsubmission_[a-z]+(_?)", re.S)
_EXTENSION = re.compile(r"(?:Extension granted|Verlänger\w+)[^:]*: (.+?)(?: -|$)")
_HEADINGS = (
    PERSON_HEADINGS
    | GROUP_HEADINGS
    | {
        "grade": "grade|bewertung",
        "maximum": "maximumgrade|bestwertung|maximalebewertung",
        "comments": "feedbackcomments|feedbackalskommentar",
        "scale": "scale|skala",
        "changeable": "gradecanbechanged|bewertungkanngeändertwerden",
        "graded at": "lastmodifiedgrade|zuletztgeändertbewertung",
        "workflow": "markingworkflowstate|statusdesbewertungsworkflows?|bewertungsworkflowstatus",
        "online text": "onlinetext|texteingabeonline",
    }
)
_LOCKED = "Moodle would skip the row, since its grade is locked or overridden in the gradebook."
_DRAFT = "Moodle has the work as a draft, which was not submitted."
_BOX = (
    '"Allow updating records that have been modified more recently in Moodle '
    'than in the spreadsheet"'
)
_TICK_ALWAYS = f"Moodle cannot read German dates, and skips rows that it has graded. Tick {_BOX}."
_TICK_IF_NEWER = f"If grades have changed in Moodle since this download, tick {_BOX}."
_RELEASED = ("released", "veröffentlicht", "freigegeben")
_UNRELEASED = "Under marking workflow, students see nothing until you release their grades."
_OUR_COMMENT = re.compile(r"(?s)(<br ?/?>|\s)*\[ [^\[\]]*\d/\d.* \]")
_EMOTICON = re.compile(r"\((?:[hyn ]|heart|grr|martin)\)|:[()]|[:;VB^8Px|}]-[()DPIXo/.|\[\]]", re.I)


def read(entries: list[File]) -> Found:
    uploads: dict[tuple[str, str], Upload] = {}
    for entry in entries:
        if not (match := _FILE.fullmatch(entry.parts[0])):
            continue
        parts = (match["file"], *entry.parts[1:]) if match["file"] else entry.parts[1:]
        name, number, origin = match["name"], match["id"] or "", entry.parts[0]
        new = Upload(name, number, platform="moodle", origin=origin.removesuffix(match["file"]))
        # A download that was unpacked over an older one has a renamed student twice.
        upload = uploads.setdefault((number, "" if number else name), new)
        # The dates in a platform's zip may be those of the download.
        upload.entries.append(_as_typed(replace(entry, parts=parts or entry.parts, time=None)))
    return Found(list(uploads.values()))


def _as_typed(file: File) -> File:
    """Code that was pasted as online text is a file like any other."""
    from bs4 import BeautifulSoup

    if file.name != "onlinetext.html" or file.problem or file.size > MEGABYTE:
        return file
    try:
        page = decode(file.read())
    except DAMAGE:
        return file
    page = re.sub(r"(?:<br ?/?>|</p>|</div>|</pre>)\n?", "\n", page)
    text = BeautifulSoup(page, "html.parser").get_text().replace("\N{NO-BREAK SPACE}", " ")
    if not re.search(r"^\s*(def|class|import|print)\b", text, re.M):
        return file
    content = text.encode(errors="replace")
    parts = (*file.parts[:-1], "online text.txt")
    return replace(
        file, parts=parts, open=lambda: BytesIO(content), size=len(content), is_pasted=True
    )


def status(text: str) -> RowStatus:
    extension = _EXTENSION.search(text)
    return RowStatus(
        is_draft=text.lower().startswith(("draft", "entwurf")),
        is_reopened=text.lower().startswith(("reopened", "erneut geöffnet")),
        extension=extension[1] if extension else "",
        is_late=bool(re.search(r"\d.* (late|verspätet|zu spät)\b", text)),
    )


def moodle_sheet(path: Path) -> Worksheet:
    table = read_table(path, _HEADINGS)
    rows = [number for number, identity in read_people(table).items() if identity.platform_id]
    if not rows or "grade" not in table.columns:
        raise UserError(
            f"{path} is not a Moodle grading worksheet in English or German. In the assignment, "
            "turn on the feedback type 'Offline grading worksheet', then download the worksheet."
        )

    def first(meaning: str) -> str:
        filled = (number for number in rows if table.cell(table.rows[number], meaning))
        return next((table.rows[number][table.columns[meaning]] for number in filled), "")

    def said(remark: str, meaning: str, applies: Callable[[str], object]) -> dict[int, str]:
        """Of each row to whose cell it applies, if there is such a column."""
        cells = {n: table.cell(table.rows[n], meaning) for n in rows if meaning in table.columns}
        return {number: remark for number, cell in cells.items() if applies(cell.lower())}

    items = re.split(r"\n| {3,}", first("scale"))
    is_german = "bewertung" in table.header[table.columns["grade"]].lower()
    tick = _TICK_ALWAYS if is_german else _TICK_IF_NEWER
    return Worksheet(
        *(table, table.columns["grade"], tidy(first("maximum")), ",", "moodle"),
        items=tuple(filter(None, map(tidy, items))),
        skipped=said(_LOCKED, "changeable", lambda cell: cell in ("no", "nein")),
        cautions=said(_DRAFT, "status", lambda cell: status(cell).is_draft),
        boxes=said(tick, "graded at", lambda cell: re.search(r"\d", cell)),
        hidden=said(_UNRELEASED, "workflow", lambda cell: not cell.startswith(_RELEASED)),
    )


def rows_to_send(sheet: Worksheet, filled: Filled, remarks: list[str]) -> Rows:
    """Only those that change: Moodle exports a comment without its HTML, and imports that."""
    table, rows, flattened = sheet.table, [], []
    column = table.columns.get("comments")
    if filled.comments is not None and column is None:
        remarks.append("The file has no column for comments. Turn on 'Feedback comments' for them.")
    for number, grade in filled.grades.items():
        old = table.rows[number]
        # The importer takes a backslash for an escape. It reads none of these cells but the id.
        row = [cell.replace("\\", "/") for cell in with_names_defused(table, old)]
        row[sheet.column] = grade
        if "online text" in table.columns:
            row[table.columns["online text"]] = ""
        if filled.comments is not None and column is not None:
            theirs = _OUR_COMMENT.sub("", old[column]).strip()
            flattened += [read_person(table, old).name] if theirs else []
            theirs = theirs if "<br>[ " in old[column] else as_html(theirs)  # ours is HTML already
            ours = f"[ {as_html(filled.comments[number], has_markup=True)} ]"
            row[column] = f"{theirs}<br>{ours}" if theirs else ours
        elif grade == old[sheet.column]:
            continue
        rows.append(row)
    if flattened:
        remarks.append(
            f"What you wrote in Moodle for {some_of(flattened)} keeps its text, but loses any "
            "links and formatting, which the worksheet lacks. Without --feedback it stays whole."
        )
    if filled.comments is None and column is not None and any(row[column] for row in rows):
        return [[*row[:column], *row[column + 1 :]] for row in (table.header, *rows)]
    return [table.header, *rows]


def as_html(text: str, has_markup: bool = False) -> str:
    """Moodle shows it as it reads here, and a spreadsheet finds no formula in it."""

    def entities(match: re.Match[str]) -> str:
        return re.sub(r"[=+\-@\\]", lambda each: f"&#{ord(each[0])};", match[0])

    def literal(words: str) -> str:
        html = escape(words, quote=False).replace("\n", "<br>")
        return _EMOTICON.sub(lambda found: f"{found[0][0]}<span>{found[0][1:]}</span>", html)

    text = printable(text.replace("\r", "\n"))
    html = marked_up(text, literal) if has_markup else literal(text)
    html = re.sub(r"""(?:^|[,;\\])[\s"=+\-@\\]*""", entities, html)
    is_spaced = "  " in text or "\n " in text or "\t" in text
    return f"<span style='white-space: pre-wrap'>{html}</span>" if is_spaced else html


def for_moodle(feedback: Parcel, rows: Sequence[tuple[Recipient, Identity, str]]) -> None:
    """Each row has a student, as we and as the worksheet know them, and their group."""
    groups: dict[str, dict[str, Recipient]] = defaultdict(dict)
    for each, identity, group in rows:
        own = _FOLDER.fullmatch(each.origin)
        if not group:
            name = own[1] if own and own[2] == identity.platform_id else identity.name
            folder = _folder(name, identity.platform_id, own[3] if own else "")
            feedback.files[f"{folder}/{PAGE}"] = feedback.page(each)
        elif own and group_named(own[1], [group]):
            groups[_folder(*own.groups())][each.student] = each
        else:  # a participant's id would reach the group that has the same one
            feedback.leave_out(each, f"the download has no folder with the id of {group}")
    for folder, members in groups.items():
        _for_group(feedback, folder, list(members.values()))


def _for_group(feedback: Parcel, folder: str, students: list[Recipient]) -> None:
    names = ", ".join(each.name for each in students)
    pages = {feedback.page(each, names) for each in students}
    if len(pages) == 1:
        feedback.files[f"{folder}/{PAGE}"] = pages.pop()
        return
    for each in students:
        feedback.files[f"{folder}/feedback-{each.student}.html"] = feedback.page(each)
    feedback.remarks.append(f"{names}: their feedback differs, and Moodle shows all of it to each.")


def _folder(name: str, number: str, ending: str) -> str:
    """Moodle takes what stands between the first two underscores for the id."""
    return f"{safe(name).replace('_', ' ')}_{number}_assignsubmission_file{ending}"


PLATFORM = Platform(
    "moodle",
    read,
    is_flat=True,
    status=status,
    upload=SheetUpload("WORKSHEET", lambda path, *_: moodle_sheet(path), rows_to_send, for_moodle),
    help="fill in your grading worksheet",
    how_to_upload="Upload the worksheet first, then this as 'multiple feedback files in a zip'.",
)
