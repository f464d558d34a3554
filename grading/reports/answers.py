"""A written answer as it is shown: text that stays text, and the pictures that were pasted in."""

import json
import re
from contextlib import suppress
from pathlib import Path

from grading.harness.language import tr
from grading.harness.notebooks.cells import as_cell
from grading.harness.text import decode, printable

_PICTURE_MARKUP = re.compile(r"!\[[^\]\n]*\]\((?:attachment|data):[^)\n]*\)?")
# No SVG, which can hold a script.
_DATA = re.compile(r"data:image/(?:png|jpeg|gif|webp);base64,[A-Za-z0-9+/=]+")
_MAX_PICTURES = 10


def answer_text(text: str) -> str:
    return printable(_PICTURE_MARKUP.sub(tr("[picture]"), text))


def answer_pictures(text: str, notebook: Path | None) -> list[str]:
    """As data URLs, from the cells of the handed-in notebook that the answer came from."""
    found = []
    if notebook and _PICTURE_MARKUP.search(text):
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            for cell in json.loads(decode(notebook.read_bytes()), strict=False)["cells"]:
                if (start := as_cell(cell).written_text[:200]) and start in text:
                    found += _DATA.findall("".join(cell["source"]))
                    found += [
                        f"data:{kind};base64,{''.join(''.join(data).split())}"
                        for bundle in (cell.get("attachments") or {}).values()
                        for kind, data in bundle.items()
                    ]
    return [url for url in found if _DATA.fullmatch(url)][:_MAX_PICTURES]
