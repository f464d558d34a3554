"""What is kept between runs, and other classes' folders."""

from grading.record.adding.corrections import removal
from grading.record.entries import Options
from grading.similarity import works as cache
from grading.similarity.comparing import compare
from solutions.samples.independent.folders import hand_in

from ..record.term import contents
from .work import FILES, ORIGINAL, OTHERS

COPIED = {"a": ORIGINAL, "b": ORIGINAL}


def compare_with(graded, *folders):
    graded.folder.add([Options({"compare": list(map(str, folders))}, assignment="a1")])


def test_the_given_code_is_kept_and_only_new_files_are_read(new_class, monkeypatch):
    graded = new_class(OTHERS | {"a": ORIGINAL})
    graded.compare()
    read, fingerprint = [], cache.fingerprint
    monkeypatch.setattr(cache, "fingerprint", lambda *it: read.append(it[0]) or fingerprint(*it))
    hand_in(graded.folder, "late", {"model.py": ORIGINAL + "# late\n"})
    assert graded.compare(given=None) == [("a", "late")]
    assert read == [ORIGINAL + "# late\n"]


def test_new_given_code_counts_at_once(new_class):
    graded = new_class(COPIED)
    assert graded.compare() == [("a", "b")]
    assert graded.compare(given=ORIGINAL) == []


def test_a_damaged_fingerprint_is_made_again(new_class):
    graded = new_class(COPIED)
    graded.compare()
    (entry,) = graded.out.glob("results/a1/similar/*.json")
    entry.write_bytes(b'{"passages": [1')
    assert graded.compare() == [("a", "b")]


def test_without_given_code_nothing_stale_stays(new_class):
    graded = new_class(COPIED)
    graded.compare()
    (graded.out / "results/a1/similar/given.txt").unlink()
    assert compare(graded.folder, "a1") == 0
    assert [*graded.out.glob("similar-*"), *graded.out.glob("results/a1/*/*")] == []


def test_a_removed_student_leaves_no_trace(new_class):
    never_there = new_class({"a": ORIGINAL}, "3b")
    never_there.compare()
    graded = new_class({"a": ORIGINAL, "leaver": ORIGINAL + "print(1)\n"})
    assert graded.compare() == [("a", "leaver")]
    school = graded.folder.school
    graded.folder.add(removal(school, school.directory.require("leaver")))
    assert graded.compare(given=None) == []
    assert graded.page == never_there.page
    assert contents(graded.out / "results") == contents(never_there.out / "results")


def test_another_class_is_compared_and_not_written_to(new_class):
    theirs = FILES["comprehensions"]
    other = new_class({"a": ORIGINAL, "x": theirs, "y": theirs}, "3b")
    other.folder.save()
    before = contents(other.out)
    graded = new_class(OTHERS | {"a": ORIGINAL})
    graded.folder.save()
    compare_with(graded, other.out, other.out, graded.out)
    assert graded.compare() == [("a", "3b/a")]
    assert contents(other.out) == before
    assert graded.folder.notices == []


def test_a_folder_that_cannot_be_compared_is_a_notice(new_class, tmp_path):
    new_class({}, "empty").folder.save()
    (tmp_path / "damaged").mkdir()
    (tmp_path / "damaged" / "record.json").write_bytes(b"{")
    graded = new_class(COPIED)
    compare_with(graded, *(tmp_path / name for name in ("damaged", "empty", "gone")))
    assert graded.compare() == [("a", "b")]
    damaged, empty, gone = graded.folder.notices
    assert "could not be read" in damaged and "holds no code" in empty and "is gone" in gone
    assert not (tmp_path / "gone").exists()
