"""The command export."""

from argparse import ArgumentParser, Namespace
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from grading.handins.platforms import PLATFORMS
from grading.handins.platforms.base import SheetUpload
from grading.harness.course import Course
from grading.harness.errors import UserError
from grading.harness.language import speaking
from grading.harness.text import counted, printable
from grading.support.files import is_zip_with, short_digest, write_atomically, zipped

from .ending import catch_up, count_doubts, list_changes, say

if TYPE_CHECKING:
    from grading.folder import Folder
    from grading.outputs.exports.feedback import Feedback
    from grading.outputs.exports.grades import Export

_UPLOADS = {name: each.upload for name, each in PLATFORMS.items() if each.upload}


def export_arguments(parser: ArgumentParser) -> None:
    targets = parser.add_subparsers(dest="target", required=True, metavar="TARGET")
    for name, upload in _UPLOADS.items():
        add = _marks_parser(targets.add_parser(name, help=PLATFORMS[name].help)).add_argument
        add("--feedback", type=Path, metavar="ZIP", help="also write the feedback")
        if isinstance(upload, SheetUpload):
            add("sheet", type=Path, metavar=upload.file, help="as the platform wrote it")
            if upload.has_columns:
                add("--column", metavar="TITLE", help="the assignment's title or id there")
    excel = _marks_parser(targets.add_parser("excel", help="write a CSV file for Excel"))
    term = _marks_parser(targets.add_parser("term", help="write each person's term grade"), True)
    term.add_argument("--weights", help="such as a1=2,a2=1 (default: all count the same)")
    for target, default in [(excel, "as on this computer"), (term, "plain CSV")]:
        target.add_argument(
            "--region",
            choices=("us", "ch", "de"),
            help=f"for Excel: us is a,1.5  ch is a;1.5  de is a;1,5 (default: {default})",
        )
    gradescope = targets.add_parser("gradescope", help="make an autograder zip")
    gradescope.add_argument("assignment", help="such as a1")
    for target in targets.choices.values():
        target.add_argument("--out", type=Path, required=True, metavar="FILE", help="to write")
    parser.set_defaults(feedback=None)


def _marks_parser(parser: ArgumentParser, term: bool = False) -> ArgumentParser:
    add = parser.add_argument
    add("folder", type=Path, metavar="DIR", help="the output folder of `celltower grade`")
    if not term:
        add("--assignment", help="such as a1, if DIR holds several")
    add(
        "--scale",
        default="percent" if term else "points",
        help="points, percent, swiss, or your own as percent=grade: "
        "line:0=1,55=4,95=6 or bands:0=F,50=C,70=B,85=A (default: %(default)s)",
    )
    add("--round-to", metavar="STEP", help="such as 0.5 (default: 0.01, and 0.1 for swiss)")
    add("--missing-as-zero", action="store_true", help="no hand-in counts as no points")
    return parser


def export_command(options: Namespace) -> int:
    """Write marks and feedback for a platform, a table of grades, or a Gradescope autograder."""
    usual = (".zip",) if options.target == "gradescope" else (".csv",)
    _check_out(
        options, "--out", options.out, getattr(_UPLOADS.get(options.target), "endings", usual)
    )
    if options.target == "gradescope":
        from grading.outputs.exports.gradescope import autograder_zip

        write_atomically(options.out, autograder_zip(Course.find().assignment(options.assignment)))
        print(f"Wrote {options.out}. It holds the solutions, so give it to Gradescope only.")
        return 0
    if options.feedback:
        _check_out(options, "--feedback", options.feedback, (".zip",))
    from grading.folder import Folder
    from grading.outputs.exports.feedback import OUR_ZIP
    from grading.record.layout import EXPORTS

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
        print(printable(line.replace("\n", " ")))
    _end(folder, has_typed)
    return 0


def _end(folder: "Folder", has_typed: bool) -> None:
    """The folder stays as it is, unless marks have come in some other way than by a command."""
    from grading.classroom.updating import changes

    changed = changes(folder)
    if (has_typed or changed) and not folder.migration:
        with suppress(UserError, PermissionError):  # it is locked or read-only
            return catch_up(folder.out)
    say(folder.losses())
    list_changes(changed)
    return count_doubts(folder.questions(), folder.out)


def _check_out(options: Namespace, flag: str, path: Path, endings: tuple[str, ...]) -> None:
    from grading.outputs.exports.feedback import OUR_ZIP

    if path.is_dir() or path.suffix.lower() not in endings:
        raise UserError(f"{flag} needs the name of a file that ends in {endings[0]}.")
    precious = [options.sheet] if "sheet" in options else []
    if "folder" in options:
        precious += [options.folder / name for name in ("grades.csv", "changes.csv")]
    is_download = flag == "--feedback" and path.exists() and not is_zip_with(path, OUR_ZIP)
    if is_download or (path.exists() and any(p.exists() and p.samefile(path) for p in precious)):
        raise UserError(f"This would overwrite {path}. Give {flag} a new name.")


def _export(options: Namespace, folder: "Folder") -> tuple["Export", "Feedback | None"]:
    from grading.classroom.comparing import checked_against
    from grading.outputs.exports import platform as returning
    from grading.outputs.exports.feedback import Feedback
    from grading.outputs.exports.grades import Policy, excel_table
    from grading.outputs.exports.term import term_sheet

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
    feedback = Feedback.of(folder, name) if options.feedback else None
    with speaking(feedback.language if feedback else None):
        if isinstance(upload := _UPLOADS[options.target], SheetUpload):
            column = getattr(options, "column", None)
            return returning.in_sheet(
                upload,
                options.sheet,
                column,
                marks,
                policy,
                feedback,
                partial(checked_against, folder.out),
            ), feedback
        return returning.in_list(upload, marks, policy, feedback), feedback
