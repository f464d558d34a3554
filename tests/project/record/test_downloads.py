"""Every file of a download is accounted for, and what we send arrives as it was meant."""

import csv
import io
import re
import shutil
import zipfile
from html import escape
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from grading.course.lessons import lessons, starter_of
from grading.folder import read_marks
from grading.handins.platforms.moodle import as_html
from grading.harness.course import Course
from grading.outputs.exports.grades import Policy
from grading.outputs.rendering import remark

from ..sweeps import sweep
from .term import DEADLINE, ON_TIME
from .test_platforms import returned

# From a first and a last name, a login and an id: what stands before a file's name.
PREFIXES = {
    "moodle": lambda f, last, login, n: f"{f} {last}_{n}_assignsubmission_file/",
    "moodle, flat": lambda f, last, login, n: f"{f} {last}_{n}_assignsubmission_file_",
    "canvas": lambda f, last, login, n: f"{bare(last + f).lower()}_{n}_9{n}_",
    "ilias": lambda f, last, login, n: f"a1/Abgaben/{last}_{f}_{login}_{n}/",
    "openolat": lambda f, last, login, n: (
        f"ita_a1/{bare(last)}_{bare(f)}_{bare(login)}/1_submissions/"
    ),
    "teams": lambda f, last, login, n: f"Class/Submitted files/{f} {last}/a1/Version 1/",
    "plain": lambda f, last, login, n: f"{f} {last}/",
}
NAMES = [("Zoë", "O'Brien"), ("Hans-Peter", "Müller"), ("Łukasz", "von Wald"), ("R&D", "2")]
WAYS = ["right", "nothing", "photo", "archive", "loose", "extra folder", "nickname", "in a group"]
CANVAS = "Student,ID,Section,letters (7)\nPoints Possible,,,10\n" + "".join(
    f'"{name}, Canvas",{n},a,\n' for n, name in enumerate(["One", "Two", "Three"], 101)
)


def bare(text):
    return re.sub(r"[\W_]", "", text)


