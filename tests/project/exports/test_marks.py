import csv
import io

import pytest

from grading.folder import Folder
from grading.handins.handin import Handin
from grading.handins.identity import Identity
from grading.handins.platforms.base import Recipient
from grading.harness.errors import UserError
from grading.marks.mark import Assessment, Mark
from grading.record.attempts import Attempt
from grading.record.deadline import Lateness
from grading.record.entries import CODE, Item, Setup
from grading.record.verdicts import ItemMark, Subject
from solutions.samples.independent.folders import folder_with


def mark(student, platform_id, score, status="graded", name="Same Name"):
    subject = Subject("a1", student)
    items = {CODE: ItemMark(subject, CODE, 40, automatic=score)}
    for cell in ("why", "how") if status == "pending" else ():
        items[Item("notebook", cell)] = ItemMark(subject, Item("notebook", cell), 0, automatic=None)
    counted = Assessment(Attempt(Handin(), student), "", None, Lateness(), items)
    recipient = Recipient(student, Identity(name, platform_id=platform_id))
    return Mark("a1", recipient, [], counted, status, [], set(), [], False)


MARKS = [
    mark("partly", "1", 25),
    mark("bonus", "2", 44),
    mark("waits", "3", 30, "pending"),
    mark("absent", "4", 0, "missing"),
    mark("refused", "5", 0, "refused"),
    mark("unlucky", "6", 0, "error"),
]
ENGLISH = 'Identifier,"Full name",Grade,"Maximum grade","Last modified (grade)",Feedback comments\n'
ENGLISH += "".join(f'Participant {n},Same Name,,20.00,-,"- good,\n- Größe"\n' for n in range(1, 8))
GERMAN = '\ufeffID,"Vollständiger Name",Bewertung,Bestwertung\n'
GERMAN += "".join(f'Teilnehmer/in{n},Same Name,,"20,00"\n' for n in range(1, 8))
CANVAS = """Student,ID,Section,a10 (70),Graphs a1 (71),Current Score
    Points Possible,,,5.00,80.00,(read only)
"Name, Same",1,3b,4.00,12.00,50
"Name, Same",2,3b,,EX,50
"Name, Same",3,3b,,7.00,50
"Name, Same",4,3b,,9.00,50
"""


@pytest.fixture
def export(run_export, tmp_path, monkeypatch):
    def export(target, sheet, *options, marks=MARKS, out="out.csv"):
        folder = folder_with(tmp_path, {"anybody": ""})
        folder.add([Setup(points=0, assignment="a1")])
        monkeypatch.setattr(folder, "marks", lambda _: marks)
        monkeypatch.setattr(folder, "all_marks", list)
        monkeypatch.setattr(Folder, "graded", lambda _: folder)
        monkeypatch.setattr("grading.commands.export.checked_against", lambda _, m, __: m)
        if sheet:
            data = sheet.encode() if isinstance(sheet, str) else sheet
            (tmp_path / "sheet.csv").write_bytes(data)
            options = (tmp_path / "sheet.csv", *options)
        run_export(target, tmp_path, *options, "--out", tmp_path / out)
        return (tmp_path / out).read_bytes().decode()

    return export


def cells(text):
    return list(csv.reader(io.StringIO(text)))


def column(text, index):
    return [row[index] for row in cells(text)[1:]]


@pytest.mark.parametrize(("worksheet", "partly"), [(ENGLISH, "12.5"), (GERMAN, "12,5")])
def test_moodle_gets_final_grades_and_nothing_else_changes(export, capsys, worksheet, partly):
    expected = [row[:5] for row in cells(worksheet)[:3]]  # comments would lose their HTML
    expected[1][2], expected[2][2] = partly, "20"
    assert cells(export("moodle", worksheet)) == expected
    said = capsys.readouterr().out
    assert "waits: no grade, 2 answers still to be marked" in said and "2 grades" in said
    assert all(word in said for word in ("absent:", "refused:", "unlucky:", "(row 8)"))


def test_only_the_missing_get_a_zero(export):
    filled = export("moodle", ENGLISH, "--missing-as-zero")
    assert column(filled, 2) == ["12.5", "20", "0"] and column(filled, 0)[2] == "Participant 4"


def test_a_worksheet_that_went_through_excel(export):
    saved = "Klasse 3b;;;\r\nID;Vollständiger Name;Bewertung;Bestwertung\r\nTeilnehmer/in1;=Ü;;6"
    assert export("moodle", saved.encode("cp1252"), "--scale", "swiss") == (
        "ID,Vollständiger Name,Bewertung,Bestwertung\r\nTeilnehmer/in1,'=Ü,4.1,6\r\n"
    )


