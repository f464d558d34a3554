"""Every command and its arguments, in the order of --help. This imports little."""

from argparse import Action, ArgumentParser, BooleanOptionalAction
from functools import partial
from pathlib import Path

from grading.handins.platforms import PLATFORMS
from grading.handins.platforms.base import SheetUpload

_OUT_FOLDER = "the --out folder of `grade`"
_PERSON = "an id, a name or an e-mail address"


class _Parser(ArgumentParser):
    """With the arguments that several commands share."""

    add = ArgumentParser.add_argument

    def add_folder(self) -> None:
        self.add("out", type=Path, metavar="DIR", help=_OUT_FOLDER)

    def add_people(self) -> None:
        self.add("who", nargs="+", metavar="WHO", help=_PERSON)
        self.add("--undo", action="store_true", help="take that back")

    def add_language(self, default: str = "the course's, else en") -> None:
        self.add("--language", help=f"of what students read: de or en (default: {default})")

    def add_sandbox(self, is_needed: bool = True) -> None:
        add = self.add_argument_group("confinement").add_argument
        add(
            "--require-sandbox",
            action=BooleanOptionalAction,
            default=is_needed,
            help="run code only where it is confined" + " (the default)" * is_needed,
        )
        kinds = "kernel", "portable"
        add("--sandbox", choices=kinds, help="(default: the kernel's, if it has one)")
        self.add_pyodide()

    def add_pyodide(self) -> None:
        text = "its folder or archive (default: fetched once)"
        self.add("--pyodide", type=Path, metavar="PATH", help=text)

    def add_choice_of_assignments(self) -> None:
        either = self.add_mutually_exclusive_group(required=True).add_argument
        either("--through", metavar="NAME", help="the last assignment to publish")
        either("--only", metavar="NAME", help="this one, without those before it")

    def add_marks(self, is_term: bool = False) -> None:
        self.add("folder", type=Path, metavar="DIR", help="the output folder of `celltower grade`")
        if not is_term:
            self.add("--assignment", help="such as a1, if DIR holds several")
        self.add(
            "--scale",
            default="percent" if is_term else "points",
            help="points, percent, swiss, or your own as percent=grade: "
            "line:0=1,55=4,95=6 or bands:0=F,50=C,70=B,85=A (default: %(default)s)",
        )
        self.add(
            "--round-to", metavar="STEP", help="such as 0.5 (default: 0.01, and 0.1 for swiss)"
        )
        self.add("--missing-as-zero", action="store_true", help="no hand-in counts as no points")

    def add_region(self, default: str) -> None:
        text = f"for Excel: us is a,1.5  ch is a;1.5  de is a;1,5 (default: {default})"
        self.add("--region", choices=("us", "ch", "de"), help=text)


class _Version(Action):
    def __call__(self, parser: ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"celltower {version('celltower-course')}")
        parser.exit()


def add_deadline_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("late work").add_argument
    add("--deadline", metavar="TIME", help="such as '2026-03-27 18:00'; a date means its end")
    add(
        "--timezone",
        metavar="ZONE",
        help="such as Europe/Zurich (default: the term's, or this computer's)",
    )
    add("--late-penalty", metavar="PERCENT", help="of the marks earned, per started day")
    add("--grace", metavar="MINUTES", help="so long after the deadline still counts as on time")
    add("--extensions", metavar="FILE", help="a CSV file: student, new deadline or extra days")


def _command(place: str, description: str) -> _Parser:
    """The command at `record:merge` is called merge, and is run by merge_command in record.py."""
    parser = _commands.add_parser(place.split(":")[1], help=description, description=description)
    parser.set_defaults(run=f"{__package__}.{place}_command")
    return parser


PARSER = _Parser(prog="celltower", description="Publish and grade a course.")
PARSER.add("--version", action=_Version, nargs=0, help="show the version")
_commands = PARSER.add_subparsers(required=True, metavar="COMMAND")

check = _command(
    "check:check", "Grade one submission: a code file, or a folder with the code and the notebooks."
)
check.add("assignment", help="such as a1")
check.add("path", type=Path, help="a .py file is graded without the notebooks")
check.add("--json", action="store_true", help="print JSON in Gradescope's shape")
check.add("--seed", type=int, default=0, help="for `random` (default: 0, as at home)")
check.add_language()
check.add_sandbox()