def zip_of(term, files):
    with zipfile.ZipFile(path := term.file("download.zip"), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def code(term, passes=2, version=""):
    return term.work("letters", passes, version=version)["letters.py"]


def zeros(term):
    marks = read_marks(term.out, "letters")
    return {m.name for m in marks if Policy(missing_as_zero=True).is_final(m) and not m.score}


@pytest.mark.parametrize("platform", sweep(PREFIXES, every=3))
@settings(max_examples=12, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(ways=st.lists(st.sampled_from(WAYS), min_size=4, max_size=4))
@example(ways=["right", "nothing", "right", "nothing"])
def test_nobody_gets_a_zero_while_a_file_may_be_theirs(term, platform, ways):
    shutil.rmtree(term.out, ignore_errors=True)
    people = [("Always", "There", "a.there", 100)]
    people += [(*name, f"log.in-{'abcd'[n]}", 101 + n) for n, name in enumerate(NAMES)]
    files, prefix = {}, PREFIXES[platform]
    for person, way in zip(people, ["right", *ways], strict=True):
        own, number, text = prefix(*person), person[-1], code(term, version=person[-1])
        top = own.partition("/")[0] if own.count("/") > 1 else "extra"
        files |= {
            "right": {f"{own}letters.py": text},
            "photo": {f"{own}photo.jpg": text},
            "archive": {f"{own}work.7z": text},
            "loose": {f"work{number}.pdf": text},
            "extra folder": {f"{top}/mail {number}/work.docx": text},
            "nickname": {f"nick{'abcde'[number - 100]}/letters.py": text},
            "in a group": {f"team{number}/deep/er/letters.py": text},
        }.get(way, {})
    rows = "".join(f"{first},{last},{login}\n" for first, last, login, _ in people)
    roster = term.file("roster.csv", f"First name,Last name,Login\n{rows}")
    term.grade("letters", zip_of(term, files), "--roster", roster, "--force", status=(0, 2))
    if term.status:
        assert "not one that we know" in term.said
        return
    idle = {" ".join(name) for name, way in zip(NAMES, ways, strict=True) if way == "nothing"}
    assert zeros(term) <= idle
    if set(ways) <= {"right", "nothing", "photo", "archive"}:
        assert zeros(term) == idle and len(term.marks("letters")) == len(people)
    for path in (path for path in files if path.endswith((".pdf", ".jpg", ".docx", ".7z"))):
        assert re.search(r"work\d*\.\w+|photo.jpg", path)[0] in term.said


def test_an_unplaced_file_is_settled_by_giving_it(term):
    files = {"One_1_assignsubmission_file/letters.py": code(term), "mail.txt": code(term, 1)}
    sheet = term.worksheet((1, "One"), (2, "Mails", "-"), (3, "Idle", "-"))
    term.grade("letters", zip_of(term, files), "--roster", sheet)
    assert "mail.txt is nobody's" in term.said and not zeros(term)
    term.grade("letters", term.file("letters.py", files["mail.txt"]), "--student", "Mails")
    assert zeros(term) == {"Idle"}


def test_a_zero_beside_an_unread_file_waits_for_the_teacher(term):
    work = {"letters.py": code(term, 0), "my answer.pdf": "%PDF"}
    assert term.grade("letters", term.download({"one": work})) == {"one": "0 review"}
    term.mark_by_hand("letters", "one", 0)
    assert term.grade("letters") == {"one": "0 graded"}


def test_openolat_logins_groups_and_late_marks(term):
    files = {
        "ita_a1/Mueller_HansPeter_hpmschulech/1_submissions/letters.py": code(term),
        "ita_a1/Mueller_HansPeter_hpmschulech/1_submissions/Late_submission.txt": "late",
    }
    marks = term.grade("letters", download := zip_of(term, files), *DEADLINE)
    assert "lack a login's punctuation" in term.said and "Late_submission" not in term.said
    roster = term.file("roster.csv", "First name,Last name,Login\nHans-Peter,Müller,hp.m@schule.ch")
    term.grade("letters", "--roster", roster)
    assert term.grade("letters", download) == marks == {"HansPeter_Mueller": "9 review"}
    term.run("settle", term.out, "time")
    assert list(returned(term, "openolat")) == ["hp.m@schule.ch/feedback.html"]
    assert "Check the logins" not in term.said


def test_openolat_groups_wait_for_their_members(term):
    folders = ("Alpha_4751360", "Gruppe_2_4751361")
    files = {
        f"grouptask_a1/{each}/1_submissions/letters.py": code(term, 2, each) for each in folders
    }
    roster = term.file("roster.csv", "Name,Login\nIn Alpha,a\nIn Two,b\nIs Idle,c")
    marks = term.grade("letters", zip_of(term, files), "--roster", roster)
    assert marks["Alpha"] == marks["Gruppe_2"] == "10 graded" and not zeros(term)
    marks = term.grade("letters", "--groups", term.file("g.csv", "Alpha,In Alpha\nGruppe 2,In Two"))
    assert marks["In_Alpha"] == "10 graded" and zeros(term) == {"Is Idle"}


def test_ilias_peer_feedback_is_nobodys_work(term):
    files = {
        "a1/Abgaben/Last_First_fl_301/letters.py": code(term),
        "a1/Feedback_files/to_Last_First_fl_301/from_Other_One_oo_302/letters.py": code(term, 0),
    }
    assert term.grade("letters", zip_of(term, files)) == {"First_Last_301": "10 graded"}
    assert "nobody's" not in term.said
    [name] = returned(term, "ilias")
    assert re.fullmatch(r"multi_feedback[^/]*/[^/]+_301/[^./][^/]*", name)


def canvas_grades(term, status=0):
    rows = term.export(
        "canvas", term.file("canvas.csv", CANVAS), "--missing-as-zero", status=status
    )
    return rows and [row["letters (7)"] for row in rows[1:]]


def test_canvas_text_and_links_are_no_zero(term):
    files = {"onecanvas_101_5001_letters.py": code(term), "twocanvas_LATE_102_link.html": "<a>"}
    term.grade("letters", zip_of(term, files), "--roster", term.file("canvas.csv", CANVAS))
    assert canvas_grades(term) == ["10", "", "0"]


@pytest.mark.parametrize("group", ["team1", "onecanvastwocanvas", "teamcanvas", "onecanvas2"])
def test_a_canvas_group_holds_back_zeros_until_it_is_named(term, group):
    download = zip_of(term, {f"{group}_101_5001_letters.py": code(term)})
    term.grade("letters", download, "--roster", term.file("canvas.csv", CANVAS))
    assert canvas_grades(term) == ["10", "", ""] and "--groups" in term.said
    term.grade("letters", "--groups", term.file("pairs.csv", "Canvas One,Canvas Two"))
    assert canvas_grades(term) == ["10", "10", "0"]


@pytest.mark.parametrize("name", ["müllerzoë", "mullerzoe", "mllerzo"])
def test_a_name_as_canvas_spells_it_is_no_group(term, name):
    roster = term.file("canvas.csv", CANVAS.replace("One, Canvas", "Müller, Zoë"))
    term.grade(
        "letters", zip_of(term, {f"{name}_101_5001_letters.py": code(term)}), "--roster", roster
    )
    assert zeros(term) == {"Two, Canvas", "Three, Canvas"}


def test_canvas_groups_are_the_same_class_once_a_roster_names_them(term):
    download = zip_of(
        term, {f"team{n}_{n}_500{n}_letters.py": code(term, 2, n) for n in (101, 103)}
    )
    term.grade("letters", download)
    roster, pairs = term.file("canvas.csv", CANVAS), term.file("g.csv", "Canvas One,Canvas Two")
    marks = term.grade("letters", download, "--roster", roster, "--groups", pairs)
    assert list(marks.values()) == ["10 graded"] * 3
    assert term.grade("letters", download) == marks


def test_a_deep_folder_beside_teams_files_is_unplaced(term):
    files = {
        "Class/Submitted files/One/a1/Version 1/letters.py": code(term),
        "Class/By mail/Two/a1/letters.py": code(term, 1),
    }
    roster = term.file("roster.csv", "Name\nOne\nTwo")
    marks = term.grade("letters", zip_of(term, files), "--roster", roster)
    assert list(marks) == ["One", "Two"] and not zeros(term)
    assert "By mail/Two/a1/letters.py is nobody's" in term.said


def test_an_openolat_revision_holds_back_that_students_zero(term):
    files = {
        "ita_a1/Revised_Only_or/4_revisions_1/letters.py": code(term),
        "ita_a1/Revised_Later_lr/2_submissions/letters.py": code(term, 0),
        "ita_a1/Revised_Later_lr/4_revisions_1/letters.py": code(term),
        "ita_a1/Idle_Is_ii/1_task/letters.py": code(term, 0),
    }
    term.grade("letters", zip_of(term, files))
    assert zeros(term) == {"Is Idle"} and "4_revisions_1/letters.py was not graded" in term.said
    term.grade("letters", term.file("letters.py", code(term)), "--student", "Only Revised")
    assert term.marks("letters")["Only_Revised"] == "10 graded"


def test_a_zero_with_online_text_waits_for_the_teacher(real_term):
    term, text = real_term, "_assignsubmission_onlinetext/onlinetext.html"
    files = {
        f"Links_1{text}": "<p>My work is at https://example.org/mine</p>",
        "Links_1_assignsubmission_file/letters.py": (term.course / "letters.py").read_bytes(),
        f"Greets_2{text}": f"<p>Hello, here it is!</p><pre>{code(term)}</pre>",
    }
    assert list(term.grade("letters", zip_of(term, files)).values()) == ["0 review"] * 2
    assert "onlinetext.html" in term.said and "pasted as text" in term.said


def test_anonymous_canvas_work_is_explained_and_later_named(term):
    term.grade("letters", zip_of(term, {"anon_aB3xZ_5001_letters.py": code(term)}))
    term.mark_by_hand("letters", "anon_aB3xZ", 7)
    assert canvas_grades(term, status=2) is None and "anonymous" in term.said
    term.grade("letters", zip_of(term, {"twocanvas_102_5001_letters.py": code(term)}))
    assert canvas_grades(term) == ["", "7", ""]


def worksheet(term, *rows, **columns):
    """`columns` has a cell for each row."""
    table = list(csv.DictReader(io.StringIO(term.worksheet(*rows).read_text(encoding="utf-8"))))
    for heading, cells in columns.items():
        for row, cell in zip(table, cells, strict=True):
            row[heading.replace("_", " ")] = cell
    table = [{k: v for k, v in row.items() if v is not None} for row in table]
    with (path := term.file("worksheet.csv")).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([table[0], *(row.values() for row in table)])
    return path


def test_moodles_pasted_code_extension_reopening_and_workflow(term):
    late, pasted = (
        "2026-03-29 12:00",
        f"<p>Hello</p><pre>{escape(code(term))}</pre>".replace("Hello", "# Hi"),
    )
    files = {
        "Pastes_1_assignsubmission_onlinetext/onlinetext.html": pasted,
        "Has More_2_assignsubmission_file/letters.py": code(term),
    }
    more = "Submitted for grading - Extension granted until: Monday, 30 March 2026, 6:48 PM -  - "
    sheet = worksheet(
        *(term, (1, "Pastes"), (2, "Has More", late), (3, "Reopened", late)),
        Status=["Submitted for grading", more, "Reopened - 2 days late -  - "],
        Marking_workflow_state=["Released", "In marking", "Not marked"],
        Online_text=['print("a\\"b")', "", ""],
    )
    marks = term.grade("letters", zip_of(term, files), "--roster", sheet, *DEADLINE)
    assert list(marks.values()) == ["10 graded", "10 graded", "0 missing"]
    assert "reopened" in term.said and not zeros(term)
    assert len(term.export("moodle", sheet)) == 2
    assert "until you release their grades. That concerns Has_More_2." in term.said
    assert "\\" not in max(term.folder.glob("*/export.csv")).read_text(encoding="utf-8")


def test_a_moodle_scale_and_a_group_with_an_ampersand(term):
    rows = (1, "One", ON_TIME, "R&D: 2"), (2, "Two", ON_TIME, "R&D: 2")
    sheet = worksheet(term, *rows, Scale=["Fail   Very good"] * 2, Maximum_grade=[None] * 2)
    term.grade("letters", term.moodle({"Ramp;D 2_2": term.work("letters", 2)}), "--roster", sheet)
    files = returned(term, "moodle", sheet, "--scale", "bands:0=Fail,50=Very good")
    assert [row["Grade"] for row in term.rows] == ["Very good"] * 2
    assert list(files) == ["Ramp;D 2_2_assignsubmission_file/feedback.html"]


def test_moodles_maximum_is_in_any_row(term):
    sheet = worksheet(term, (1, "Idle", "-"), (2, "One"), Maximum_grade=["", "50.00"])
    term.grade("letters", term.moodle({"One_2": term.work("letters", 2)}))
    assert [row["Grade"] for row in term.export("moodle", sheet)] == ["50"]


def as_moodle_shows(cell):
    """The importer takes a backslash for an escape and the rest for HTML, and draws emoticons."""
    assert "\\" not in cell
    assert not re.search(r"""(^|[,;\t\n])[\s"]*[=+\-@]""", cell), "a spreadsheet would run it"
    page = BeautifulSoup(
        f"<div>{cell}</div>".replace("<br>", "\u2028"),
        "html.parser",
        preserve_whitespace_tags={"div"},
    )
    texts = [re.sub(r"\([ynh]\)|:-?[()]|;-\)", "🙂", text) for text in page.strings]
    text = "".join(texts) if "pre-wrap" in cell else re.sub(" +", " ", "".join(texts))
    return text.replace("\u2028", "\n")


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([*'(y)n;-,=+@<>&\\" \n:x', "&lt;", "<b>", "(n)"])).map("".join))
@example('range(n, -1, -1); i <= 5; f(y) \\"')
def test_a_remark_arrives_in_moodle_as_typed(text):
    assert as_moodle_shows(as_html(text)) == text


