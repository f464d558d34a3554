"""A folder that commit 3545c46 wrote opens whole. format3/write.py says what is in it.

What that commit wrote is the measure. Only the last test knows any internal name.
"""

import json
import re
import shutil
import sqlite3
import zipfile
from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from grading.folder import read_marks

from .term import Term, contents, read_csv

HERE = Path(__file__).with_name("format3")
UNCHANGED = "No final mark changed."
ZIPS = {"marks.zip": "exam.csv", "marks_from_format1.zip": "exam1.csv"}  # with the last table


@pytest.fixture
def old(tmp_path, monkeypatch):
    shutil.unpack_archive(HERE / "beside.zip", tmp_path)
    monkeypatch.chdir(tmp_path / "course")
    monkeypatch.setattr("os.fsync", lambda _: None)
    # That commit only warned of these.
    monkeypatch.setattr("grading.marks.doubting.Doubting._about_lateness", lambda *_: [])
    term = Term(tmp_path / "course", tmp_path)
    term.given, term.later = tmp_path / "given", tmp_path / "later"
    shutil.unpack_archive(HERE / "marks.zip", term.out)
    return term


@pytest.fixture(params=ZIPS)
def each(old, request):
    shutil.rmtree(old.out)
    shutil.unpack_archive(HERE / request.param, old.out)
    old.table = ZIPS[request.param]
    return old


def rebuild(term, table="exam.csv"):
    """The same table again says nothing new, and no code runs."""
    return term.run("enter", "exam", term.given / table, "--max=20", "--out", term.out)


def visible(page):
    soup = BeautifulSoup(page, "html.parser")
    # These are worded otherwise today. Of a history the marks remain; its rows are in changes.csv.
    is_history = soup.title.text.startswith("History")
    reworded = (
        "table, p, h3, h2 .quiet" if is_history else ".check.quiet, body > p.quiet:last-child"
    )
    for part in soup.select(reworded):
        part.extract()
    return [" ".join(text.split()) for text in soup.stripped_strings] + [
        image["src"] for image in soup.select("img")
    ]


def shown(out):
    """All that people read."""
    found = {}
    for path in (
        *out.glob("*.csv"),
        *out.glob("similar-*.html"),
        *out.glob("feedback/[!e]*/*.html"),
    ):
        is_page = path.suffix == ".html"
        name = path.relative_to(out).as_posix()
        found[name] = visible(path.read_bytes()) if is_page else read_csv(path)
    for row in found["changes.csv"]:
        row["when"] = row["when"] and datetime.fromisoformat(row["when"])
    return found


def tables(path):
    """Those of nbgrader."""
    with closing(sqlite3.connect(path)) as db:
        names = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        found = {
            name: set(db.execute(f"SELECT * FROM {name}"))
            for (name,) in names
            if not name.startswith("celltower")
        }
    on_a_line = re.compile(r"(?m)\n?^(earlier )?\S+\.py:\d+ `.*")  # only the ledger has these today
    found["comment"] = {(*row, on_a_line.sub("", text or "")) for *row, text in found["comment"]}
    return found


def entries(saves):
    """Without their ids, which hold the time."""
    found = (entry for name in sorted(saves) for entry in json.loads(saves[name])["entries"])
    return [entry | {"id": ""} for entry in found]


def added(term, before):
    """The ledger's new entries. Its old files must be as they were."""
    now = contents(term.out / "ledger")
    assert before.items() <= now.items()
    return entries({name: now[name] for name in now.keys() - before.keys()})


def test_every_page_and_table_is_made_again_from_the_ledger(each):
    wanted, saves = shown(each.out), contents(each.out / "ledger")
    for name in (*wanted, "gradebook.db"):
        (each.out / name).unlink()
    assert UNCHANGED in rebuild(each, each.table)
    now = shown(each.out)
    assert now.keys() == wanted.keys()
    for name in wanted:
        assert now[name] == wanted[name], name
    assert not added(each, saves)


@pytest.mark.parametrize(("number", "upgraded"), list(enumerate(reversed(ZIPS), 1)))
def test_an_older_folder_gives_its_marks_the_ids_that_this_commit_gave(old, number, upgraded):
    """Else each would be there twice, once two upgraded copies are laid over each other."""

    def ids():
        saves = contents(old.out / "ledger").values()
        found = (entry for save in saves for entry in json.loads(save)["entries"])
        return {e["id"] for e in found if "-old" in e["id"] and e["kind"] in ("score", "comment")}

    shutil.rmtree(old.out)
    shutil.unpack_archive(HERE / upgraded, old.out)
    wanted = ids()
    shutil.rmtree(old.out)
    shutil.unpack_archive(HERE.with_name(f"format{number}") / "marks.zip", old.out)
    rebuild(old, "exam1.csv")
    assert ids() >= wanted != set()


def test_a_final_mark_stays_so_unless_its_time_is_not_known(old, monkeypatch):
    monkeypatch.undo()
    rows = read_csv(old.later / "grades.csv")
    final = {(row["assignment"], row["student"]) for row in rows if row["status"] == "graded"}
    marks = [mark for name in {name for name, _ in final} for mark in read_marks(old.out, name)]
    held = [m for m in marks if (m.assignment, m.student) in final and m.status != "graded"]
    assert held and all(mark.lateness.needs_review for mark in held)
    old.run("settle", old.out, "time")
    assert read_csv(old.out / "grades.csv") == rows


