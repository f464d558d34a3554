"""Ordinary events that must not end in a wrong final mark."""

import json
import shutil

import pytest

from grading.marking.desk import Desk, Typed
from grading.record.entries import Line
from grading.support.files import zipped

from .term import DEADLINE, ON_TIME, contents

LATE = "2026-03-30 17:00"


def text_of(term, page):
    return (term.out / page).read_text(encoding="utf-8")


def letters(term, **passes):
    work = {who: term.work("letters", n, version=who) for who, n in passes.items()}
    return term.download(work)


def say(term, who, field, value, line=None):
    cell = (desk := Desk(term.out)).mark("letters", who).code
    typed = Typed("letters", who, "code/code", field, value, 10, cell.work, line=line)
    assert desk.save([typed]) == []


def test_the_newest_of_a_pair_counts(term):
    sheet = term.worksheet((1, "A Final", "2026-03-26 10:00"), (2, "B Draft", "2026-03-20 10:00"))
    work = {"A Final_1": term.work("letters", 2), "B Draft_2": term.work("letters", 1)}
    pairs = term.file("pairs.csv", "A Final,B Draft")
    marks = term.grade("letters", term.moodle(work), "--roster", sheet, "--groups", pairs)
    assert set(marks.values()) == {"10 graded"}


def test_a_file_that_has_changed_is_named_and_not_applied(term):
    pairs = term.file("pairs.csv", "one,two")
    before = term.grade("letters", letters(term, one=2, three=1, four=0), "--groups", pairs)
    pairs.write_text("three,two", encoding="utf-8")
    mail = term.file("letters.py", term.work("letters", 2)["letters.py"])
    assert term.grade("letters", mail, "--student", "four") == before | {"four": "10 graded"}
    assert "give it again with --groups" in term.said
    assert term.said.endswith(
        "letters four: 0 of 10 -> 10 of 10. The files that you gave with --student count.\n"
        "No open doubts.\n"
    )


@pytest.mark.parametrize("is_set_aside", [False, True])
def test_marks_from_two_computers_are_both_kept(term, is_set_aside):
    term.grade("letters", letters(term, one=1, two=1))
    here, term.out = term.out, shutil.copytree(term.out, term.folder / "there")
    term.mark_by_hand("letters", "two", 6)
    term.grade("letters")
    there, term.out = term.out, here
    term.mark_by_hand("letters", "one", 5)
    if is_set_aside:
        (here / "gradebook.db").rename(here / "gradebook (conflicted copy).db")
    else:
        term.grade("letters")
    shutil.copytree(there, here, dirs_exist_ok=True)
    assert term.grade("letters") == {"one": "5 graded", "two": "6 graded"}


def test_two_marks_for_one_answer_wait_for_the_teacher(term):
    term.grade("letters", letters(term, one=1))
    here, term.out = term.out, shutil.copytree(term.out, term.folder / "there")
    say(term, "one", "score", "6")
    there, term.out = term.out, here
    say(term, "one", "score", "5")
    shutil.copytree(there, here, dirs_exist_ok=True)
    assert term.grade("letters")["one"].endswith("review") and "6 and 5" in term.said
    say(term, "one", "score", "6")
    assert term.grade("letters") == {"one": "6 graded"}


def test_a_backup_that_is_put_back_undoes_nothing(term):
    term.grade("letters", letters(term, one=1))
    backup = shutil.copytree(term.out, term.folder / "backup")
    term.grade("letters", letters(term, one=1, two=2))
    term.mark_by_hand("letters", "two", 9)
    marks = term.grade("letters")
    shutil.copytree(backup, term.out, dirs_exist_ok=True)
    assert term.grade("letters") == marks == {"one": "4 graded", "two": "9 graded"}


@pytest.mark.parametrize("commented", ["alone", "mistaken"])
def test_a_comment_stays_with_its_work(term, commented):
    term.grade("letters", letters(term, mistaken=1))
    term.grade("letters", letters(term, alone=2), "--groups", term.file("p.csv", "alone,mistaken"))
    say(term, commented, "line", "Secret.", Line("letters.py", 1, "def first(w): return w[0]"))
    term.grade("letters", "--groups=")
    page = text_of(term, "feedback/letters/mistaken.html")
    assert "Secret" not in page and "alone" not in page and "w[0]" not in page
    assert "Secret" in text_of(term, "feedback/letters/alone.html")


def test_addresses_tell_a_namesake_apart_afterwards(term):
    first = (1, "Same Name", ON_TIME, "", "first@example.org")
    download = term.moodle({"Same Name_1": term.work("digits", 2)})
    term.grade("digits", download, "--roster", term.worksheet(first))
    download = term.moodle({"Same Name_7": term.work("letters", 1)})
    term.grade("letters", download)
    newcomer = (7, "Same Name", ON_TIME, "", "new@example.org")
    sheet = term.worksheet(newcomer, (8, "Same Name", "-", "", first[-1]))
    assert term.grade("letters", "--roster", sheet) == {
        "Same_Name_1": "0 missing",
        "Same_Name_7": "4 graded",
    }
    assert term.marks("digits") == {"Same_Name_1": "4 graded"}


