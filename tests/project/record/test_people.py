"""One person across downloads, assignments, renames and platforms; and groups."""

import unicodedata

import pytest

from .term import DEADLINE, ON_TIME, contents, read_csv


def test_two_moodle_assignments_have_each_person_once(term):
    term.grade("digits", term.moodle({"Works Hard_1": term.work("digits", 2)}))
    marks = term.grade("letters", term.moodle({"Works Hard_8": term.work("letters", 1)}))
    assert marks == {"Works_Hard_1": "4 graded"}
    assert term.sql("SELECT id FROM student") == [("Works_Hard_1",)]
    [row] = term.export("moodle", term.worksheet((8, "Works Hard")), "--assignment", "letters")
    assert row["Grade"] == "40"


def test_a_moodle_id_holds_for_one_assignment_only(term):
    work = term.work
    term.grade("digits", term.moodle({"One_1": work("digits", 2), "Two_2": work("digits", 0)}))
    swapped = term.moodle({"One_2": work("letters", 2), "Two_1": work("letters", 0)})
    assert term.grade("letters", swapped) == {"One_1": "10 graded", "Two_2": "0 graded"}
    term.export("moodle", term.worksheet((1, "One"), (2, "Two")), "--assignment=letters", status=2)
    assert "same class and assignment" in term.said


@pytest.mark.parametrize(
    ("before", "after", "student"),
    [
        ("Old Name_7_assignsubmission_file", "New Name_7_assignsubmission_file", "Old_Name_7"),
        ("a", "A", "a"),
        ("Übt Täglich", "taeglich_uebt", "Übt_Täglich"),
        ("oldname_501_9001_", "newname_501_9001_", "oldname_501"),
    ],
)
def test_a_new_name_keeps_the_teachers_mark(term, before, after, student):
    term.grade("letters", term.download({before: term.work("letters", 1)}))
    term.mark_by_hand("letters", student, 7)
    again = term.download({after: term.work("letters", 1)})
    assert term.grade("letters", again) == {student: "7 graded"}


@pytest.mark.parametrize(
    ("first", "second", "roster"),
    [
        ("digits-login", "letters-login", ""),
        ("oldname_501_9001_", "newname_501_9007_", ""),
        ("Works Hard_1_assignsubmission_file", "hardworks_501_9001_", ""),
        ("Old Name", "New Name", "Name,Email\n{},same@example.org"),
        ("Old Name", "New Name", "Name,Login\n{},same"),
    ],
)
def test_one_person_across_assignments_and_platforms(term, first, second, roster):
    for name, folder in [("digits", first), ("letters", second)]:
        listed = ["--roster", term.file("roster.csv", roster.format(folder))] if roster else []
        term.grade(name, term.download({folder: term.work(name, 2)}), *listed)
    assert [row["status"] for row in term.export("term")] == ["final"]


def test_namesakes_are_shown_and_never_guessed(term):
    work = term.work
    term.grade("digits", term.moodle({"Twin_1": work("digits", 2), "Twin_2": work("digits", 0)}))
    assert "same person" not in term.said
    marks = term.grade("letters", term.moodle({"Twin_9": work("letters", 2)}))
    assert marks == {"Twin_1": "0 missing", "Twin_2": "0 missing", "Twin_9": "10 review"}
    assert "Twin_9\n    This may be the same person as Twin_1" in term.said
    assert {row["grade"] for row in term.export("term", "--missing-as-zero")} == {""}

    term.mark_by_hand("letters", "Twin_9", 9, comment="Nearly.")
    term.run("merge", term.out, "Twin_2", "Twin_9")
    assert term.marks("letters") == {"Twin_1": "0 missing", "Twin_2": "9 graded"}
    assert "Nearly." in (term.out / "feedback/letters/Twin_2.html").read_text(encoding="utf-8")
    assert not [name for name in contents(term.out) if "Twin_9" in name]
    assert term.grade("letters", term.moodle({"Twin_9": work("letters", 2)})) == term.marks(
        "letters"
    )
    assert len(term.sql("SELECT id FROM student")) == 2 and "0 graded anew" in term.said


