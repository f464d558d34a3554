"""ILIAS and OpenOlat on the way in, and the feedback's way back to every platform."""

import io
import json
import zipfile

import pytest

from .term import DEADLINE, ON_TIME


def returned(term, target, *arguments):
    """The zip's files, as text."""
    path = term.folder / "feedback.zip"
    term.rows = term.export(target, *arguments, "--feedback", path)
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name).decode("latin-1") for name in archive.namelist()}


def test_ilias(term):
    late = {"Verspaetete Abgabe - letters.py": term.work("letters", 2)["letters.py"]}
    folders = {
        "Buchstaben/Abgaben/Time_On_ot_311": term.work("letters", 1),
        "Buchstaben/Abgaben/von_Late_Is_il_312": late,
        "Buchstaben": {"Buchstaben.xlsx": ""},
    }
    marks = term.grade("letters", term.download(folders), *DEADLINE)
    assert marks == {"On_Time_311": "4 graded", "von_Late_Is_312": "9 review"}
    term.run("settle", term.out, "time")
    files = returned(term, "ilias")
    assert list(files) == [
        "multi_feedback/Time_On_ot_311/feedback.html",
        "multi_feedback/von_Late_Is_il_312/feedback.html",
    ]


def test_openolat_grades_neither_the_task_nor_the_teacher(term):
    right, half = term.work("letters", 2), term.work("letters", 1)
    folders = {
        "ita_letters_2026/Right_Half_hr/1_task": right,
        "ita_letters_2026/Right_Half_hr/2_submissions": half,
        "ita_letters_2026/Right_Half_hr/3_corrections": right,
        "ita_letters_2026/Idle_Is_ii/1_task": right,
        "ita_letters_2026/Name_Has_Long_h_l/2_submissions": right,
        "ita_letters_2026/solutions": right,
    }
    marks = term.grade("letters", term.download(folders))
    assert marks == {
        "Half_Right": "4 graded",
        "Is_Idle": "0 missing",
        "Name_Has_Long_h": "10 graded",
    }
    assert list(returned(term, "openolat")) == ["hr/feedback.html"]
    assert "Name_Has_Long_h: not exported, the login is not certain" in term.said
    term.grade("letters", "--roster", term.file("roster.csv", "Name,Login\nName Has Long h,h_l"))
    term.run("export", "openolat", term.out, "--out", rows := term.folder / "rows.txt")
    assert rows.read_text(encoding="utf-8") == "hr\t4\nh_l\t10\n"


@pytest.mark.parametrize(
    "folders",
    [
        ["export/week 1/one", "export/week 1/two"],
        ["one/task", "one/answer", "two/task", "two/answer"],
        ["Title/Abgaben/Team 1/A_B_ab_1", "Title/Abgaben/Team 2/C_D_cd_2"],
    ],
)
def test_an_unknown_layout_is_refused(term, folders):
    work = {name: term.work("letters", 2, version=name) for name in folders}
    term.grade("letters", term.download(work), status=2)
    assert "not one that we know" in term.said


def test_moodle_gets_each_students_own_page_and_only_final_ones(term):
    work = {
        "Under_Score_1": term.work("digits", 1, version="mine"),
        "Other One_2": term.work("digits", 0),
    }
    work["Still Open_3"] = term.work("digits", 2, "Tens.")
    term.grade("digits", term.moodle(work))
    term.mark_by_hand("digits", "Under_Score_1", 2, comment="=Good start.")
    sheet = term.worksheet((1, "Under_Score"), (2, "Other One"), (3, "Still Open"))
    sheet.write_text(sheet.read_text("utf-8").replace(",-,", ",-,Typed in Moodle.", 1), "utf-8")
    files = returned(term, "moodle", sheet)
    other, own = files.values()
    assert [name.partition("/")[0] for name in files] == [
        "Other One_2_assignsubmission_file",
        "Under Score_1_assignsubmission_file",
    ]
    assert "mine" in own and "Other" not in own and "mine" not in other and "Score" not in other
    comments = [row["Feedback comments"] for row in term.rows]
    assert comments[0].startswith(
        "Typed in Moodle.<br>[ Points: 2/7.<br>=Good start.<br>Work on step 1"
    )
    assert len(comments) == 2 and "loses any links" in term.said
    returned(term, "moodle", next(term.folder.glob("*/export.csv")))
    assert [row["Feedback comments"] for row in term.rows] == comments


def test_a_moodle_groups_feedback_goes_under_the_groups_id(term):
    sheet = term.worksheet(
        (6, "One", ON_TIME, "Red"), (7, "Blue One", ON_TIME, "Blue"), (8, "Two", ON_TIME, "Red")
    )
    download = term.moodle({"Red_7": term.work("letters", 2), "Blue_8": term.work("letters", 1)})
    term.grade("letters", download, "--roster", sheet)
    files = returned(term, "moodle", sheet)
    assert "One, Two" in files["Red_7_assignsubmission_file/feedback.html"] and len(files) == 2
    term.mark_by_hand("letters", "Two_8", 1)
    assert len(returned(term, "moodle", sheet)) == 3 and "their feedback differs" in term.said


def test_canvas_gets_each_file_back_as_what_it_was(term):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("digits.py", term.work("digits", 2)["digits.py"])
    notebook = {"last_digit.ipynb": term.work("digits", 0, " ")["last_digit.ipynb"]}
    folders = {
        "plain_1_901_": term.work("digits", 1),
        "zipped_LATE_2_902_": {"work.zip": packed.getvalue()},
        "notebook_3_903_": notebook,
    }
    term.grade("digits", term.download(folders))
    line = "digits.py:1 `def digit_sum(n): return n # passes 1` Too simple."
    term.mark_by_hand("digits", "plain_1", 2, comment=f"Good\rstart.\n{line}")
    sheet = term.file(
        "canvas.csv", "Student,ID,Section,digits (7)\nplain,1,a,\nzipped,2,a,\nnotebook,3,a,"
    )
    files = returned(term, "canvas", sheet)
    code = files["plain_1_901_digits.py"]
    assert code.endswith(
        "# >>> Your teacher: Too simple.\ndef digit_sum(n): return n  # passes 1\n"
    )
    assert all(line[:1] in "#" for line in code.encode("latin-1").decode().splitlines()[:-1])
    assert files["zipped_LATE_2_902_work.zip"].startswith("PK")
    assert (
        "Points: 0/7" in json.loads(files["notebook_3_903_last_digit.ipynb"])["cells"][0]["source"]
    )


def test_the_feedback_never_overwrites_a_download(term):
    term.grade("letters", download := term.moodle({"One_1": term.work("letters", 2)}))
    term.export("moodle", term.worksheet((1, "One")), "--feedback", download, status=2)
    assert "would overwrite" in term.said


def test_a_line_comment_follows_its_line_or_says_which_it_was(term):
    term.grade("letters", term.download({"one": {"letters.py": "first = 1\ngone = 2"}}))
    comment = "letters.py:1 `first = 1` Moves.\nletters.py:2 `gone = 2` Stays."
    term.mark_by_hand("letters", "one", None, comment=comment)
    term.grade("letters", term.download({"one": {"letters.py": "new = 0\nalso = 0\nfirst = 1"}}))
    page = (term.out / "feedback/letters/one.html").read_text(encoding="utf-8")
    assert "letters.py, line 3" in page and "earlier letters.py, line 2, “gone = 2”" in page
