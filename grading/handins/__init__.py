"""From what the platform gave the teacher to one `Handin` per student or group."""

from grading.harness.old_names import old_names

from .collecting import collect, find_files
from .handin import Handin

__all__ = ["Handin", "collect", "find_files"]
__getattr__ = old_names(__name__)
