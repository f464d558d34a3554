"""Runs graded tests against a student's work. Students receive this folder, and no other.

A test asks for the `student` fixture (execution/student.py), and raises a Mistake (answer.py).
docs/development.md follows one call through the folders.
"""

from .answer import Answer, Mistake
from .language import tr, tr_count

__all__ = ["Answer", "Mistake", "tr", "tr_count"]