def test_a_worksheet_moves_somebody_to_another_group(term):
    rows = [(1, "Stays Red", ON_TIME, "Red"), (2, "Stays Blue", ON_TIME, "Blue")]
    download = term.moodle({"Red_1": term.work("letters", 2), "Blue_2": term.work("letters", 1)})
    term.grade("letters", download, "--roster", term.worksheet(*rows, (3, "Moves", ON_TIME, "Red")))
    marks = term.grade("letters", "--roster", term.worksheet(*rows, (3, "Moves", ON_TIME, "Blue")))
    assert marks["Moves_3"] == "4 graded" and "10 of 10 -> 4 of 10. The group changed." in term.said


def test_a_merge_outlasts_the_same_download(term):
    term.grade("letters", download := letters(term, nick=2, real=1))
    term.run("merge", term.out, "real", "nick")
    assert list(term.grade("letters", download)) == ["real"]


def test_a_refused_hand_in_is_late_like_any_other(term):
    download = term.moodle({"Packs_1": {"work.7z": ""}})
    term.grade("letters", download, "--roster", term.worksheet((1, "Packs", LATE)), *DEADLINE)
    term.mark_by_hand("letters", "Packs_1", 10)
    assert term.grade("letters") == {"Packs_1": "7 graded"}


@pytest.fixture
def resubmitted(term):
    for passes, time in [(1, ON_TIME), (2, "2026-04-04 17:00")]:
        download = term.moodle({"Again_1": term.work("letters", passes)})
        term.grade("letters", download, "--roster", term.worksheet((1, "Again", time)), *DEADLINE)
    return term


def test_a_late_resubmission_that_costs_points_is_shown_and_the_best_can_count(resubmitted):
    term = resubmitted
    assert "Again_1: 4 of 10 -> 2 of 10." in term.said
    assert "an earlier one gave 4" in text_of(term, "class-letters.html")
    assert term.grade("letters", "--attempt=best") == term.grade("letters")
    assert term.marks("letters") == {"Again_1": "4 graded"}
    assert term.grade("letters", "--late-penalty=5") == {"Again_1": "6 graded"}


def test_the_history_has_each_hand_in_deduction_and_mark_in_order(resubmitted):
    say(resubmitted, "Again_1", "remark", "<b>See me.</b>")
    resubmitted.grade("letters")
    assert 'href="history/Again_1.html"' in text_of(resubmitted, "class-letters.html")
    page = text_of(resubmitted, "history/Again_1.html")
    for text in ("2026-03-27 17:00", "2026-04-04 17:00", "80 %", "&lt;b&gt;See me."):
        assert text in page
        page = page.partition(text)[2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("hands_in,pairs_ub", "Did you mean pairs_up?"),
        ("student 1,student 2\n", "pairs.csv"),
        ("group,points\nred,4\nred,5", "pairs.csv"),
    ],
)
def test_a_doubtful_file_of_pairs_is_refused(term, text, message):
    term.grade("letters", letters(term, hands_in=2, pairs_up=1))
    before = contents(term.out)
    term.grade("letters", "--groups", term.file("pairs.csv", text), status=2)
    assert message in term.said and contents(term.out) == before


def test_a_removal_lasts_and_takes_everything(term):
    files = term.work("letters", 2) | {"notes_of_leaver.txt": ""}
    download = term.download({"leaver": files, "other": term.work("letters", 1)})
    pairs = term.file("pairs.csv", "leaver,heir")
    term.grade("letters", download, "--groups", pairs)
    backup, log = shutil.copytree(term.out, term.folder / "backup"), term.out / "changes.csv"
    log.write_bytes(log.read_text(encoding="utf-8").replace(",", ";").encode("cp1252", "ignore"))
    term.run("remove", term.out, "leaver")
    for _ in range(2):
        for name, content in contents(term.out).items():
            assert b"leaver" not in name.encode() + content, name
        shutil.copytree(backup, term.out, dirs_exist_ok=True)
        marks = term.grade("letters", download, "--groups", pairs)
        assert marks == {"other": "4 graded", "heir": "10 graded"}
    term.run("remove", term.out, "leaver")


@pytest.mark.parametrize("fault", ["is damaged", "is missing"])
def test_a_lost_entry_is_named_and_holds_back_what_it_may_touch(term, fault):
    term.grade("digits", term.download({"one": term.work("digits", 2)}))
    term.grade("letters", letters(term, one=1))
    say(term, "one", "score", "9")
    path = max((term.out / "ledger").iterdir())
    term.grade("letters")
    content = path.read_bytes()
    path.write_bytes(content.replace(b"9.0", b"8.0")) if fault == "is damaged" else path.unlink()
    assert term.grade("letters") == {"one": "4 unfinished"}
    assert f"{path.name} {fault}" in term.said and term.marks("digits") == {"one": "4 graded"}
    term.export("excel", "--assignment=letters", status=2)
    without = shutil.copytree(term.out, term.folder / "without")
    path.write_bytes(content)
    assert term.grade("letters") == {"one": "9 graded"}
    term.out = without
    assert term.grade("letters", "--without", path.name) == {"one": "4 graded"}