grade = _command(
    "grade:grade",
    "Add hand-ins to a class's record, and grade them. Only what has changed is graded anew.",
)
grade.epilog = (
    "The folder remembers --seed, --roster, --groups, --attempt, --compare, "
    "--follow-through, --language and the late options."
)
grade.add("assignment", help="such as a1")
grade.add(
    "handins",
    type=Path,
    nargs="?",
    help="a folder, a zip, or a text file of git URLs; leave it out to regrade",
)
grade.add("--out", type=Path, required=True, metavar="DIR", help="the class's record for the term")
grade.add("--roster", metavar="FILE", help="the class list, to find who handed in nothing")
grade.add("--groups", metavar="FILE", help="a CSV file with a row for each pair or group")
grade.add(
    "--compare", action="append", metavar="DIR", help="also look for similar work in this class"
)
grade.add("--attempt", choices=("newest", "best"), help="which hand-in counts (default: newest)")
grade.add(
    "--follow-through",
    choices=("on", "off"),
    help="a slip costs only its own step (default: as at first)",
)
grade.add(
    "--student", metavar="WHO", help="the files are this one student's: an id, name or e-mail"
)
grade.add("--submitted", metavar="TIME", help="when that student handed them in")
grade.add("--force", action="store_true", help="take hand-ins that look like the wrong download")
grade.add("--without", action="append", metavar="FILE", help="do without a lost file of ledger/")
grade.add("--seed", type=int, help="for `random` (default: drawn once for this folder)")
grade.add("--jobs", type=int, metavar="N", help="students to grade at once (default: one per core)")
grade.add_language("as before in this folder, else en")
grade.add_sandbox()
add_deadline_arguments(grade)

mark = _command("mark:mark", "Mark written answers and comment on code, in the browser.")
mark.add_folder()
mark.add("--port", type=int, default=0, help="default: as last time, or any that is free")
mark.add("--no-browser", action="store_true", help="only print the address")

settle = _command(
    "record:settle",
    "List the open doubts. Of those that you name, say that the marks are right as they are.",
)
settle.add_folder()
settle.add("doubts", nargs="*", metavar="DOUBT", help="its id, or a kind for all of that kind")
settle.add("--assignment", help="only in this one")
settle.add("--student", action="append", default=[], metavar="WHO", help="only for them")

ask = _command(
    "questions:questions", "Write a sheet of questions on each student's own code, and a key."
)
ask.add("marks", type=Path, metavar="DIR", help=_OUT_FOLDER)
ask.add("--assignment", metavar="NAME", help="if the folder holds several")
ask.add("--out", type=Path, required=True, metavar="FOLDER", help="for the sheets and the key")
ask.add(
    "--draw", type=int, choices=range(1, 10), default=1, metavar="N", help="2 to 9: for a resit"
)
ask.add_sandbox()

enter = _command(
    "record:enter", "Take marks from elsewhere, such as an exam's, from a CSV or Excel table."
)
enter.add("name", metavar="NAME", help="such as exam; `export term --weights` takes this name")
enter.add("table", type=Path, metavar="TABLE", help="a row for each student, with their points")
either = enter.add_mutually_exclusive_group(required=True).add_argument
either("--max", metavar="N", help="the points for full marks")
either("--scale", help="the marks are grades: swiss, or your own as for `export`")
enter.add("--column", metavar="TITLE", help="the heading of the points, if there are several")
enter.add("--out", type=Path, required=True, metavar="DIR", help=_OUT_FOLDER)

export = _command(
    "export:export",
    "Write marks and feedback for a platform, a table of grades, or a Gradescope autograder.",
)
export.set_defaults(feedback=None, column=None)
targets = export.add_subparsers(dest="target", required=True, metavar="TARGET")
for platform in (each for each in PLATFORMS.values() if each.upload):
    target = targets.add_parser(platform.name, help=platform.help)
    target.add_marks()
    target.add("--feedback", type=Path, metavar="ZIP", help="also write the feedback")
    if isinstance(upload := platform.upload, SheetUpload):
        target.add("sheet", type=Path, metavar=upload.file, help="as the platform wrote it")
        if upload.has_columns:
            target.add("--column", metavar="TITLE", help="the assignment's title or id there")
excel = targets.add_parser("excel", help="write a CSV file for Excel")
excel.add_marks()
excel.add_region("as on this computer")
term = targets.add_parser("term", help="write each person's term grade")
term.add_marks(is_term=True)
term.add("--weights", help="such as a1=2,a2=1 (default: all count the same)")
term.add_region("plain CSV")
targets.add_parser("gradescope", help="make an autograder zip").add("assignment", help="such as a1")
for target in targets.choices.values():
    target.add("--out", type=Path, required=True, metavar="FILE", help="to write")

