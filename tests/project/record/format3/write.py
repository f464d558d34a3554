"""Writes marks.zip, an output folder of format 3. It needs the grader of commit 3545c46:

TZ=UTC PYTHONPATH=<a checkout of that commit> python write.py

That folder began as format 2, and marks_from_format1.zip as format 1. beside.zip has the course,
what the teacher gave, and in later/ what that commit made of the marks that were typed last.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import nbformat
from grading.ledger.entries import Line

from grading.marking.desk import Change, Desk

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent))
from term import DEADLINE, ON_TIME, Term, add_letters, contents  # noqa: E402

LATE = "2026-03-28 19:00"
EXPORTS = {
    "moodle": ["../given/worksheet.csv", "--assignment=digits"],
    "ilias": ["--assignment=shapes"],
}
SHAPES = {
    "solutions/shapes.py": """\
def double(side):
    ### BEGIN SOLUTION
    return side * 2
    ### END SOLUTION


def around(width, height):
    ### BEGIN SOLUTION
    return double(width + height)
    ### END SOLUTION


def area(side):
    ### BEGIN SOLUTION
    return side * side
    ### END SOLUTION
""",
    "assignments/shapes/assignment.toml": """\
title = "Shapes"
order = 6
file = "shapes.py"
follow_through = true

[[step]]
function = "double"
title = "Twice"
title_de = "Zweimal"
tests.test_double = 2
tests.test_large = 1

[[step]]
function = "around"
title = "Around"
tests.test_square = 3
tests.test_oblong = 4

[[step]]
function = "area"
title = "Area"
bonus = true
tests.test_area = 1.5
tests.test_hidden = 0.5
""",
    "tests/shapes/__init__.py": "",
    "tests/shapes/test_shapes.py": """\
def test_double(student):
    answer = student.call("double", 3)
    student.pictures.append('<svg xmlns="http://www.w3.org/2000/svg"/>')
    if answer.value != 6:
        raise answer.wrong("is not 6.", rule="Twice is two times.", advice="Do you multiply?")


def test_large(student):
    answer = student.call("double", 50)
    if answer.value != 100:
        raise answer.wrong("is not 100.", rule="Twice is two times.")


def test_square(student):
    assert student.call("around", 3, 3).value == 12


def test_oblong(student):
    assert student.call("around", 2, 5).value == 14


def test_area(student):
    value = student.call("area", 3).value
    assert eval(f"(lambda: int({value!r}))()") == 9  # a fault whose traceback has no path


### BEGIN HIDDEN TESTS
def test_hidden(student):
    assert student.call("area", 7).value == 49
### END HIDDEN TESTS
""",
    "assignments/locale/de/LC_MESSAGES/course.po": """\
msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8"