@pytest.mark.parametrize("file", ["record.json", "ledger/*.json"])
def test_a_newer_folder_is_refused_untouched(term, file):
    term.grade("letters", download := letters(term, one=1))
    path = next(term.out.glob(file))
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"format": 5}), encoding="utf-8")
    before = contents(term.out)
    term.grade("letters", download, status=2)
    assert "newer celltower" in term.said
    term.run("remove", term.out, "one", status=2)
    assert contents(term.out) == before


def test_a_stored_note_survives_a_rewording(term, monkeypatch):
    term.grade("letters", term.moodle({"One_1": {"work.7z": ""}}), "--language=de")
    page = term.out / "feedback/letters/One_1.html"
    before = page.read_bytes()
    page.unlink()
    monkeypatch.setattr("grading.harness.language.tr", lambda text, **blanks: text.format(**blanks))
    term.grade("letters")
    assert page.read_bytes()[:-30] == before[:-30] and b"work.7z" in before


def test_the_gradebook_has_nbgraders_tables(term):
    from nbgrader.api import Base

    term.grade("letters", letters(term, one=1))
    for name, table in Base.metadata.tables.items():
        assert [row[1] for row in term.sql(f"PRAGMA table_info({name})")] == table.columns.keys()


def test_an_older_worksheet_erases_no_penalty(resubmitted):
    older = resubmitted.worksheet((1, "Again", ON_TIME))
    assert resubmitted.grade("letters", "--roster", older) == {"Again_1": "2 graded"}


def test_the_same_files_by_mail_are_not_late(term):
    work = term.work("letters", 2)
    term.grade(
        "letters", term.moodle({"One_1": work}), "--roster", term.worksheet((1, "One")), *DEADLINE
    )
    mail = term.file("letters.py", work["letters.py"]), "--student=One", "--submitted", LATE
    assert term.grade("letters", *mail) == {"One_1": "10 graded"}


@pytest.mark.parametrize("removed", ["author", "heir"])
def test_a_partner_keeps_the_groups_mark_after_a_removal(term, removed):
    download = term.download({"author": term.work("digits", 2, "Tens.")})
    term.grade("digits", download, "--groups", term.file("pairs.csv", "author,heir,third"))
    term.mark_by_hand("digits", removed, 1, "why", "Well put.")
    term.run("remove", term.out, removed)
    assert list(term.grade("digits").values()) == ["5 graded"] * 2
    assert "Well put." in text_of(term, "feedback/digits/third.html")


def test_a_removed_namesake_stays_out_when_the_worksheet_comes_late(term):
    def sheet(*numbers):
        return term.worksheet(
            *((n, "Same Name", ON_TIME, "", f"{n % 10}@example.org") for n in numbers)
        )

    def download(assignment, *numbers):
        return term.moodle({f"Same Name_{n}": term.work(assignment, n % 10) for n in numbers})

    term.grade("digits", download("digits", 1, 2), "--roster", sheet(1, 2))
    term.run("remove", term.out, "Same_Name_1")
    term.grade("letters", download("letters", 11, 12))
    assert term.grade("letters", "--roster", sheet(11, 12)) == {"Same_Name_2": "10 graded"}


def test_a_copy_that_names_a_removed_person_is_named(term):
    term.grade("letters", letters(term, leaver=1, other=1))
    shutil.copy(term.out / "grades.csv", term.out / "grades (conflicted copy).csv")
    assert "(conflicted copy).csv still names" in term.run("remove", term.out, "leaver", status=2)


@pytest.mark.parametrize(
    "member",
    [
        "Leaves Early_7_assignsubmission_file/feedback.html",
        "earlyleaves_7_81_letters.py",
        "Early_Leaves_le7_7/feedback.html",
    ],
)
def test_a_zip_of_feedback_that_names_a_removed_person_is_listed(term, member):
    term.grade("letters", letters(term, **{"Leaves Early": 1, "other": 1}))
    (term.out / "back.zip").write_bytes(zipped({member: b""}))
    assert "back.zip still names" in term.run("remove", term.out, "Leaves Early", status=2)


def test_a_dash_is_no_group_and_case_makes_none(term):
    table = term.file("groups.csv", "Name,Group\none,-\ntwo,-\nthree,A\nfour,a")
    marks = term.grade("letters", letters(term, one=2, two=0, three=1), "--groups", table)
    assert [marks[who] for who in ("one", "two", "four")] == ["10 graded", "0 graded", "4 graded"]


@pytest.mark.parametrize(
    ("table", "status"),
    [
        ("Name,Deadline,New deadline\nAgain,2026-03-27 18:00,2026-04-05", 0),
        ("Name,Date,Days\nAgain,2026-03-28,9", 0),
        ("Name,Date,Deadline\nAgain,2026-03-28,2026-04-05", 2),
    ],
)
def test_the_old_deadline_beside_an_extension_is_not_taken(resubmitted, table, status):
    more = resubmitted.file("more.csv", table)
    marks = resubmitted.grade("letters", "--extensions", more, status=status)
    assert marks == {"Again_1": "2 graded" if status else "10 graded"}
