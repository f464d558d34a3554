"""nbgrader's markers, which set solutions and hidden tests apart in code and notebooks alike."""

import re
from collections.abc import Callable
from dataclasses import dataclass

SOLUTION, HIDDEN_TESTS = "SOLUTION", "HIDDEN TESTS"
_MARKER = re.compile(rf"^.*(BEGIN|END) ({SOLUTION}|{HIDDEN_TESTS}).*\n?", re.MULTILINE)
# These also find near misses, which would pass to students with all that they enclose.
_MEANT_IN_A_FILE = re.compile(r"#.*\b(BEGIN|END)\s+SOLUTION", re.IGNORECASE)
_MEANT_IN_A_CELL = re.compile(
    r"(?:BEGIN|END) (?:SOLUTION|HIDDEN TESTS)"
    r"|###\s*(?:BEGIN|END)\b.*|(?i:#\s*(?:BEGIN|END)[\s_-]*(?:SOLUTION|HIDDEN).*)"
)
_SCHEME = re.compile("(BEGIN|END) MARK SCHEME")
_ROLES = {SOLUTION: "answer", HIDDEN_TESTS: "test"}


@dataclass(frozen=True)
class Block:
    kind: str
    start: int
    opening: str  # the whole line, like `closing`
    body: str
    closing: str

    @property
    def end(self) -> int:
        return self.start + len(self.opening + self.body + self.closing)

    @property
    def indent(self) -> str:
        return self.opening.removesuffix(self.opening.lstrip(" \t"))


def blocks(text: str, kind: str | None = None) -> list[Block]:
    """Of one kind, or of both."""
    found, begun = [], None
    for marker in (each for each in _MARKER.finditer(text) if kind in (None, each[2])):
        if begun and begun[2] != marker[2]:
            continue  # inside a block, the other kind's markers are part of its text
        if marker[1] == "BEGIN":
            begun = marker
        elif begun:
            body = text[begun.end() : marker.start()]
            found.append(Block(marker[2], begun.start(), begun[0], body, marker[0]))
            begun = None
    return found


def replace_blocks(text: str, new: Callable[[Block], str], kind: str | None = None) -> str:
    for block in reversed(blocks(text, kind)):
        text = text[: block.start] + new(block) + text[block.end :]
    return text


def is_well_marked_file(code: str) -> bool:
    lines = [line.strip() for b in blocks(code, SOLUTION) for line in (b.opening, b.closing)]
    is_exact = set(lines) == {f"### BEGIN {SOLUTION}", f"### END {SOLUTION}"}
    return is_exact and len(lines) == len(_MEANT_IN_A_FILE.findall(code))


def check_cell(source: str, role: str | None) -> None:
    """Raises ValueError unless the markers are right for a cell of this role."""
    if sides := _SCHEME.findall(source):
        if role != "task":
            raise ValueError("a MARK SCHEME belongs in a cell that is a 'Manually graded task'")
        if sides != ["BEGIN", "END"] * (len(sides) // 2):
            raise ValueError(
                "the markers do not pair up; write 'BEGIN MARK SCHEME', then 'END MARK SCHEME'"
            )
        source = _SCHEME.sub("", source)
    meant = [marker.strip("# ") for marker in _MEANT_IN_A_CELL.findall(source)]
    for kind, owner in _ROLES.items():
        if role != owner and f"BEGIN {kind}" in meant:
            raise ValueError(f'BEGIN {kind} belongs in a cell that opens with {owner}="id"')
    kind = HIDDEN_TESTS if role == "test" else SOLUTION
    if meant != [f"BEGIN {kind}", f"END {kind}"] * (len(meant) // 2):
        raise ValueError(
            f"the markers do not pair up; write '### BEGIN {kind}', then '### END {kind}'"
        )
