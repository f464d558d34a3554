"""Results by student. `storage.save` takes them into the folder, where they are kept by work."""

import json
import shutil
from contextlib import suppress

from grading.files import write_atomically
from grading.folder import Folder
from grading.migration.records import result_file
from grading.run import fingerprint as fingerprints
from grading.run.result import Result
from grading.run.store import FORMAT, Store, read_result


def load_result(self: Store, student: str, fingerprint: str | None = None) -> Result | None:
    path = result_file(self.out, self.assignment, student)
    if result := read_result(path):
        is_same = fingerprint in (None, json.loads(path.read_bytes()).get("fingerprint"))
        return result if is_same and not (fingerprint and result.grader_fault) else None
    folder = Folder(self.out)
    coursework = folder.school.assignments.get(self.assignment)
    if not coursework or student not in coursework.students:
        return None
    mark = folder.scoring(self.assignment).mark(coursework.students[student])
    if fingerprint is None or not (mark.result and mark.handin.is_kept):
        return None if fingerprint else mark.result
    is_same = fingerprint == fingerprints.of_submission(coursework.setup.tests, mark.handin.files)
    return mark.result if is_same and not mark.result.grader_fault else None


def save_result(self: Store, student: str, fingerprint: str, result: Result) -> None:
    for name, text in result.autograded.items():
        write_atomically(self.autograded(student) / name, text.encode())
    data = {"format": FORMAT, "fingerprint": fingerprint} | result.to_json()
    write_atomically(result_file(self.out, self.assignment, student), json.dumps(data).encode())


def copy_result(self: Store, student: str, to: str) -> None:
    if result := load_result(self, student):
        save_result(self, to, "", result)
        with suppress(FileNotFoundError):
            shutil.copytree(self.autograded(student), self.autograded(to), dirs_exist_ok=True)
