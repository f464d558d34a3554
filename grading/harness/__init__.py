"""Runs graded tests against a student's work.

A test asks for the `student` fixture (code/student.py), and raises a Mistake (answer.py).

    course.py   the manifests            causes/   why code failed
    code/       grading a code file      replay/   stepping through a failure
    notebooks/  grading notebooks        report/   results, and the score table
    limits/     time, memory and disk    worker/   the student's side of the process boundary
"""

from .answer import Answer, Mistake
from .language import tr, tr_count

__all__ = ["Answer", "Mistake", "tr", "tr_count"]