def test_moodle_shows_a_remarks_markup_as_the_preview_does(term):
    typed = "Say **why**: `f(n, -1)`, not x*y*z. See [this](https://example.org/?a=1,-2&b=8-P)."
    sheet = worksheet(term, (1, "One"), Feedback_comments=["Typed **there**."])
    term.grade("letters", term.moodle({"One_1": term.work("letters", 2)}))
    term.mark_by_hand("letters", "One_1", None, comment=typed)
    returned(term, "moodle", sheet)
    sent = term.rows[0]["Feedback comments"]
    assert re.search(
        r"(?s)\*\*there.*Say why: f\(n, -1\), not x\*y\*z. See this", as_moodle_shows(sent)
    )
    pages = [BeautifulSoup(html, "html.parser") for html in (sent, remark(typed))]
    moodle, preview = (
        [(t.name, t.text, t.attrs) for t in p(["strong", "code", "a"])] for p in pages
    )
    assert moodle == preview and len(preview) == 3


def test_a_comment_typed_in_moodle_keeps_its_text_or_is_not_sent(term):
    typed = "Keep i < n and a<b; see f(n)."
    sheet = worksheet(term, (1, "One"), (2, "Idle", "-"), Feedback_comments=[typed, "Ill."])
    term.grade("letters", term.moodle({"One_1": term.work("letters", 2)}), "--roster", sheet)
    [row] = term.export("moodle", sheet)
    assert "Feedback comments" not in row
    term.mark_by_hand("letters", "One_1", None, comment="for i in range(n, -1, -1):\n    f(y)")
    returned(term, "moodle", sheet)
    shown = as_moodle_shows(term.rows[0]["Feedback comments"])
    assert shown.startswith(typed) and "\nfor i in range(n, -1, -1):\n    f(y)" in shown


def test_an_earlier_starter_is_a_starter():
    a1 = Course(Path(__file__).parents[3]).assignment("a1")
    starter = starter_of(a1, lessons(a1))
    old = (
        Path(__file__).parents[1].joinpath("notebooks/3_trees_as_first_released.ipynb").read_bytes()
    )
    assert starter.is_untouched("3_trees.ipynb", old)
    assert not starter.is_untouched("3_trees.ipynb", old.replace(b"YOUR ANSWER HERE", b"No cycle."))
