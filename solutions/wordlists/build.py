"""Rebuilds the word lists in assignments/toolkit/wordlists/. On Debian 12:

apt-get install --no-install-recommends scowl tanglet-data
pip install wordfreq==3.1.1
python -m solutions.wordlists.build
"""

import argparse
import fnmatch
import gzip
import re
import tomllib
from collections.abc import Iterable
from pathlib import Path

from wordfreq import zipf_frequency  # type: ignore[import-not-found, unused-ignore]

from assignments.toolkit.words import FOLDER, SIZES, normalise

# A Zipf frequency of 4 means ten times in a million words. After lowering one of these, read
# through the words that join the common list: left_out.toml covers only the present ones.
COMMON_FROM = {"en": 4.3, "de": 4.2}
SCOWL_COMMON, SCOWL_KNOWN = 20, 60  # SCOWL sorts words into levels, from 10 (everyday) to 95


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild the word lists.")
    parser.add_argument("share", nargs="?", type=Path, default="/usr/share", help="the sources")
    share = parser.parse_args().share
    scowl, tanglet = share / "dict/scowl", share / "tanglet/gamedata/de/words"
    if not (scowl.is_dir() and tanglet.is_file()):
        parser.error(f"Install scowl and tanglet-data first: {share} lacks one of them.")
    everyday = english(scowl, SCOWL_COMMON, ["english", "american"])
    write("en", everyday, english(scowl, SCOWL_KNOWN, ["english", "american", "british"]))
    attested = german(tanglet)
    write("de", attested, attested)


def english(scowl: Path, up_to_level: int, spellings: list[str]) -> set[str]:
    """SCOWL keeps names and abbreviations in other files than these."""
    files = [path for spelling in spellings for path in scowl.glob(f"{spelling}-words.*")]
    chosen = [path for path in files if int(path.suffix[1:]) <= up_to_level]
    return playable(word for path in chosen for word in path.read_text("utf-8").split())


def german(tanglet: Path) -> set[str]:
    """The source has every form that grammar allows. Keep those that people really write."""
    words = playable(gzip.decompress(tanglet.read_bytes()).decode("utf-8").split())
    return {word for word in words if zipf_frequency(word, "de") > 0}


def playable(words: Iterable[str]) -> set[str]:
    spelled = map(normalise, words)
    return {word for word in spelled if len(word) in SIZES and re.fullmatch("[a-zäöü]+", word)}


def write(language: str, candidates: set[str], known: set[str]) -> None:
    left_out = tomllib.loads(Path(__file__).with_name("left_out.toml").read_text("utf-8"))[language]
    for pattern in left_out["offensive"].split():
        known = known.difference(fnmatch.filter(known, pattern))
    suitable = (candidates & known).difference(left_out["not_drawn"].split())
    common = {word for word in suitable if zipf_frequency(word, language) >= COMMON_FROM[language]}
    for kind, words in (("common", common), ("rarer", known - common)):
        path = FOLDER / f"{language}-{kind}.txt"
        path.write_text("\n".join(sorted(words)) + "\n", "utf-8", newline="\n")
        print(f"{path.name}: {len(words)} words")


if __name__ == "__main__":
    main()
