"""Confinement for submitted code. docs/safety.md says what it stops and what it does not."""

from .confine import clean_environment, confined, unprotected
from .scratch import disk_used, scratch_folder
from .warm import WarmParent

__all__ = [
    "WarmParent",
    "clean_environment",
    "confined",
    "disk_used",
    "scratch_folder",
    "unprotected",
]