withdraw = _command(
    "grade:withdraw",
    "Withdraw the hand-in that counts for a student. An earlier one then counts, if any.",
)
withdraw.add_folder()
withdraw.add("assignment", help="such as a1")
withdraw.add("who", metavar="WHO", help=_PERSON)
withdraw.add_sandbox()
withdraw.set_defaults(jobs=None)

merge = _command("record:merge", "Say that two students in a class's record are the same person.")
merge.add_folder()
merge.add("keep", metavar="WHO", help="the one whose id stays")
merge.add("other", metavar="OTHER", help="the one whose work and marks they get")

excuse = _command(
    "record:excuse", "Excuse students from one assignment. Their term grade is made of the others."
)
excuse.add_folder()
excuse.add("assignment", help="such as a1")
excuse.add_people()

leave = _command(
    "record:leave", "Say that students have left the class. They keep their marks, and get no more."
)
leave.add_folder()
leave.add_people()

rename = _command(
    "record:rename", "Give an assignment another name in a class's record. Its marks stay."
)
rename.add_folder()
rename.add("old", metavar="NAME", help="of an assignment in the record")
rename.add("new", metavar="NEW", help="its name from now on")

omit = _command(
    "record:omit",
    "Leave an assignment, such as a trial, out of the term. Its marks stay in the record.",
)
omit.add_folder()
omit.add("name", metavar="NAME", help="of an assignment in the record")
omit.add("--undo", action="store_true", help="let it count again")

remove = _command(
    "record:remove",
    "Remove a person from a class's record, with all their work, marks and pages, for good.",
)
remove.add_folder()
remove.add("who", metavar="WHO", help=_PERSON)

formgrader = _command(
    "mark:formgrader",
    "Open nbgrader's formgrader, which works on the same marks as `celltower mark`.",
)
formgrader.add_folder()
formgrader.add("--port", type=int, default=8888)
formgrader.add("--no-browser", action="store_true", help="only print the address")

publish = _command(
    "publish:publish", "Give assignments to students, as tags in a git repository or as a zip."
)
publish.add(
    "target", metavar="TARGET", help="a folder, created if missing, a git remote, or a .zip"
)
publish.add_choice_of_assignments()
publish.add("--solutions", metavar="NAME", help="also publish the solutions up to this assignment")
publish.add(
    "--language", metavar="CODE", help="what students read, such as de; the target remembers it"
)
publish.add(
    "--dry-run", action="store_true", help="run the checks and list the files, but send nothing"
)

site = _command("publish:site", "Write a web site on which students work with nothing to install.")
site.add("folder", metavar="FOLDER", type=Path, help="a new one, or the site's own to update it")
site.add_choice_of_assignments()
site.add_pyodide()
site.add_language("as before, else the course's")

adopt = _command(
    "course:import", "Make an assignment from your own solution, or from a folder of nbgrader's."
)
adopt.add("name", metavar="NAME", help="of the new assignment, in the course in the current folder")
adopt.add("folder", metavar="FOLDER", type=Path, nargs="?", help="such as source/ps1")
add_files = partial(adopt.add, type=Path, metavar="FILE", nargs="+", action="extend", default=[])
add_files("--solution", help="your own: a .py, a plain .ipynb, or a project's folder")
add_files("--examples", help="a call on each line, or the lines that are typed")
add_files("--tests", help="pytest or unittest")
adopt.add("--rubric", type=Path, metavar="FILE", help="criteria to mark by hand, like `It runs: 2`")
adopt.add("--exact", action="store_true", help="a program's words count, and a drawing's place")
adopt.add("--again", action="store_true", help="bring NAME up to date, and keep your edits")
adopt.add(
    "--stub", type=Path, metavar="FILE", help="what students start from (default: an outline)"
)
adopt.add_language()
adopt.add_sandbox(is_needed=False)  # the code is the teacher's own

new = _command(
    "course:new",
    "Write a small working assignment to start from, in the course in the current folder.",
)
new.add("name", metavar="NAME", help="such as a4; students will edit NAME.py")
new.add_language()

build = _command(
    "course:build",
    "Derive the stubs, the sheets' points and the released notebooks, and check for slips.",
)
build.add("--check", action="store_true", help="write nothing; fail if any is stale")

translate = _command(
    "course:translate",
    "Bring a language's catalogues up to date with the English, and list what is to translate.",
)
translate.add("language", help="such as de or fr; a new one gets empty catalogues")
