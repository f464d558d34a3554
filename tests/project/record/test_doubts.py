"""What holds a mark back, what settles that, and who or what counts for the term."""

import shutil

import pytest

from grading.marking import views
from grading.marking.desk import Desk

from .term import DEADLINE, contents
from .truth import in_zone


@pytest.fixture
def graded(term):
    work = {"One_1": term.work("letters", 2), "Two_2": term.work("letters", 1)}
    roster = term.worksheet((1, "One"), (2, "Two"), (3, "Three", "-"))
    term.grade("letters", term.moodle(work), "--roster", roster, *DEADLINE)
    return term


def enter(term, rows, *options, name="exam", status=0):
    table = term.file("exam.csv", rows)
    options = options or ["--max=20"]
    return term.run("enter", name, table, *options, "--out", term.out, status=status)


def term_grades(term, *options):
    return {row["name"]: row["grade"] or row["status"] for row in term.export("term", *options)}


def test_many_of_a_kind_are_settled_at_once_and_a_new_hand_in_asks_again(term):
    work = {"One_1": term.work("letters", 2), "Two_2": term.work("letters", 1)}
    marks = term.grade("letters", term.moodle(work), *DEADLINE)
    assert marks == {"One_1": "10 review", "Two_2": "4 review"}
    assert term.said.splitlines()[-1].startswith("1 open doubt, on 2 marks.")
    assert "is not known" in (term.out / "class-letters.html").read_text(encoding="utf-8")
    before = contents(term.out)
    term.run("settle", term.out, "time-0000", status=2)
    assert contents(term.out) == before
    term.run("settle", term.out, "time", "--student", "One")
    assert term.marks("letters") == {"One_1": "10 graded", "Two_2": "4 review"}
    [doubt] = views.doubts(desk := Desk(term.out))
    desk.settle([doubt["id"]])
    assert term.marks("letters")["Two_2"] == "4 graded"
    assert ("letters", "Two_2", "doubt", "time", "settled") in [row[:5] for row in term.log()]
    work["Two_2"] = term.work("letters", 2)
    assert term.grade("letters", term.moodle(work))["Two_2"] == "10 review"


def test_what_came_before_the_deadline_is_on_time(term):
    download = term.moodle({"One_1": term.work("letters", 2)})
    marks = term.grade("letters", download, "--deadline=2099-01-01", "--late-penalty=10")
    assert marks == {"One_1": "10 graded"}


def test_the_zone_is_that_of_the_computer_that_got_the_deadline(term):
    file = term.file("letters.py", term.work("letters", 2)["letters.py"])
    given = "--student=One", "--submitted=2026-03-27T17:30:00Z", *DEADLINE[:2], "--late-penalty=10"
    with in_zone("Europe/Zurich"):
        assert term.grade("letters", file, *given) == {"One": "9 graded"}
    with in_zone("UTC"):
        assert [row["grade"] for row in term.export("excel", "--region=us")] == ["9"]


def test_a_new_name_and_address_give_no_two_halves(graded):
    work = {"One_11": graded.work("digits", 2), "Anew_12": graded.work("digits", 2)}
    roster = graded.worksheet((11, "One"), (12, "Anew"), (13, "Three", "-"))
    graded.grade("digits", graded.moodle(work), "--roster", roster)
    grades = term_grades(graded, "--missing-as-zero")
    assert (grades["Two"], grades["Anew"]) == ("digits missing", "letters missing")
    graded.run("merge", graded.out, "Two", "Anew")
    assert graded.said.endswith("No open doubts.\n")


@pytest.mark.parametrize("separator", [",", ";"])
@pytest.mark.parametrize("change", [("Two_2,4,", "Two_2,6,"), ("graded,0,4,", "graded,0,6,")])
def test_a_mark_that_is_typed_into_grades_csv_is_kept_and_named(graded, separator, change):
    text = (path := graded.out / "grades.csv").read_text(encoding="utf-8-sig")
    path.write_text(text.replace(*change).replace(",", separator), encoding="utf-8")
    assert graded.grade("letters")["Two_2"] == "4 review" and "you wrote 6." in graded.said
    graded.mark_by_hand("letters", "Two_2", 6)
    assert graded.grade("letters")["Two_2"] == "6 graded"


def test_an_export_holds_back_what_only_its_worksheet_shows_to_be_late(graded):
    graded.grade("digits", graded.moodle({"One_11": graded.work("digits", 2)}))
    text = graded.worksheet((11, "One"), maximum="7.00").read_text(encoding="utf-8")
    assert len(graded.export("moodle", graded.file("on.csv", text), "--assignment=digits")) == 1
    late = text.replace("example.org,,", "example.org,Submitted for grading - 2 days late,")
    assert graded.export("moodle", graded.file("late.csv", late), "--assignment=digits") == []


def test_lists_of_groups_add_up(graded):
    graded.grade("letters", "--groups", graded.file("pairs.csv", "One,Three"))
    marks = graded.grade("letters", "--groups", graded.file("pairs.csv", "Two,Four"), "--force")
    assert (marks["Three_3"], marks["Four"]) == ("10 graded", "4 graded")


def test_the_other_weights_count_for_someone_who_is_excused(graded):
    said = enter(graded, "One,10\nThree,15\nTwo,krank", status=2)
    assert "row 3: 'krank' is not a number" in said
    enter(graded, "One,10\nThree,15")
    graded.run("excuse", graded.out, "letters", "Three")
    graded.run("excuse", graded.out, "exam", "Two")
    enter(graded, "One,10\nThree,15\nTwo,krank")
    assert term_grades(graded, "--missing-as-zero") == {"One": "75", "Two": "40", "Three": "75"}
    graded.run("excuse", graded.out, "letters", "Three", "--undo")
    assert term_grades(graded, "--missing-as-zero")["Three"] == "37.5"


