"""From what the platform gave the teacher to one `Handin` per student or group."""

from .collecting import Download, find_files, read_handins
from .handin import Handin

__all__ = ["Download", "Handin", "find_files", "read_handins"]