def test_merging_two_marks_by_hand_asks_the_teacher(term):
    term.grade("letters", term.download({n: term.work("letters", 1) for n in ("nick", "real")}))
    term.mark_by_hand("letters", "nick", 5)
    term.mark_by_hand("letters", "real", 6)
    term.run("merge", term.out, "real", "nick")
    assert term.marks("letters") == {"real": "6 review"}
    assert "You gave 5 and 6" in (term.out / "class-letters.html").read_text(encoding="utf-8")
    term.run("merge", term.out, "real", "nick", status=2)


def test_the_end_of_blind_marking_finds_the_people(term):
    work = term.work
    term.grade("digits", term.moodle({"One_1": work("digits", 2), "Two_2": work("digits", 0)}))
    term.grade("letters", term.moodle({f"Participant_{n}": work("letters", n - 7) for n in (8, 9)}))
    marks = term.grade("letters", "--roster", term.worksheet((8, "Two"), (9, "One")))
    assert marks == {"One_1": "10 graded", "Two_2": "4 graded"}


GROUPS = [
    (6, "Red One", ON_TIME, "Red"),
    (7, "Blue One", ON_TIME, "Blue"),
    (8, "Red Two", ON_TIME, "Red"),
]


@pytest.mark.parametrize("roster", ["at once", "later", "never"])
def test_a_moodle_group_is_joined_by_name_and_not_by_id(term, roster):
    download = term.moodle({"Red_7": term.work("letters", 2), "Blue_8": term.work("letters", 1)})
    sheet = term.worksheet(*GROUPS)
    term.grade("letters", download, *(["--roster", sheet] if roster == "at once" else []))
    term.mark_by_hand("letters", "Blue_One_7" if roster == "at once" else "Blue_8", 5)
    if roster == "later":
        assert set(term.grade("letters", "--roster", sheet)) == {
            "Red_One_6",
            "Blue_One_7",
            "Red_Two_8",
        }
    assert [row["Grade"] for row in term.export("moodle", sheet)] == ["100", "50", "100"]


def test_a_group_is_marked_once_and_then_each_member_alone(term):
    download = term.download(
        {"Default group_assignsubmission_file": term.work("digits", 2, "Tens.")}
    )
    rows = [(1, "One", ON_TIME, "Default group"), (2, "Two", ON_TIME, "Default group")]
    term.grade("digits", download, "--roster", sheet := term.worksheet(*rows, maximum="7"))
    term.mark_by_hand("digits", "One_1", 1, "why")
    assert [row["Grade"] for row in term.export("moodle", sheet)] == ["5", "5"]
    sheet.unlink()
    assert term.grade("digits", download) == {"One_1": "5 graded", "Two_2": "5 graded"}
    term.mark_by_hand("digits", "One_1", 0.5, "why")
    term.mark_by_hand("digits", "Two_2", 2)
    assert term.grade("digits") == {"One_1": "4.5 graded", "Two_2": "3 graded"}


def test_someone_who_changes_group_gets_the_new_groups_mark(term):
    download = term.moodle({"Red_7": term.work("letters", 2), "Blue_8": term.work("letters", 1)})
    term.grade("letters", download, "--roster", term.worksheet(*GROUPS))
    moved = term.worksheet(*GROUPS[:2], (8, "Red Two", ON_TIME, "Blue"))
    assert term.grade("letters", download, "--roster", moved)["Red_Two_8"] == "4 graded"


