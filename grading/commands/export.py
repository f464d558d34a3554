"""Write the marks for a platform, for Excel or for the term; or make a Gradescope autograder."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from grading.files import write_atomically
from grading.harness.course import Course
from grading.harness.errors import UserError
from grading.harness.text import printable

if TYPE_CHECKING:
    from grading.exports.grades import Export


def add_arguments(parser: argparse.ArgumentParser) -> None:
    targets = parser.add_subparsers(dest="target", required=True, metavar="TARGET")
    moodle = _marks_parser(targets.add_parser("moodle", help="fill in your grading worksheet"))
    moodle.add_argument("sheet", type=Path, metavar="WORKSHEET", help="as downloaded from Moodle")
    canvas = _marks_parser(targets.add_parser("canvas", help="fill in your gradebook export"))
    canvas.add_argument("sheet", type=Path, metavar="CSV", help="as exported from Canvas")
    canvas.add_argument("--column", metavar="TITLE", help="the assignment's title or id in Canvas")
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
    for target in (moodle, canvas, excel, term, gradescope):
        target.add_argument("--out", type=Path, required=True, metavar="FILE", help="to write")


def _marks_parser(parser: argparse.ArgumentParser, term: bool = False) -> argparse.ArgumentParser:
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


def run(options: argparse.Namespace) -> int:
    _check_out(options)
    if options.target == "gradescope":
        from grading.exports.gradescope import autograder_zip

        write_atomically(options.out, autograder_zip(Course.find().assignment(options.assignment)))
        print(f"Wrote {options.out}. It holds the solutions, so give it to Gradescope only.")
        return 0
    export = _export_marks(options)
    write_atomically(options.out, export.content)
    for line in (*export.remarks, f"Wrote {options.out}: {export.summary}."):
        print(printable(line.replace("\n", " ")))
    return 0


def _check_out(options: argparse.Namespace) -> None:
    ending = ".zip" if options.target == "gradescope" else ".csv"
    if options.out.is_dir() or options.out.suffix.lower() != ending:
        raise UserError(f"--out needs the name of a file that ends in {ending}.")
    precious = [options.sheet] if "sheet" in options else []
    own = ("grades.csv", "changes.csv") if "folder" in options else ()
    precious += [options.folder / name for name in own]
    if options.out.exists() and any(p.exists() and p.samefile(options.out) for p in precious):
        raise UserError(f"This would overwrite {options.out}. Give --out a new name.")


def _export_marks(options: argparse.Namespace) -> "Export":
    from grading.exports.excel import excel_table
    from grading.exports.filling import fill
    from grading.exports.grades import Policy
    from grading.exports.platforms import canvas_sheet, moodle_sheet
    from grading.exports.term import term_sheet
    from grading.gradebook import back_up_marks, read_marks

    policy = Policy(options.scale, options.round_to, options.missing_as_zero)
    back_up_marks(options.folder)
    if options.target == "term":
        return term_sheet(options.folder, options.weights, policy, options.region)
    marks = read_marks(options.folder, options.assignment)
    if not marks:
        raise UserError(f"There are no marks in {options.folder}. Run `celltower grade` first.")
    if all(mark.status == "unfinished" for mark in marks):
        raise UserError(
            f"The marks for {marks[0].assignment} are not final: the last run did not finish, "
            "or an older gradebook was put back. "
            f"Run: celltower grade {marks[0].assignment} --out {options.folder}"
        )
    if options.target == "excel":
        return excel_table(marks, policy, options.region)
    if options.target == "moodle":
        return fill(moodle_sheet(options.sheet), marks, policy)
    return fill(canvas_sheet(options.sheet, marks[0].assignment, options.column), marks, policy)