def test_marks_without_an_id_go_by_name_unless_it_is_shared(export, capsys):
    marks = [mark("unique", "", 40, name="name_other"), mark("twin", "", 40)]
    filled = export("moodle", ENGLISH.replace("2,Same", "2,Other"), marks=marks)
    assert [row[::2][:2] for row in cells(filled)[1:]] == [["Participant 2", "20"]]
    assert "twin: not exported, the name is not unique" in capsys.readouterr().out


def test_canvas_keeps_excuses_and_grades_that_we_lack(export, capsys):
    expected = cells(CANVAS)
    expected[2][4] = "50"
    assert cells(export("canvas", CANVAS, "--missing-as-zero")) == expected
    assert "partly: 50 replaces 12.00" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("maximum", "grade"), [("100.000", "62.5"), ("100,000", "62,5"), ("1000", "625")]
)
def test_moodle_writes_as_many_decimals_as_it_likes(export, maximum, grade):
    assert column(export("moodle", ENGLISH.replace("20.00", f'"{maximum}"')), 2)[0] == grade


SCALE = ENGLISH.replace("Maximum grade", "Scale").replace("20.00", '"Fail\nPass"')


def test_a_moodle_scale_gets_its_items(export):
    filled = export("moodle", SCALE, "--scale", "bands:0=Fail,70=Pass")
    assert column(filled, 2) == ["Fail", "Pass"]
    halves = SCALE.replace("Fail\nPass", "\n".join(f"{n / 2}" for n in range(2, 13)))
    assert column(export("moodle", halves, "--scale=swiss", "--round-to=0.5"), 2)[:2] == [
        "4.0",
        "6.0",
    ]


def test_rows_that_the_platform_would_skip_are_listed(export, capsys):
    sheet = "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Bewertung kann geändert werden,"
    sheet += "Zuletzt geändert (Bewertung)\nTeilnehmer/in1,Same Name,,,20,Nein,-\n"
    sheet += 'Teilnehmer/in2,Same Name,Entwurf,3,20,Ja,"Dienstag, 2. Dezember 2025, 10:37"\n'
    assert column(export("moodle", sheet), 3) == ["20"]
    said = capsys.readouterr().out
    assert "partly: 12.5 is not written. Moodle would skip" in said and "1 grade in" in said
    assert "bonus: Moodle has the work as a draft" in said
    assert 'Tick "Allow updating records' in said and "That concerns bonus." in said
    assert column(export("canvas", CANVAS.replace("12.00", "N/A")), 4)[1] == "N/A"
    assert "partly: 50 is not written. Canvas would ignore it" in capsys.readouterr().out


@pytest.mark.parametrize("name", ["a10", "70", "a10 (70)"])
def test_a_canvas_column_can_be_named(export, name):
    assert column(export("canvas", CANVAS, "--column", name), 3) == ["5.00", "3.13", "5", "", ""]


def test_canvas_without_a_maximum_gets_the_points(export, capsys):
    assert column(export("canvas", "Student,ID,Section,Graphs\nAny,1,3b,"), 3) == ["25"]
    assert "names no maximum" in capsys.readouterr().out


@pytest.mark.parametrize(("region", "comma", "point"), [("us", ",", "."), ("de", ";", ",")])
def test_excel(export, region, comma, point):
    marks = [mark("partly", "1", 25, name="=Größe"), *MARKS[1:3]]
    text = export("excel", None, "--scale", "swiss", "--region", region, marks=marks)
    assert text.replace(comma, "|").splitlines() == [
        "\ufeffstudent|name|email|assignment|status|late_penalty|score|max_score|grade",
        f"partly|'=Größe||a1|graded|0|25|40|4{point}1",
        "bonus|Same Name||a1|graded|0|40|40|6",
        "waits|Same Name||a1|pending|||40|",
    ]


@pytest.mark.parametrize(
    ("arguments", "details", "message"),
    [
        (["moodle", CANVAS], {}, "not a Moodle"),
        (["canvas", ENGLISH], {}, "not a Canvas"),
        (["canvas", CANVAS.replace("a1 ", "")], {}, r"--column.*'Graphs \(71\)'"),
        (["moodle", ENGLISH, "--scale", "percent"], {}, "maximum is 20"),
        (["moodle", ENGLISH.replace("20.00", "0.00")], {}, "Give the assignment points"),
        (["moodle", ENGLISH.replace("pant ", "pant 9")], {}, "None of the students"),
        (["moodle", ENGLISH], {"out": "sheet.csv"}, "would overwrite"),
        (["moodle", SCALE], {}, "bands:0=Fail,50=Pass"),
        (["canvas", CANVAS.replace("80.00", "1.000")], {}, "decimals or for thousands"),
        (["excel", None], {"out": "out.xlsx"}, "ends in .csv"),
        (["excel", None], {"marks": []}, "no marks"),
    ],
)
def test_a_wrong_input_is_explained(export, tmp_path, arguments, details, message):
    with pytest.raises(UserError, match=message):
        export(*arguments, **details)
    assert not (tmp_path / "out.csv").exists()
