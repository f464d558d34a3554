"""confinement for submitted code. docs/safety.md says what it stops and what it does not."""

from .confine import can_guard, clean_environment, confined, unprotected
from .launch import family
from .scratch import disk_used, scratch_folder
from .warm import WarmParent

__all__ = [
    "WarmParent",
    "can_guard",
    "clean_environment",
    "confined",
    "disk_used",
    "family",
    "scratch_folder",
    "unprotected",
]
