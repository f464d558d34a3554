"""Each English text has a translation, and that one is up to date."""

import hashlib
import re
import unicodedata

import pytest

from grading.course.catalogues import Catalogue, catalogues, problems
from grading.harness.course import Course

from .helpers import COURSE, english_in

PAGES = sorted(
    [*COURSE.root.glob("assignments/*/*.de.md"), *COURSE.root.glob("grading/**/*.de.md")]
)


@pytest.mark.parametrize("catalogue", catalogues(COURSE, "de"), ids=lambda each: each.domain)
def test_the_catalogue_is_complete_and_swiss(catalogue):
    assert problems(catalogue.updated()) == []
    assert "ß" not in catalogue.source.read_text(encoding="utf-8")


def test_no_message_hides_from_babel_in_an_f_string():
    catalogue = Catalogue(COURSE, "grader", "de").read()
    for path in COURSE.root.glob("grading/**/*.py"):
        hidden = re.findall(r"\{(?:str\()?tr\('([^']+)'", path.read_text(encoding="utf-8"))
        assert [each for each in hidden if each not in catalogue] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda path: f"{path.parent.name}-{path.name}")
def test_a_page_translates_todays_english(page):
    english = page.with_name(page.name.replace(".de.", ".")).read_text(encoding="utf-8")
    german = page.read_text(encoding="utf-8")
    ending = f"<!-- en: {hashlib.sha256(english.encode()).hexdigest()[:10]} -->"
    assert german.splitlines()[-1] == ending, f"Update {page}, then end it with {ending}"
    assert "ß" not in german


def test_a_new_babel_makes_nothing_stale(monkeypatch):
    monkeypatch.setattr("babel.messages.catalog.VERSION", "99")
    for catalogue in catalogues(COURSE, "de"):
        assert catalogue.compiled() == catalogue.source.with_suffix(".mo").read_bytes()


def test_a_catalogue_may_be_saved_in_any_way(tmp_path):
    ours, copy = Catalogue(COURSE, "course", "de"), Catalogue(Course(tmp_path), "course", "de")
    text = unicodedata.normalize("NFD", ours.source.read_text(encoding="utf-8"))
    copy.source.parent.mkdir(parents=True)
    copy.source.write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert copy.compiled() == ours.compiled()


def test_the_german_keeps_to_its_terms():
    """«1 zu 100» are odds, and not the probability 1/100."""
    wrong = r"Resultat|\b1 zu [\d{k]|Baum zählen|[Ee]iner? Schlange\b(?! in den)|beiden beginnen"
    sources = [catalogue.source for catalogue in catalogues(COURSE, "de")]
    for path in [*PAGES, *sources, *COURSE.root.glob("assignments/*/assignment.toml")]:
        assert re.findall(wrong, path.read_text(encoding="utf-8").replace('"\n"', "")) == [], path


def test_english_is_noticed():
    assert english_in("Gut.\nDid you forget `return`?\nNimm `the`.") == ["Did you forget ?"]
