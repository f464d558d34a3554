"""The independent answers, and the file that a student with such an answer hands in."""

import re
import textwrap
import tomllib
from pathlib import Path

Answer = dict[str, str]  # the body of each function, and "helpers"

_STUB = re.compile(r"def (\w+)\((?:(?!def ).)*?^( +)(raise NotImplementedError[^\n]*)", re.M | re.S)


def answers() -> dict[str, Answer]:
    return tomllib.loads(Path(__file__).with_name("a1.toml").read_text(encoding="utf-8"))


def filled_in(given: str, answer: Answer) -> str:
    def fill(stub: re.Match[str]) -> str:
        name, indent, placeholder = stub.groups()
        heading = stub[0].removesuffix(indent + placeholder)
        return heading + textwrap.indent(answer.get(name, placeholder), indent)

    helpers = answer["helpers"] + "\n\n\n" if "helpers" in answer else ""
    return _STUB.sub(fill, given).replace("def split_tree", helpers + "def split_tree")