msgid "Shapes"
msgstr "Formen"
""",
}


def main():
    folder = Path(tempfile.gettempdir(), "term")
    shutil.rmtree(folder, ignore_errors=True)
    write_course(folder / "course")
    os.chdir(folder / "course")
    term = Term(folder / "course", folder)
    (folder / "given").mkdir()

    shutil.unpack_archive(HERE.parent / "format1/marks.zip", term.out)
    enter_exam(term, "exam1.csv", "On Time,17\nIs Late,9.5\n")
    pack("marks_from_format1.zip", contents(term.out))
    shutil.rmtree(term.out)

    shutil.unpack_archive(HERE.parent / "format2/marks.zip", term.out)
    digits(term)
    term.grade("letters", "--attempt=best", "--timezone=UTC", "--compare", folder / "last_year")
    shapes(term)
    marking(term)
    term.run("remove", term.out, "Leaves Class")
    enter_exam(term, "first.csv", "On Time,15\n")
    enter_exam(term, "exam.csv", "On Time,17\nIs Late,9.5\n")
    type_last(term)
    pack("marks.zip", contents(term.out))

    saves = contents(term.out / "ledger")
    enter_exam(term, "exam.csv", "On Time,17\nIs Late,9.5\n")
    (later := folder / "later").mkdir()
    (later / "said.txt").write_text(term.said, encoding="utf-8")
    for name, arguments in EXPORTS.items():
        files = "--out", later / f"{name}.csv", "--feedback", later / f"{name}.zip"
        term.run("export", name, term.out, *arguments, *files)
    for name in ("grades.csv", "changes.csv", "gradebook.db"):
        shutil.copy(term.out / name, later)
    shutil.copytree(term.out / "ledger", later / "ledger", ignore=lambda *_: saves)
    kept = ("course/", "given/", "later/")
    pack("beside.zip", {n: c for n, c in contents(folder).items() if n.startswith(kept)})
    shutil.rmtree(folder)


def write_course(root):
    guide = Path(os.environ["PYTHONPATH"], "docs/add-an-assignment.md").read_text(encoding="utf-8")
    found = re.findall(r"^`(\S+)`\n\n(`{3,})\w+\n(.*?)^\2$", guide, re.M | re.S)
    files = {name: text for name, _, text in found} | {"tests/digits/__init__.py": ""} | SHAPES
    files["solutions/notebooks/shapes/corners.ipynb"] = corners()
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    add_letters(root)


def corners():
    """Only a notebook in nbgrader's own form can earn a part of a check's points."""

    def cell(name, source, **nbgrader):
        usual = {"grade_id": name, "schema_version": 3, "grade": False, "solution": False}
        metadata = {"nbgrader": usual | {"locked": False} | nbgrader}
        return nbformat.v4.new_code_cell(source, id=name, metadata=metadata)

    answer = cell("count", "### BEGIN SOLUTION\ncorners = 4\n### END SOLUTION", solution=True)
    check = cell("count_check", "corners / 2", grade=True, locked=True, points=2)
    return nbformat.writes(nbformat.v4.new_notebook(cells=[answer, check]))


def digits(term):
    """Moodle, in German."""
    rows = [(1, "On Time"), (2, "Is Late", LATE), (3, "Has More", LATE), (4, "Pairs Up", "-")]
    rows += [(5, "Idle", "-"), (6, "Packs Oddly"), (7, "Only Drafts"), (8, "Starts Again", "-")]
    rows += [(9, "Gets Time", LATE), (10, "Pastes Text", "2026-03-27"), (20, "Leaves Class")]
    sheet = term.worksheet(*rows)
    text = sheet.read_text(encoding="utf-8")
    for login, status in {
        "only.drafts": "Draft (not submitted)",
        "starts.again": "Reopened",
        "gets.time": "Submitted for grading - Extension granted until: 2026-03-29 12:00",
    }.items():
        text = text.replace(f"{login}@example.org,", f"{login}@example.org,{status}")
    sheet.write_text(text, encoding="utf-8")

    failing = term.work("digits", 1, "No idea.")
    notebook = json.loads(failing["last_digit.ipynb"])
    answer = next(cell for cell in notebook["cells"] if "def last_digit" in "".join(cell["source"]))
    answer["source"] = "def last_digit(number):\n    return number // 0"
    notebook["cells"].pop(1)  # the given one
    failing["last_digit.ipynb"] = json.dumps(notebook)
    work = {
        "Only Drafts_7_assignsubmission_file": {
            "Digits (1).py": term.work("digits", 0)["digits.py"],
            "more.7z": "",
        },
        "Gets Time_9_assignsubmission_file": failing | {"essay.pdf": "%PDF"},
        "Pastes Text_10_assignsubmission_onlinetext": {
            "onlinetext.html": "<p>Here it is:</p><p>def digit_sum(n): return n</p>"
        },
        "Leaves Class_20_assignsubmission_file": term.work("digits", 2, version="leaves")
        | {"leaves_class.pdf": "%PDF"},
    }
    download = term.download(work)
    with zipfile.ZipFile(download, "a") as archive:
        archive.writestr("whose.pdf", "%PDF nobody's")
    download, sheet = give(term, download, "moodle.zip"), give(term, sheet, "worksheet.csv")
    more = term.file("more.csv", "Has More,2\nComes Back,2026-03-29 20:00")
    pairs = term.file("pairs.csv", "On Time,Pairs Up\nLeaves Class,Idle\nHas More,Packs Oddly")
    lists = ["--roster", sheet, "--extensions", more, "--groups", pairs]
    term.grade("digits", download, *lists, "--grace", "5", "--force")

    own = term.file("digits.py", term.work("digits", 1, version="back")["digits.py"])
    by_hand = own, "--student", "Comes Back", "--submitted", "2026-03-30", "--force"
    term.grade("digits", *by_hand)
    term.run("remove", term.out, "Comes Back")
    term.grade("digits", *by_hand)
    term.grade("digits", "--extensions", term.file("more.csv", "Has More,2\nJoins Later,1"))
    term.grade("digits", own, "--student", "Joins Later", "--submitted", LATE, "--force")


def shapes(term):
    """Git, ILIAS and OpenOlat. Its results are of every kind."""

    def code(double="side * 2", around="double(width + height)", area="side * side"):
        functions = {"double(side)": double, "around(width, height)": around, "area(side)": area}
        lines = (f"def {head}:\n    return {body}\n" for head, body in functions.items() if body)
        return {"shapes.py": "\n\n".join(lines)}

    def grade(*arguments):
        term.grade("shapes", *arguments, status=(0, 1))  # one test is at fault

    clone = term.file("clones") / "uses-git"
    clone.mkdir(parents=True)
    (clone / "shapes.py").write_text(code("side + 2")["shapes.py"], encoding="utf-8")
    settings = {"GIT_CONFIG_GLOBAL": os.devnull, "PATH": os.environ["PATH"]}
    for role in ("AUTHOR", "COMMITTER"):
        who = {"NAME": "Uses Git", "EMAIL": "uses.git@example.org", "DATE": f"{LATE}:00 +0100"}
        settings |= {f"GIT_{role}_{key}": value for key, value in who.items()}
    for command in ("init -q -b dev", "add .", "commit -q -m Work"):
        subprocess.run(["git", *command.split()], cwd=clone, env=settings, check=True)
    grade(clone.parent, *DEADLINE, "--language=de", "--seed=7", "--force")
    term.run("merge", term.out, "Starts Again", "uses-git")

    notebook = json.loads((term.course / "assignments/shapes/notebooks/corners.ipynb").read_bytes())
    notebook["cells"][0]["source"] = "corners = 3\nprint(edges)"
    late = code("[][side]", "double(width + width)", "9")["shapes.py"]
    broken = code(around="double(width + height", area="")["shapes.py"]
    ilias = {
        "Time_On_ontime_31": code(),
        "Late_Is_islate_32": {"Late Submission - shapes.py": late},
        "More_Has_hasmore_33": {"shapes.py": f"{broken}\n\ndef spare(:\n    pass\n"},
        "Oddly_Packs_packsoddly_34": {"work.7z": ""},
        "Drafts_Only_onlydrafts_35": code(area="'nine'"),
        "Text_Pastes_pastestext_36": {"photo.png": "PNG"},
        "Up_Pairs_pairsup_37": {"corners.ipynb": json.dumps(notebook)},
    }
    download = term.download({f"Shapes/Submissions/{who}": files for who, files in ilias.items()})
    grade(give(term, download, "ilias.zip"))
    stub = (term.course / "shapes.py").read_text(encoding="utf-8")
    begun = {"shapes.py": f"{stub}\n\n{code(around='', area='')['shapes.py']}"}
    team = {"grouptask_1/Green_Team_123456/2_submissions": begun}
    grade(term.download(team), "--force")
    roster = f"Name,Login,Matrikelnummer,Submitted\nGets Time,getstime,26-001,{ON_TIME}+01:00\n"
    grade("--roster", term.file("class.csv", roster), "--force")
    wrong = term.file("shapes.py", code("None")["shapes.py"])
    grade(wrong, "--student", "On Time", "--submitted", "2026-03-27 17:30+01:00")
    term.run("withdraw", term.out, "shapes", "On Time", status=1)


def marking(term):
    def save(assignment, student, field, value, cell="code/code", **more):
        now = desk.mark(assignment, student).cells[cell]
        change = Change(assignment, student, cell, field, value, now.maximum or 0, now.work, **more)
        assert not desk.save([change])

    def line(student, number=1):
        text = desk.mark("letters", student).handin.files["letters.py"].read_text(encoding="utf-8")
        return Line("letters.py", number, " ".join(text.splitlines()[number - 1].split()))

    desk = Desk(term.out)
    before = contents(term.out / "ledger")
    save("letters", "Pairs_Up_4", "remark", "This save gets lost.")
    [lost] = contents(term.out / "ledger").keys() - before.keys()
    save("letters", "On_Time_1", "remark", "For both of you.", is_shared=True, token="0123abcd")
    save("letters", "Pairs_Up_4", "line", "And longer words?", line=line("Pairs_Up_4"))
    save("letters", "Has_More_3", "remark", "To be deleted.")
    save("letters", "Has_More_3", "remark", "")
    save("digits", "Gets_Time_9", "score", "0.5", "last_digit/why")
    save("digits", "Gets_Time_9", "score", "0.25", "last_digit/why", replaces=[])  # a conflict
    save("digits", "Leaves_Class_20", "score", "3.5", is_shared=True)
    save("digits", "Is_Late_2", "score", "2")
    save("digits", "Is_Late_2", "score", "")
    save("shapes", "On_Time_1", "score", "11.5")  # with extra credit
    save("shapes", "Packs_Oddly_6", "score", "6")
    (term.out / "ledger" / lost).unlink()

    for student in ("On_Time_1", "Is_Late_2", "Has_More_3"):
        flag(term, "digits", student, 1)
    better = term.file("letters.py", term.work("letters", 2, version="again")["letters.py"])
    term.grade("letters", better, "--student", "Pairs Up", "--without", lost)
    flag(term, "digits", "Is_Late_2", 0)
    desk = Desk(term.out)
    save("letters", "Pairs_Up_4", "score", "9")  # confirms the comment on the earlier line
    save("letters", "Pairs_Up_4", "line", "Now it works.", line=line("Pairs_Up_4"))
    desk.write_pages()


def type_last(term):
    """These are in the gradebook alone."""
    term.mark_by_hand("digits", "Pairs_Up_4", 0.75, "why")  # in place of a shared mark
    term.mark_by_hand("digits", "Gets_Time_9", 1, "why", "Settled.")
    term.mark_by_hand("digits", "Has_More_3", 1, "why")  # a first mark, so for the pair
    [(old,)] = term.sql("SELECT manual_comment FROM comment WHERE manual_comment LIKE 'earlier%'")
    term.mark_by_hand("letters", "Pairs_Up_4", 7.5, comment=f"Typed last.\n{old}")
    flag(term, "letters", "On_Time_1", 1)
    flag(term, "digits", "On_Time_1", 0)
    flag(term, "digits", "Has_More_3", 0)  # confirms the mark under which the work changed


def flag(term, assignment, student, value):
    assert term.sql(
        f"""UPDATE submitted_notebook SET flagged = {value} WHERE notebook_id IN (
            SELECT id FROM notebook WHERE name = 'code') AND assignment_id IN (
            SELECT s.id FROM submitted_assignment s JOIN assignment a ON a.id = s.assignment_id
            WHERE a.name = '{assignment}' AND s.student_id = '{student}') RETURNING id"""
    )


def enter_exam(term, name, rows):
    table = give(term, term.file(name, rows), name)
    term.run("enter", "exam", table, "--max=20", "--out", term.out)


def give(term, path, name):
    """Keep it for the tests, which give it again."""
    return shutil.copy(path, term.folder / "given" / name)


def pack(name, files):
    with zipfile.ZipFile(HERE / name, "w", zipfile.ZIP_DEFLATED, compresslevel=9) as archive:
        for path in sorted(path for path in files if "__pycache__" not in path):
            archive.writestr(path, files[path])


if __name__ == "__main__":
    main()
