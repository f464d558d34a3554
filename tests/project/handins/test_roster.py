from datetime import UTC, datetime

import pytest

from grading.harness.errors import UserError

from .samples import folder, write, zipped

ENGLISH = """Identifier,"Full name","Email address",Status,"Last modified (submission)"
"Participant 7","Same Name",first@example.org,Submitted,"Tuesday, 2 December 2025, 1:37 PM"
"Participant 8","Same Name",second@example.org,"No submission",-
"""
GERMAN = """ID,"Vollständiger Name",E-Mail-Adresse,Status,"Zuletzt geändert (Abgabe)"
Teilnehmer/in7,"Same Name",first@example.org,Abgegeben,"Dienstag, 2. Dezember 2025, 13:37"
Teilnehmer/in8,"Same Name",second@example.org,"Keine Abgabe",-
"""


@pytest.fixture
def with_roster(gather, tmp_path):
    def with_roster(names, roster):
        source = folder(tmp_path / "class", {f"{name}/model.py": "" for name in names})
        path = write(tmp_path / "roster.csv", roster)
        found = gather(source, roster=path, timezone="Europe/Zurich")
        assert set(gather(source)) <= set(found), "a roster must not change an id"
        return found

    return with_roster


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_a_roster_as_excel_saves_it(with_roster, encoding, separator):
    text = "Klasse 3b;;\r\n;;\r\nName;Vorname;E-Mail\r\nTäglich;Übt;t@example.org\r\n"
    text += "Fehlt;Öfter;f@example.org\r\n;;\r\n"
    found = with_roster(["taeglich_uebt"], text.replace(";", separator).encode(encoding))
    assert [(each.name, each.email, each.missing) for each in found.values()] == [
        ("Übt Täglich", "t@example.org", False),
        ("Öfter Fehlt", "f@example.org", True),
    ]


@pytest.mark.parametrize("worksheet", [ENGLISH, GERMAN])
def test_a_moodle_worksheet_gives_names_and_times(with_roster, worksheet):
    found = with_roster(["Participant_7_assignsubmission_file"], worksheet + "Total,2\n")
    assert len(found) == 2
    present = found["Participant_7"]
    assert (present.name, present.email) == ("Same Name", "first@example.org")
    assert present.time == datetime(2025, 12, 2, 12, 37, tzinfo=UTC) and not present.time_is_claim
    assert found["Same_Name_8"].missing


def test_a_hand_in_that_the_download_lacks_is_not_missing(with_roster):
    absent = with_roster(["Same Name_8_assignsubmission_file"], ENGLISH)["Same_Name_7"]
    assert not absent.missing and "download has no files" in absent.refusal


@pytest.mark.parametrize(
    "name", ["Hard Worker", "worker, hard", "workerhard", "hw", "a1-hw", "h.w", "h.w@example.org"]
)
def test_ways_to_name_one_student(with_roster, name):
    found = with_roster([name], "Name,Email,GitHub\nHard Worker,h.w@example.org,HW")
    assert [(each.name, each.warnings) for each in found.values()] == [("Hard Worker", ())]


def test_a_canvas_gradebook_as_the_roster(with_roster):
    rows = ["Student,ID,Section", "Points Possible,,", '"Idle, Is",2,3b', '"Student, Test",3,3b']
    found = with_roster(["workerhard"], "\n".join([*rows, '"Worker, Hard",1,3b']))
    assert {each.platform_id: each.missing for each in found.values()} == {"1": False, "2": True}


def test_a_list_of_bare_names(with_roster):
    found = with_roster(["Hard Worker", "Visitor"], "Worker, Hard\nIdle\n")
    assert found["Idle"].missing and not found["Hard_Worker"].warnings
    assert found["Visitor"].warnings == ("Not on the roster.",)


def test_namesakes_are_not_guessed(with_roster):
    found = with_roster(["Twin"], "Name,Email\nTwin,one@example.org\nTwin,two@example.org")
    present, *listed = found.values()
    assert not present.email and not present.missing
    assert {each.email for each in listed} == {"one@example.org", "two@example.org"}
    for each in listed:
        assert each.missing and "may be the same person as Twin." in each.warnings[0]
        assert f"may be the same person as {each.student}." in " ".join(present.warnings)


@pytest.mark.parametrize(
    ("roster", "message"),
    [
        ("", "no students"),
        ("a,b,c\n1,2,3", "heading row"),
        (zipped({"xl/workbook.xml": ""}), "Save the table as CSV"),
        ("Name,Submitted\nAny,03/04/2026 10:00", "row 2.*day or the month"),
        (ENGLISH, "this very assignment"),
    ],
)
def test_a_wrong_roster_is_explained(with_roster, roster, message):
    with pytest.raises(UserError, match=message):
        with_roster(["Same Name_99_assignsubmission_file"], roster)
