"""What was handed out stays, until its student is removed."""

import json
import shutil
from pathlib import Path

import pytest

from grading.classroom.erasing import require_erased
from grading.commands import main
from grading.folder import Folder, read_marks
from grading.harness.errors import UserError

CODE = """def digit_sum(number):
    {0} = 0
    while number > 0:
        {0} += number % 10
        number //= 10
    return {0}
"""
OUT, SHEETS = Path("../out"), Path("../far/away/sheets")


def hand_in(**variables):
    for who, variable in variables.items():
        (home := Path("../class", who)).mkdir(parents=True, exist_ok=True)
        (home / "digits.py").write_text(CODE.format(variable), encoding="utf-8")
    assert main(["grade", "digits", "../class", "--out", str(OUT)]) == 0


def ask(*options, out=SHEETS):
    assert main(["questions", str(OUT), "--out", str(out), *options]) == 0
    return files(out)


def files(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.*")}


@pytest.fixture
def first(digits):
    hand_in(leaver="quersumme", stays="total")
    return ask()


def test_every_draw_is_kept(first, capsys):
    assert ask("--draw", "2") == first
    second = files(SHEETS / "digits-draw-2")
    assert second["key.json"] != first["key.json"] and b"stays,stays," in second["marks.csv"]
    hand_in(stays="other")
    assert ask() == first
    assert "earlier hand-in: stays." in capsys.readouterr().out
    shutil.rmtree(SHEETS)
    assert ask() == first


def test_a_latecomer_gets_a_sheet_and_a_row(first):
    typed = "id;name;points;Prüfer\r\nstays;stays;2,5;=A1\r\nleaver;leaver;;\r\n"
    (SHEETS / "marks.csv").write_bytes(typed.encode("cp1252"))
    hand_in(a_latecomer="total")
    now = ask()
    assert now["marks.csv"].decode("utf-8-sig") == f"{typed}a_latecomer;a_latecomer;;\r\n"
    for name in ("sheets.html", "key.html"):
        assert now[name].startswith(first[name].rpartition(b"</section>")[0])
        assert b"a_latecomer" in now[name]
    assert main(["enter", "talk", str(SHEETS / "marks.csv"), "--max=4", "--out", str(OUT)]) == 0
    assert {m.student: m.score for m in read_marks(OUT, "talk")}["stays"] == 2.5


def test_remove_erases_the_person_from_every_draw(first):
    ask("--draw", "2")
    ask(out=OUT)
    table = SHEETS / "marks.csv"
    table.write_bytes(table.read_bytes().replace(b"stays,stays,", b"stays,stays,3"))
    assert main(["remove", str(OUT), "leaver"]) == 0
    require_erased(Folder(OUT))
    for path in filter(Path.is_file, [*SHEETS.rglob("*"), *OUT.rglob("*")]):
        assert b"leaver" not in path.read_bytes() and b"quersumme" not in path.read_bytes(), path
    left = files(SHEETS)
    assert json.loads(left["key.json"]) == {"stays": json.loads(first["key.json"])["stays"]}
    assert b"stays,stays,3" in left["marks.csv"]
    assert ask() == left


def test_sheets_of_an_earlier_release_stay_and_are_named_after_a_removal(first):
    shutil.rmtree(OUT / "draws")
    (SHEETS / "draw.txt").unlink()
    old = SHEETS.rename("../sheets")
    before = files(old)
    assert ask(out=old) == before
    assert main(["remove", str(OUT), "leaver"]) == 2
    with pytest.raises(UserError) as error:
        require_erased(Folder(OUT))
    for name in ("sheets.html", "key.html", "key.json", "marks.csv"):
        assert str((old / name).resolve()) in str(error.value)
        (old / name).unlink()
    require_erased(Folder(OUT))
