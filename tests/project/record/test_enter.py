"""Marks from elsewhere."""

import pytest
from openpyxl import Workbook

from .term import contents


@pytest.fixture
def enter(term):
    work = {"Müller One_1": term.work("letters", 2), "Other Two_2": term.work("letters", 1)}
    sheet = term.worksheet((1, "Müller One"), (2, "Other Two"))
    term.grade("letters", term.moodle(work), "--roster", sheet)

    def enter(table, *options, status=0):
        if isinstance(table, bytes):
            (path := term.file("exam.csv")).write_bytes(table)
            table = path
        term.run("enter", "exam", table, "--max=20", *options, "--out", term.out, status=status)
        return list(term.marks("exam").values())

    return enter


@pytest.mark.parametrize(
    "table",
    [
        "Müller One,12.5\nOther Two,20".encode(),
        "Name;Punkte\r\nOne, Müller;12,5\r\n\r\nOther Two;20,0\r\n;\r\n".encode("cp1252"),
        "Vorname\tNachname\tPunkte\nMüller\tOne\t12,5\nOther\tTwo\t20\n".encode("utf-16"),
        'sep=,\nemail,exam\nmüller.one@example.org,"12,5"\nOTHER.TWO@example.org, 20 '.encode(),
    ],
)
def test_a_table_as_people_save_it(enter, table):
    assert enter(table) == ["12.5 graded", "20 graded"]


def test_an_excel_file_counts_in_the_term(enter, term):
    book = Workbook()
    for row in [["Exam of March"], [], ["Name", "Points"], ["Müller One", 10], ["Other Two", 20]]:
        book.active.append(row)
    book.save(path := term.file("exam.xlsx"))
    enter(path)
    rows = term.export("term", "--weights", "letters=1,exam=3")
    assert [row["percent"] for row in rows] == ["62.5", "85"]


def test_a_later_table_changes_only_its_rows(enter, term):
    assert enter("name,points\nMüller One,5\nOther Two,".encode()) == ["5 graded", "0 missing"]
    assert enter(b"Other Two,7") == ["5 graded", "7 graded"]
    enter(b"Other Two,8")
    assert "exam Other_Two_2: 7 of 20 -> 8 of 20." in term.said


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("Othar Two;5", "Did you mean Other Two"),
        ("Other Two;20,5", "20"),
        ("Other Two;-1", "-1"),
        ("Other Two;1.000", "1.000"),
        ("Other Two;12. Mai", "12. Mai"),
        ("Other Two;nan", "nan"),
        ("Müller One;4", "earlier row"),
    ],
)
def test_a_doubtful_row_is_named_and_nothing_is_stored(enter, term, row, message):
    before = contents(term.out)
    enter(f"Name;Punkte\nMüller One;3\n{row}".encode(), status=2)
    assert "row 3" in term.said and message in term.said and contents(term.out) == before


def test_a_choice_of_columns_is_the_teachers(enter, term):
    table = b"name,part 1,part 2\nOther Two,3,4"
    enter(table, status=2)
    assert "--column" in term.said
    assert enter(table, "--column", "part 2") == ["0 missing", "4 graded"]


@pytest.mark.parametrize(
    "table",
    [
        "Name,Grade,Exam points\nOther Two,5.5,18",
        "Nr,Name,Punkte erreicht\n1,Other Two,",
        "Name,Class\nOther Two,5",
        "Name,Points (out of 40)\nOther Two,18",
        "Name,Email,Points\nOther Two,somebody.else@example.org,18",
    ],
)
def test_no_other_column_or_person_is_taken(enter, table):
    assert enter(table.encode(), status=2) == []
