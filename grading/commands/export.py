"""The command export."""

from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from grading.classroom.comparing import checked_against
from grading.classroom.updating import changes
from grading.folder import Folder
from grading.handins.platforms import PLATFORMS
from grading.handins.platforms.base import SheetUpload
from grading.harness.course import Course
from grading.harness.errors import UserError
from grading.harness.language import speaking
from grading.harness.text import counted
from grading.outputs.exports.feedback import OUR_ZIP, Feedback
from grading.outputs.exports.grades import Export, Policy, excel_table
from grading.outputs.exports.gradescope import autograder_zip
from grading.outputs.exports.platform import in_list, in_sheet
from grading.outputs.exports.term import term_sheet
from grading.outputs.terminal import one_line
from grading.record.layout import CHANGES, EXPORTS, GRADES
from grading.support.files import is_zip_with, short_digest, write_atomically, zipped

from .ending import catch_up, count_doubts, list_changes, say

_UPLOADS = {name: each.upload for name, each in PLATFORMS.items() if each.upload}


def export_command(options: Namespace) -> None:
    if options.target == "gradescope":
        _check_out(options, "--out", options.out, (".zip",))
        write_atomically(options.out, autograder_zip(Course.find().assignment(options.assignment)))
        print(f"Wrote {options.out}. It holds the solutions, so give it to Gradescope only.")
        return
    endings = getattr(_UPLOADS.get(options.target), "endings", (".csv",))
    _check_out(options, "--out", options.out, endings)
    if options.feedback:
        _check_out(options, "--feedback", options.feedback, (".zip",))
    folder = Folder.graded(options.folder)
    has_typed = folder.take_typed()
    export, feedback = _export(options, folder)
    write_atomically(options.out, export.content)
    lines = [*export.remarks, f"Wrote {options.out}: {export.summary}."]
    if feedback:
        write_atomically(options.feedback, zipped(feedback.files, OUR_ZIP))
        summary = f"Wrote {options.feedback}: {counted(len(feedback.files), 'file')}."
        lines += [*feedback.remarks, f"{summary} {PLATFORMS[options.target].how_to_upload}"]
    for path in filter(None, [] if folder.migration else [options.out, options.feedback]):
        note = folder.out / EXPORTS / f"{short_digest(str(path.resolve()))}.txt"
        with suppress(OSError):  # the folder may be read-only
            write_atomically(note, str(path.resolve()).encode("utf-8", "replace"))
    for line in lines:
        print(one_line(line))
    _end(folder, has_typed)


def _end(folder: Folder, has_typed: bool) -> None:
    """The folder stays as it is, unless marks have come in some other way than by a command."""
    changed = changes(folder)
    if (has_typed or changed) and not folder.migration:
        with suppress(UserError, PermissionError):  # it is locked or read-only
            return catch_up(folder.out)
    say(folder.losses())
    list_changes(changed)
    return count_doubts(folder.questions(), folder.out)


def _check_out(options: Namespace, flag: str, path: Path, endings: tuple[str, ...]) -> None:
    if path.is_dir() or path.suffix.lower() not in endings:
        raise UserError(f"{flag} needs the name of a file that ends in {endings[0]}.")
    precious = [options.sheet] if "sheet" in options else []
    if "folder" in options:
        precious += [options.folder / name for name in (GRADES, CHANGES)]
    is_download = flag == "--feedback" and path.exists() and not is_zip_with(path, OUR_ZIP)
    if is_download or (path.exists() and any(p.exists() and p.samefile(path) for p in precious)):
        raise UserError(f"This would overwrite {path}. Give {flag} a new name.")


def _export(options: Namespace, folder: Folder) -> tuple[Export, Feedback | None]:
    policy = Policy(options.scale, options.round_to, options.missing_as_zero)
    if options.target == "term":
        return term_sheet(folder, options.weights, policy, options.region), None
    name = folder.school.coursework(options.assignment).name
    marks = folder.marks(name) if name in folder.names else []
    if not marks:
        raise UserError(f"There are no marks in {options.folder}. Run `celltower grade` first.")
    if all(mark.status == "unfinished" for mark in marks):
        unfinished = f"the last run did not finish. Run: celltower grade {name} --out {folder.out}"
        raise UserError(
            f"The marks for {name} are not final: {' '.join(folder.losses()) or unfinished}"
        )
    if options.target == "excel":
        return excel_table(marks, policy, options.region), None
    feedback = Feedback(folder, name) if options.feedback else None
    with speaking(feedback.language if feedback else None):
        if not isinstance(upload := _UPLOADS[options.target], SheetUpload):
            return in_list(upload, marks, policy, feedback), feedback
        sheet = upload.read(options.sheet, name, options.column)
        if sheet.platform == "moodle":
            marks = checked_against(folder.out, marks, options.sheet)
        return in_sheet(upload, sheet, marks, policy, feedback), feedback
