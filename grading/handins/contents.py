"""What a file holds, whatever its name says."""

from grading.harness.answer import Mistake
from grading.harness.notebooks.cells import TooManyCells, parse_cells
from grading.harness.notebooks.statements import as_python
from grading.harness.text import decode

_DOCUMENTS = ("<!", "<html", "<?xml", "{\\rtf", "%pdf")  # how they begin


def is_notebook(content: bytes) -> bool:
    try:
        parse_cells(content)
    except Mistake as mistake:
        return isinstance(mistake, TooManyCells)
    return True


def is_plain_text(content: bytes) -> bool:
    text = decode(content)
    return "\0" not in text and not text.lstrip().lower().startswith(_DOCUMENTS)


def as_code(content: bytes) -> bytes:
    """The code cells of a notebook. Anything else stays as it is."""
    try:
        cells = parse_cells(content)
    except Mistake:
        return content
    return "\n\n".join(as_python(cell.source) for cell in cells if cell.kind == "code").encode()