def test_who_has_left_keeps_their_marks_and_gets_no_more(graded):
    graded.run("leave", graded.out, "Two")
    enter(graded, "One,10")
    assert graded.marks("letters")["Two_2"] == "4 graded" and "Two_2" not in graded.marks("exam")
    assert term_grades(graded, "--missing-as-zero")["Two"] == "left"


def test_canvas_learns_of_an_excuse_and_of_a_mark_that_is_taken_back(graded):
    graded.run("excuse", graded.out, "letters", "Three")
    graded.run("withdraw", graded.out, "letters", "Two")
    graded.grade(
        "letters", "--roster", graded.worksheet((1, "One"), (2, "Two", "-"), (3, "Three", "-"))
    )
    sheet = (
        "Student,ID,Section,letters (7)\nPoints Possible,,,10\nOne,1,a,10\nTwo,2,a,4\nThree,3,a,"
    )
    rows = graded.export("canvas", graded.file("book.csv", sheet))
    assert [row["letters (7)"] for row in rows[1:]] == ["10", "", "EX"]


def test_grades_are_entered_as_grades(graded):
    table = "Name;Note\nOne;4.5\nTwo;3,5\nThree;1"
    assert "--scale swiss" in enter(graded, table, "--max=6", status=2)
    assert "lowest grade" in enter(graded, "One,0.5", "--scale=swiss", status=2)
    enter(graded, table, "--scale=swiss")
    assert term_grades(graded, "--weights=exam=1", "--scale=swiss") == {
        "One": "4.5",
        "Two": "3.5",
        "Three": "1",
    }
    rows = graded.export("excel", "--assignment=exam", "--region=us")
    assert [row["grade"] for row in rows] == ["4.5", "1", "3.5"]
    for maximum, wanted in {"6.00": "4.5", "100.00": "70"}.items():
        sheet = graded.worksheet((21, "One"), maximum=maximum)
        assert graded.export("moodle", sheet, "--assignment=exam")[0]["Grade"] == wanted


def test_a_grade_is_not_taken_for_the_points_beside_it(graded):
    table = "Name;Aufgabe 1;Aufgabe 2;Gesamt;Note\nOne;10;8;18;5.5"
    assert "--column" in enter(graded, table, status=2)


@pytest.mark.parametrize(
    ("table", "in_doubt"),
    [
        ("One,\nTwo,\nThree,10", ["One_1", "Two_2"]),
        ("One,10\nThree,11", ["Two_2"]),
        ("Three,5", []),
    ],
)
def test_a_corrected_table_doubts_the_marks_that_it_lacks(graded, table, in_doubt):
    enter(graded, "One,10\nTwo,11")
    enter(graded, f"Name,Points\n{table}")
    assert [who for who, mark in graded.marks("exam").items() if "review" in mark] == in_doubt


def test_a_mark_after_an_excuse_is_a_doubt(graded):
    enter(graded, "One,10")
    graded.run("excuse", graded.out, "", "Two", status=2)
    graded.run("excuse", graded.out, "exam", "Two")
    enter(graded, "Two,2")
    assert term_grades(graded)["Two"] == "exam review"


def test_a_mark_above_the_new_maximum_cannot_be_settled(graded):
    enter(graded, "One,18")
    enter(graded, "Two,8", "--max=10")
    assert "cannot stand" in graded.run("settle", graded.out, "conflict", status=2)


def test_who_comes_back_under_another_name_has_not_left(graded):
    graded.run("leave", graded.out, "Three")
    graded.run("merge", graded.out, "One", "Three")
    enter(graded, "Two,1")
    assert graded.marks("exam")["One_1"] == "0 missing"


def test_a_copy_that_goes_on_with_the_old_name_loses_nothing(graded):
    home = shutil.copytree(school := graded.out, graded.folder / "home")
    graded.run("rename", school, "letters", "first")
    graded.run("excuse", home, "letters", "Three")
    shutil.copytree(home, school, dirs_exist_ok=True)
    assert term_grades(graded, "--missing-as-zero") == {
        "One": "100",
        "Two": "40",
        "Three": "excused",
    }


def test_an_assignment_is_renamed_whole_and_its_name_is_free_again(graded):
    graded.mark_by_hand("letters", "Two_2", 6, comment="Near.")
    graded.run("rename", graded.out, "letters", "trial")
    wanted = {"One_1": "10 graded", "Three_3": "0 missing", "Two_2": "6 graded"}
    assert graded.marks("trial") == wanted and not graded.marks("letters")
    assert "Near." in (graded.out / "feedback/trial/Two_2.html").read_text(encoding="utf-8")
    graded.grade("letters", graded.moodle({"One_1": graded.work("letters", 1)}))
    assert graded.marks("trial") == wanted and graded.marks("letters")["One_1"] == "4 graded"
    graded.run("omit", graded.out, "trial")
    assert term_grades(graded)["One"] == "40"
    graded.run("remove", graded.out, "Two", status=2)  # the term's table has them
    del wanted["Two_2"]
    assert graded.marks("trial") == wanted
    assert not any(b"Two_2" in data for data in contents(graded.out).values())
    assert len(list((graded.out / "handins/trial").iterdir())) == 1


def test_a_renamed_assignment_leaves_no_report_under_its_old_name(graded):
    assert (graded.out / "similar-letters.csv").is_file()
    graded.run("rename", graded.out, "letters", "trial")
    assert (graded.out / "similar-trial.csv").is_file()
    assert not list(graded.out.glob("*letters*"))
