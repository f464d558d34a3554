import os
import subprocess
from datetime import UTC, datetime

import pytest

from grading.handins.download import read_one

from .samples import STARTER, code, folder, snapshot, write


def git(repository, *arguments, day=1):
    date = f"2026-03-{day:02}T12:00:00Z"
    settings = {"GIT_COMMITTER_DATE": date, "GIT_CONFIG_GLOBAL": os.devnull}
    command = ["git", "-c", "user.name=student", "-c", "user.email=student@example.org"]
    return subprocess.run(
        [*command, *map(str, arguments)],
        cwd=repository,
        env=os.environ | settings,
        check=True,
        capture_output=True,
        encoding="utf-8",
    ).stdout.strip()


def commit(repository, files, day):
    git(folder(repository, files), "add", ".")
    git(repository, "commit", "-m", "Work", day=day)
    return git(repository, "rev-parse", "HEAD")


def pushed(path, branch="dev"):
    """The stub on main, which is checked out, and the work on another branch."""
    path.mkdir(parents=True)
    git(path, "init", "--initial-branch=main", "--template=")
    commit(path, {"model.py": "stub"}, day=1)
    git(path, "switch", "-c", branch)
    commit(path, {"model.py": "work"}, day=2)
    tip = commit(path, {"diary.txt": "later"}, day=9)
    git(path, "switch", "main")
    commit(path, {"news.txt": "from the teacher"}, day=20)
    return tip


@pytest.mark.parametrize(
    ("branch", "options", "target"),
    [
        ("dev", [], "a1-clone"),
        ("my-work", [], "a1-clone"),
        ("dev", ["--bare"], "a1-clone"),
        ("dev", [], "a1-clone/course"),
        ("dev", ["--depth=2", "--branch=dev"], "a1-clone"),
    ],
)
def test_a_clone_is_graded_on_the_students_branch(gather, tmp_path, branch, options, target):
    tip = pushed(tmp_path / "remote", branch)
    git(tmp_path, "clone", *options, (tmp_path / "remote").as_uri(), f"class/{target}")
    before = snapshot(tmp_path)
    found = gather(tmp_path / "class")["a1-clone"]
    assert (code(found), found.commit, found.warnings) == ("work", tip, ())
    assert found.time == datetime(2026, 3, 2, 12, tzinfo=UTC) and found.time_is_claim
    assert snapshot(tmp_path) == before


def test_work_on_two_branches_needs_a_look(gather, tmp_path):
    pushed(tmp_path / "both")
    commit(tmp_path / "both", {"model.py": "other"}, day=21)
    found = gather(tmp_path)["both"]
    assert code(found) == "work" and "other work on main" in found.warnings[0]


def test_uncommitted_work_is_graded_as_it_is(gather, tmp_path):
    pushed(tmp_path / "unsaved")
    write(tmp_path / "unsaved/model.py", "newest")
    found = gather(tmp_path)["unsaved"]
    assert (code(found), found.commit) == ("newest", "") and "not committed" in found.warnings[0]


def test_one_folder_is_checked_as_it_is_on_disk(tmp_path):
    pushed(tmp_path / "own")
    assert code(read_one(tmp_path / "own", STARTER, tmp_path / "staging").handin) == "stub"


def test_a_repositorys_config_is_never_read(gather, tmp_path):
    pushed(tmp_path / "configured")
    write(tmp_path / "configured/.git/config", "[git stops at this line")
    assert code(gather(tmp_path)["configured"]) == "work"


def test_a_repository_cannot_borrow_a_classmates_objects(gather, tmp_path):
    tip = pushed(tmp_path / "honest")
    files = {"HEAD": tip, "objects/info/alternates": str(tmp_path / "honest/.git/objects")}
    folder(tmp_path / "borrows/.git", files)
    found = gather(tmp_path)
    assert "alternates" in found["borrows"].refusal and code(found["honest"]) == "work"


def test_a_list_of_urls(gather, tmp_path):
    tips = [pushed(tmp_path / name) for name in ("first", "second")]
    git(tmp_path, "init", "--bare", "empty.git")
    base = tmp_path.as_uri()
    lines = ["# a1", f"{base}/first", f"{base}/first/", f"Has Name;{base}/second", ""]
    lines += ["empty.git", f"{base}/gone.git"]
    found = gather(write(tmp_path / "urls.txt", "\r\n".join(lines).encode("utf-16")))
    assert set(found) == {"first", "Has_Name", "empty", "gone"}
    assert [found["first"].commit, found["Has_Name"].commit] == tips
    assert found["empty"].missing and "git clone failed" in found["gone"].refusal


def test_forks_are_named_after_their_owners(gather, tmp_path, monkeypatch):
    pushed(tmp_path / "forker/course")
    urls = ["https://git.example/forker/course/tree/dev", "git@git.example:absent/course.git"]
    # git turns both addresses into local folders, so nothing leaves this computer.
    local = f'[url "{tmp_path.as_uri()}/"]\n'
    local += "insteadOf = https://git.example/\ninsteadOf = git@git.example:\n"
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(write(tmp_path / "config", local)))
    found = gather(write(tmp_path / "urls.txt", "\n".join(urls)))
    assert code(found["forker-course"]) == "work" and found["absent-course"].refusal


def test_the_published_solution_is_never_taken_for_the_students_work(gather, tmp_path):
    pushed(tmp_path / "remote", "solution")
    git(tmp_path, "clone", (tmp_path / "remote").as_uri(), "class/never_pushed")
    found = gather(tmp_path / "class")["never_pushed"]
    assert (code(found), found.warnings) == ("stub", ())
