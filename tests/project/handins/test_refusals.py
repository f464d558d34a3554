import os
import random
import stat
import zipfile

import pytest

from grading.handins import archives
from grading.handins import files as entries

from .samples import code, folder, write, zip_file, zipped

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")


def link(name):
    member = zipfile.ZipInfo(name)
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return member


def nested(depth):
    return zipped({"inner.zip": nested(depth - 1)} if depth > 1 else {"model.py": "deep"})


def locked():
    content = bytearray(zipped({"model.py": "secret"}))
    content[content.index(b"PK\x01\x02") + 8] |= 1
    return bytes(content)


@pytest.fixture
def refusal(gather, tmp_path, monkeypatch):
    """Why `trouble` is refused, with small limits. The classmate must be unharmed."""
    monkeypatch.setattr(archives, "MAX_UNPACKED_MEGABYTES", 2)
    monkeypatch.setattr(archives, "MAX_FILES", 50)
    monkeypatch.setattr(archives, "MAX_ZIP_MEMBERS", 100)
    monkeypatch.setattr(entries, "MAX_FILE_MEGABYTES", 1)

    def refusal(files, build=folder):
        found = gather(build(tmp_path / "class", {"fine/model.py": "fine", **files}))
        assert set(found) == {"fine", "trouble"} and code(found["fine"]) == "fine"
        assert not found["trouble"].files and not found["trouble"].missing
        return found["trouble"].refusal

    return refusal


TROUBLE = {
    "climbs": (zipped({"model.py": "", "../../canary": ""}), "leads out"),
    "climbs on Windows": (zipped({"model.py": "", "..\\.canary": ""}), "leads out"),
    "absolute": (zipped({"/canary/model.py": ""}), "leads out"),
    "drive": (zipped({"C:\\canary\\model.py": ""}), "leads out"),
    "link": (zipped({link("model.py"): "../fine/model.py"}), "symbolic link"),
    "nested": (nested(4), "more than 3 deep"),
    "deep": (zipped({"a/" * 2000 + "model.py": ""}), "folders deep"),
    "swells": (zipped({"model.py": "", "padding": bytes(3 * 2**20)}), "more than 2 MB"),
    "large file": (zipped({"model.py": bytes(2**20 + 1)}), "larger than 1 MB"),
    "many files": (zipped({f"{n}": "" for n in range(51)}), "more than 50 files"),
    "much clutter": (zipped({f".venv/{n}": "" for n in range(101)}), "more than 100 files"),
    "many zips": (zipped({f"{n}.zip": "" for n in range(31)}), "more than 30 zips"),
    "locked": (locked(), "password"),
    "bzip2": (zipped({"model.py": ""}, zipfile.ZIP_BZIP2), "Deflate"),
    "cut off": (zipped({"model.py": ""})[:50], "damaged"),
}


@pytest.mark.parametrize("build", [folder, zip_file])
@pytest.mark.parametrize("kind", TROUBLE)
def test_a_bad_zip_is_refused_for_that_student_alone(refusal, build, kind):
    content, reason = TROUBLE[kind]
    assert reason in refusal({"trouble/work.zip": content}, build)


def test_a_path_that_leaves_the_class_zip(refusal, tmp_path):
    assert "leads out" in refusal({"trouble/../../canary": ""}, zip_file)
    assert not list(tmp_path.parent.rglob("canary"))


def test_another_kind_of_archive(refusal):
    assert "only zip" in refusal({"trouble.tar.gz": ""})


@posix_only
@pytest.mark.parametrize("place", ["trouble", "trouble/model.py", "trouble/sub", "trouble/.git"])
def test_a_link_on_disk_is_never_followed(refusal, tmp_path, place):
    canary = write(tmp_path / "canary" / "model.py", "secret")
    path = tmp_path / "class" / place
    path.parent.mkdir(parents=True)
    path.symlink_to(canary if path.suffix else canary.parent)
    assert "symbolic link" in refusal({})


@posix_only
def test_a_pipe_is_not_opened(refusal, tmp_path):
    (tmp_path / "class/trouble").mkdir(parents=True)
    os.mkfifo(tmp_path / "class/trouble/model.py")
    assert "not an ordinary file" in refusal({})


def test_what_is_within_the_limits_is_graded(gather, tmp_path):
    files = {
        "deep/work.zip": nested(3),
        "environment/work.zip": zipped({"model.py": "", link(".venv/bin/python"): "python3"}),
        "spare/model.py": "",
        "spare/broken.zip": "",
    }
    found = gather(folder(tmp_path, files))
    assert all(list(each.files) == ["model.py"] for each in found.values())
    assert "damaged" in found["spare"].warnings[0]


def test_no_damage_to_a_zip_stops_the_class(gather, tmp_path):
    whole, dice = zipped({"ü/model.py": "work" * 9, "in.zip": nested(1)}), random.Random(1)
    for number in range(400):
        content = bytearray(whole)
        for place in dice.sample(range(len(content)), 3):
            content[place] = dice.choice([0, 255, dice.randrange(256)])
        write(tmp_path / f"{number}.zip", bytes(content))
    found = gather(tmp_path)
    assert len(found) == 400
    assert {code(each) for each in found.values() if each.files} == {"work" * 9, "deep"}
