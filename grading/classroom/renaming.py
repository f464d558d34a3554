"""Gives an assignment another name in a class's record, and moves its files."""

import json
import shutil
from contextlib import suppress

from grading.folder import Folder
from grading.record.adding.scores import check_name
from grading.record.entries import Renaming
from grading.record.layout import TOLD, Layout
from grading.support.files import write_atomically


def rename(folder: Folder, old: str, new: str) -> None:
    """Copies come first and the old files go last, so that a kill loses nothing."""
    out = folder.out
    folder.school.coursework(old)
    check_name(folder.school, new, may_exist=False)
    folder.take_typed()
    folder.save()
    tops = [out / top for top in ("handins", "results", "source", "feedback")]
    for top in (top for top in tops if (top / old).is_dir()):
        shutil.copytree(top / old, top / new, dirs_exist_ok=True)
    folder.add([Renaming(old, new)])
    folder.save()
    with suppress(FileNotFoundError, ValueError, KeyError):
        told = json.loads((out / TOLD).read_bytes())
        told[new] = told.pop(old)
        write_atomically(out / TOLD, json.dumps(told).encode())
    layout = Layout(out, old)
    for student in layout.students():
        layout.forget(student)
    for top in tops:
        shutil.rmtree(top / old, ignore_errors=True)
    for page in (layout.class_page, layout.similar_page, layout.similar_table):
        page.unlink(missing_ok=True)
