"""An output folder that holds the given files, without anything being graded."""

from collections.abc import Mapping
from pathlib import Path

from grading.folder import Folder
from grading.handins.handin import Handin
from grading.handins.identity import Identity
from grading.record.entries import Account, Delivery, Sent, Setup
from grading.record.layout import kept_files
from grading.support.files import digest, write_atomically


def folder_with(out: Path, code: Mapping[str, str | bytes]) -> Folder:
    """`code` is each student's model.py. The entries are not saved."""
    folder = Folder(out)
    folder.add([Setup("Regions", assignment="a1")])
    for student, content in code.items():
        hand_in(folder, student, {"model.py": content})
    return folder


def hand_in(folder: Folder, student: str, files: Mapping[str, str | bytes], name: str = "") -> None:
    contents = {n: each.encode() if isinstance(each, str) else each for n, each in files.items()}
    handin = Handin(digests={file: digest(content) for file, content in contents.items()})
    for file, path in kept_files(folder.out, "a1", handin).items():
        write_atomically(path, contents[file], durable=False)
    account = Account("a1", Identity(name or student, folder=student))
    folder.add([Delivery(sent=(Sent(account, handin),), assignment="a1")])
