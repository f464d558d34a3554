"""The command questions."""

from argparse import Namespace

from grading.classroom.draws import KEY, SHEETS, TABLE, Draw
from grading.folder import Folder
from grading.harness.course import Course
from grading.harness.errors import UserError
from grading.harness.text import counted, printable
from grading.questions.sheet import QUESTIONS
from grading.questions.writing import add_sheets, write_draw

from .options import prepare_sandbox


def questions_command(options: Namespace) -> None:
    folder, out = Folder.graded(options.marks), options.out
    with_code = [n for n in folder.names if not folder.school.assignments[n].setup.is_entered]
    name = options.assignment or (with_code[0] if len(with_code) == 1 else None)
    if (name := folder.school.coursework(name).name) not in with_code:
        raise UserError(f"{name} has no code to ask about. Choose another --assignment.")
    assignment = Course.find().assignment(name)
    if not assignment.steps:
        raise UserError(f"{name} has only notebooks, and questions need a file of code.")
    if not assignment.reference.is_file():
        raise UserError(f"Questions need your solution. Put it in {assignment.reference}.")
    if out.is_file():
        raise UserError(f"--out {out} is a file. Give a folder.")
    draw = Draw.of(folder, name, options.draw)
    out, had_sheets = draw.place_in(out), bool(draw.students)
    prepare_sandbox(options, assignment, notebooks=False)
    new = add_sheets(draw, folder, assignment, options.draw, options.out)
    write_draw(draw, folder, assignment, options.draw, out)
    sizes = [len(each.answers) for each in draw.students.values()]
    lines = [f"{counted(sum(map(bool, sizes)), 'sheet')} to print: {out / SHEETS}"]
    if had_sheets and new:
        lines.append(f"New, at the end: {', '.join(new)}. The other sheets are as they were.")
    works = {m.student: m.handin.digests.get(assignment.file) for m in folder.marks(name)}
    if again := [who for who, work in works.items() if draw.students[who].work != work]:
        lines.append(
            f"These sheets show an earlier hand-in: {', '.join(again)}. "
            "For the new one, give another --draw."
        )
    if short := sum(size <= QUESTIONS for size in sizes):
        lines.append(f"For {counted(short, 'student')} there are fewer questions or none.")
    lines += [
        f"The answers{', and the reasons' if short else ''}: {out / KEY}",
        f"To count them, fill in {out / TABLE}, and run:",
        f"  celltower enter {name}-talk {out / TABLE} --max {QUESTIONS + 1} --out {options.marks}",
    ]
    print(*map(printable, lines), sep="\n")