def test_it_is_read_without_a_change(old):
    before, rows = contents(old.out), read_csv(old.later / "grades.csv")
    marks = {
        (name, mark.student): mark
        for name in ("digits", "exam", "letters", "shapes")
        for mark in read_marks(old.out, name)
    }
    assert list(marks) == [(row["assignment"], row["student"]) for row in rows]
    for row, mark in zip(rows, marks.values(), strict=True):
        assert (mark.name, mark.email, mark.status) == (row["name"], row["email"], row["status"])
        for field in ("score", "max_score", "late_penalty", "pending"):
            assert not row[field] or getattr(mark, field) == float(row[field]), (row, field)
    assert {key: mark.partners for key, mark in marks.items() if mark.partners} == {
        ("digits", "Has_More_3"): ["Packs_Oddly_6"],
        ("digits", "Packs_Oddly_6"): ["Has_More_3"],
        ("digits", "On_Time_1"): ["Pairs_Up_4"],
        ("digits", "Pairs_Up_4"): ["On_Time_1"],
        ("letters", "Is_Late_2"): ["On_Time_1"],
        ("letters", "On_Time_1"): ["Is_Late_2"],
    }
    assert contents(old.out) == before


@pytest.mark.parametrize(
    "arguments",
    [["moodle", "../given/worksheet.csv", "--assignment=digits"], ["ilias", "--assignment=shapes"]],
    ids=["moodle", "ilias"],
)
def test_marks_and_feedback_go_back_to_the_platform(old, arguments):
    def pages(path):
        with zipfile.ZipFile(path) as archive:
            return {name: visible(archive.read(name)) for name in archive.namelist()}

    platform, feedback = arguments[0], old.file("feedback.zip")
    assert old.export(*arguments, "--feedback", feedback) == read_csv(old.later / f"{platform}.csv")
    assert pages(feedback) == pages(old.later / f"{platform}.zip") != {}


def test_what_was_typed_last_comes_in_once(old):
    saves, typed = contents(old.out / "ledger"), (old.out / "gradebook.db").read_bytes()
    wanted = entries(contents(old.later / "ledger"))
    assert {entry["kind"] for entry in wanted} == {"score", "comment", "flag", "change"}
    changed = (old.later / "said.txt").read_text(encoding="utf-8").partition("Final marks")[2]
    assert rebuild(old).partition("Final marks")[2].startswith(changed)
    assert added(old, saves) == wanted
    assert read_csv(old.out / "grades.csv") == read_csv(old.later / "grades.csv")
    assert old.log() == [tuple(row.values())[1:] for row in read_csv(old.later / "changes.csv")]
    assert tables(old.out / "gradebook.db") == tables(old.later / "gradebook.db")

    (old.out / "gradebook.db").unlink()
    (old.out / "gradebook (conflicted copy).db").write_bytes(typed)
    assert UNCHANGED in rebuild(old)
    assert added(old, saves) == wanted
    assert tables(old.out / "gradebook.db") == tables(old.later / "gradebook.db")


@pytest.mark.exhaustive
def test_regrading_and_the_same_download_change_nothing(old):
    rebuild(old)
    saves = contents(old.out / "ledger")
    for name, said in {
        "digits": "whose.pdf is nobody's",
        "letters": "--attempt best",
        "shapes": "--seed 7",
    }.items():
        with (old.course / f"tests/{name}/test_{name}.py").open("a", encoding="utf-8") as tests:
            tests.write("# so that no result is kept\n")
        old.grade(name, status=int(name == "shapes"))  # a test of shapes is at fault
        assert UNCHANGED in old.said and said in old.said and " 0 graded anew" not in old.said
    assert read_csv(old.out / "grades.csv") == read_csv(old.later / "grades.csv")
    assert {entry["kind"] for entry in added(old, saves)} == {"setup"}

    before = shown(old.out), contents(old.out / "handins")
    old.grade("digits", old.given / "moodle.zip", "--roster", old.given / "worksheet.csv")
    assert UNCHANGED in old.said and "since you removed them: Leaves Class." in old.said
    assert (shown(old.out), contents(old.out / "handins")) == before
    assert not re.search(rb"(?i)leaves.class", b"".join(contents(old.out).values()))


def test_people_are_known_by_all_that_they_were_called(old):
    known = {
        "nickname": "Pairs_Up_4",  # merged in format 2
        "uses-git": "Starts_Again_8",  # merged in format 3
        "islate": "Is_Late_2",
        "26-001": "Gets_Time_9",
        "idle@example.org": "Idle_5",
        "Comes Back": "Comes_Back-45b5b6",  # removed, and taken back
    }
    rows = [f"{who},{score}\n" for score, who in enumerate([*known, "leaves.class@example.org"])]
    old.run("enter", "talk", old.file("talk.csv", "".join(rows)), "--max=9", "--out", old.out)
    marks = {m.student: m.score for m in read_marks(old.out, "talk") if m.status == "graded"}
    assert marks == {student: score for score, student in enumerate(known.values())}


def test_all_that_is_read_is_written_as_it_was(each):
    """Also what no page shows."""
    from grading.record.ledger import Ledger
    from grading.record.results import Results, read_result

    copy = Ledger(each.folder / "copy")
    for name, save in Ledger(each.out).saves.items():
        copy.write(name, save)
    results = each.out.glob("results/*/runs/*/result.json")
    results = [path for path in results if "-old" not in path.parent.name]  # those have fewer keys
    for path in results:
        Results(copy.out, {}).keep(path.parts[-4], path.parent.name, read_result(path))
    for path in (*each.out.glob("ledger/*.json"), *results):
        stored, again = (
            json.loads((out / path.relative_to(each.out)).read_bytes())
            for out in (each.out, copy.out)
        )
        for sent in (sent for entry in stored.get("entries", ()) for sent in entry.get("sent", ())):
            if "time" not in sent["handin"]:  # then this says nothing
                sent["handin"].pop("time_is_claim", None)
        assert again | {"digest": "", "format": 0} == stored | {"digest": "", "format": 0}, (
            path
        )  # keys may change places