@pytest.mark.parametrize(
    "text",
    [
        "hands in,helps\nothers,elsewhere",
        "Student;Partner\nHands In;helps\n;\n",
        "Gruppe,Name\n1,hands in\n1,helps\n2,alone",
        "Team,Member 1,Member 2\nRed,hands_in,helps",
    ],
)
def test_declared_pairs(term, text):
    download = term.download(
        {"hands in": term.work("letters", 2), "alone": term.work("letters", 1)}
    )
    marks = term.grade("letters", download, "--groups", term.file("pairs.csv", text), "--force")
    assert marks == {"alone": "4 graded", "hands_in": "10 graded", "helps": "10 graded"}
    assert "There is no student 'helps'" in term.said
    assert term.grade("letters", "--groups", "")["helps"] == "0 missing"


def test_nobody_is_in_two_groups(term):
    download = term.download({name: term.work("letters", 2) for name in "abc"})
    term.grade("letters", download, "--groups", term.file("pairs.csv", "a,b\nb,c"), status=2)
    assert "row 2: b is in two groups" in term.said


def test_no_trace_stays_of_a_person_who_is_removed(term):
    leaves = term.work("digits", 2, "Unmistakable words.", "unmistakable")
    rows = [(1, "Leaves Soon"), (2, "Stays On")]
    download = term.moodle({"Leaves Soon_1": leaves, "Stays On_2": term.work("digits", 1)})
    extensions = ["--extensions", term.file("more.csv", "Leaves Soon,2"), *DEADLINE]
    term.grade("digits", download, "--roster", term.worksheet(*rows), *extensions)
    term.grade("letters", term.moodle({"Leaves Soon_5": term.work("letters", 1)}))
    term.mark_by_hand("digits", "Leaves_Soon_1", 1, "why", "Unmistakable praise.")
    older = (term.out / "gradebook.db").read_bytes()
    term.grade("digits")
    (term.out / "gradebook.db").write_bytes(older)

    term.run("remove", term.out, "leaves.soon@example.org")
    for name, content in contents(term.out).items():
        text = name.lower().encode() + content.lower()
        assert b"leaves" not in text and b"unmistakable" not in text, name
    assert term.grade("digits") == {"Stays_On_2": "1 graded"}


def test_a_copy_is_listed_until_they_are_a_pair_or_one_is_removed(term):
    code = "\n".join(f"value = [{n} * item + {n} for item in range(value)]" for n in range(12))
    term.grade("letters", term.download({name: {"letters.py": code} for name in ("one", "two")}))
    assert "Alike:     1 pair" in term.said
    assert [(r["student"], r["other"]) for r in read_csv(term.out / "similar-letters.csv")] == [
        ("one", "two")
    ]
    term.grade("letters", "--groups", term.file("pairs.csv", "one,two"))
    assert read_csv(term.out / "similar-letters.csv") == []
    term.grade("letters", "--groups", "")
    term.run("remove", term.out, "two")
    assert read_csv(term.out / "similar-letters.csv") == []


def test_a_partner_keeps_the_work_of_someone_who_is_removed(term):
    pairs = term.file("pairs.csv", "leaves,stays")
    term.grade("letters", term.download({"leaves": term.work("letters", 2)}), "--groups", pairs)
    term.run("remove", term.out, "leaves")
    pairs.unlink()
    assert term.grade("letters") == {"stays": "10 graded"}


def test_canvas_names_with_underscores_and_digits(term):
    files = {
        "student_a_501_9001_": term.work("letters", 2),
        "student_a_501_9004_2_": {"notes.txt": ""},
        "group_3_502_9002_": term.work("letters", 1),
    }
    marks = term.grade("letters", term.download(files))
    assert marks == {"group_3_502": "4 graded", "student_a_501": "10 graded"}


def test_folders_that_only_look_the_same_are_refused_with_a_fix(term):
    names = [unicodedata.normalize(form, "Zélé") for form in ("NFC", "NFD")]
    work = {name: term.work("letters", n) for n, name in enumerate(names)}
    marks = term.grade("letters", term.download(work | {"other": term.work("letters", 2)}))
    assert marks["Zélé"] == "0 refused" and "Rename one of them" in term.said
