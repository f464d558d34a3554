"""Advice on a syntax error. The first row whose two patterns fit is used."""

import re
import sys

from ..language import tr, translatable

# A pattern for Python's message, one for the line, and the advice.
_TABLE = [
    (
        "",
        r"^(<{7}|={7}|>{7})",
        translatable("Git left both sides of a merge here. Keep one, and delete the marker lines."),
    ),
    (
        "",
        r"^\s*([!%]|pip3? install)",
        translatable(
            "Delete this line. It is a command for a notebook or a terminal, and not Python."
        ),
    ),
    (
        "",
        r"^\s*(>>>|```)",
        translatable(
            "Delete the signs at the start of this line. They were copied along with the code."
        ),
    ),
    (
        "invalid character",
        "[“”„‘’«»]",
        translatable("These are typographic quotes. Type them again, as \" or '."),
    ),
    (
        "invalid (non-printable )?character",
        "",
        translatable("This character came from pasting. Delete it, and type it again."),
    ),
    (
        "tabs and spaces",
        "",
        translatable(
            "This line and those around it are indented partly with tabs. "
            "Indent each block by four spaces."
        ),
    ),
    (
        "indent",
        r"^ *\t",
        translatable(
            "This line is indented with a tab, and the others with spaces. "
            "Indent each block by four spaces."
        ),
    ),
    (
        "expected an indented block",
        "",
        translatable(
            "After a line that ends in `:`, the next must be further in. "
            "Indent each block by four spaces."
        ),
    ),
    (
        "unexpected indent",
        "",
        translatable(
            "This line is further in than the one before it. Indent each block by four spaces, "
            "and only after a `:`."
        ),
    ),
    (
        "unindent",
        "",
        translatable(
            "This line does not line up with any line above it. Indent each block by four spaces."
        ),
    ),
    (
        "outside function",
        "",
        translatable("This line is not inside the function. Indent it, like the lines above it."),
    ),
    (
        "outside loop|not properly in loop",
        "",
        translatable("This line is not inside a loop. Indent it into one, or use `return`."),
    ),
    ("", r"\belse\s+if\b|\belseif\b", translatable("In Python, `else if` is written `elif`.")),
    (
        "",
        r"^\s*else\b[^:]*\w[^:]*:",
        translatable("`else` takes no condition. Use `elif`, or write only `else:`."),
    ),
    (
        "",
        r"&&|\|\||(^|[\s(])![\w(]",
        translatable("In Python, write `and`, `or` and `not` in place of `&&`, `||` and `!`."),
    ),
    (
        "",
        r"(\+\+|--)\s*;?\s*(#.*)?$",
        translatable("Python has no `++` or `--`. Write `+= 1` or `-= 1`."),
    ),
    ("", r"=<|=>|<>|=!", translatable("The comparisons are written `<=`, `>=` and `!=`.")),
    (
        "",
        r"^\s*(el)?if\b[^#]*[^=!<>]=[^=]|^\s*while\b[^#]*[^=!<>]=[^=]",
        translatable("A comparison is written `==`. A single `=` gives a variable a value."),
    ),
    (
        "cannot assign to",
        "",
        translatable(
            "On the left of `=` there must be a variable, or a position such as `items[i]` in "
            "square brackets."
        ),
    ),
    (
        "Missing parentheses",
        "",
        translatable("`print` is a function, so it needs round brackets: `print(...)`."),
    ),
    (
        "was never closed",
        "",
        translatable("The bracket above the mark is never closed. Add its partner."),
    ),
    (
        "unmatched|does not match opening",
        "",
        translatable(
            "This closing bracket has no partner of its kind. Count the brackets of this line."
        ),
    ),
    (
        "unterminated",
        "",
        translatable("The text that begins here never ends. Add the closing quotes."),
    ),
    ("expected ':'", "", translatable("A colon is missing at the end of this line.")),
    (
        "forgot a comma",
        "",
        translatable("A comma or an operator is missing here, or a bracket is not closed."),
    ),
    (
        "invalid decimal literal",
        "",
        translatable(
            "A name cannot begin with a digit, and a product needs its `*`, as in `2 * x`."
        ),
    ),
    (
        "",
        r"^\s*(If|For|While|Def|Return|Else|Elif|Import)\b",
        translatable("Python's keywords are written in small letters."),
    ),
    (
        "",
        r"^\s*(else|elif)\b.*:",
        translatable("This must line up with its `if`, with only indented lines between them."),
    ),
    ("", r"^\s*//", translatable("In Python, a comment begins with `#`.")),
]
_USUAL = translatable("Look for a missing colon, bracket or quote, here and on the line before.")
_OLD_F_STRING = translatable(
    "Before Python 3.12, the {} of an f-string cannot hold its own kind of quote."
)


def advice_on(message: str, line: str) -> str:
    if "f-string" in message and sys.version_info < (3, 12):
        return tr(_OLD_F_STRING)
    fits = (
        advice
        for said, written, advice in _TABLE
        if re.search(said, message) and re.search(written, line[:500])
    )
    return tr(next(fits, _USUAL))
