"""What our libraries would import, and we have no use for."""

import sys


def import_less() -> None:
    """Jupyter's jsonschema would spend over a second on an optional URL grammar."""
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
