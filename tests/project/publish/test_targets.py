"""Every kind of target, and that a failure leaves it as it was."""

import socket

import pytest

from grading.harness.errors import UserError
from grading.publish.git import Repository

from .helpers import every_object, git, refs, save, snapshot, write

pytestmark = pytest.mark.usefixtures("without_grading")


@pytest.mark.parametrize("init", [None, ["--bare"], []], ids=["folder", "bare", "working tree"])
def test_a_clone_of_what_was_empty_shows_the_latest_tag(target, publish, tmp_path, init):
    target.mkdir()
    if init is not None:
        git(target, "init", "--initial-branch=master", *init)
    publish("a1")
    publish("a2", "a1")
    git(tmp_path, "clone", target, "clone")
    assert git(tmp_path / "clone", "branch", "--show-current") == "main"
    assert (tmp_path / "clone/vowels.py").is_file()
    assert not (tmp_path / "clone/solutions").exists()


def test_a_remote_is_found_by_its_name(course, publish, tmp_path):
    folder = tmp_path / "new/Klasse 3ä"
    git(course, "init")
    git(course, "remote", "add", "class", folder.as_uri())
    publish("a1", to="class")
    assert set(refs(folder)) == {"a1", "main"}


def test_a_remote_whose_default_branch_is_wrong_gets_advice(target, publish, tmp_path, monkeypatch):
    git(tmp_path, "init", "--bare", "--initial-branch=master", target)
    write(tmp_path / "config", f'[url "{tmp_path.as_uri()}/"]\ninsteadOf = school:\n')
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
    assert "Make main the default" in publish("a1", to="school:class.git")
    git(target, "symbolic-ref", "HEAD", "refs/heads/main")
    assert "Make main the default" not in publish("a2", to="school:class.git")
    assert set(refs(target)) == {"a1", "a2", "main"}


def test_the_own_clone_gets_only_tags_and_the_solution_branch(course, publish):
    git(course, "init", "--initial-branch=main")
    save(course)
    git(course, "tag", "autumn")
    write(course / "notes.txt", "not committed")
    before = refs(course)
    said = publish("a1", "a1", to=course)
    assert "history holds the solutions" in said and "Students" not in said
    assert "up to date" in publish("a1", "a1", to=course)
    assert before.items() < refs(course).items()
    assert refs(course).keys() - before.keys() == {"a1", "solution"}
    assert git(course, "status", "--short", "--branch") == "## main\n?? notes.txt"


@pytest.mark.parametrize("taken", [("tag", "a1"), ("branch", "solution")])
def test_a_name_that_the_teacher_uses_is_not_taken_over(course, publish, taken):
    git(course, "init")
    save(course)
    git(course, *taken)
    before = snapshot(course / ".git")
    with pytest.raises(UserError, match=f"{taken[1]} that publishing did not make"):
        publish("a1", "a1", to=course)
    assert snapshot(course / ".git") == before


@pytest.mark.parametrize("is_repository", [True, False])
def test_a_target_that_holds_something_else_is_refused(target, publish, is_repository):
    write(target / "thesis.txt", "text")
    if is_repository:
        git(target, "init")
        save(target)
    before = snapshot(target)
    with pytest.raises(UserError, match="not this course's" if is_repository else "new or empty"):
        publish("a1")
    assert snapshot(target) == before


def test_an_unreachable_remote_is_named(publish):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"git://127.0.0.1:{deaf.getsockname()[1]}/class.git"
        with pytest.raises(UserError, match=f"cannot read {url}. Check the address"):
            publish("a1", to=url)


def test_if_one_ref_is_rejected_none_goes_out(target, publish):
    publish("a1")
    write(target / "hooks/update", '#!/bin/sh\ntest "$1" != refs/heads/main\n')
    (target / "hooks/update").chmod(0o755)
    before = refs(target)
    with pytest.raises(UserError, match="hook declined"):
        publish("a2")
    assert refs(target) == before


def test_an_interruption_leaves_no_half_repository(publish, tmp_path, monkeypatch):
    lines = Repository.lines

    def interrupted_after_push(repository, *arguments):
        result = lines(repository, *arguments)
        if arguments[0] == "push":
            raise KeyboardInterrupt
        return result

    monkeypatch.setattr(Repository, "lines", interrupted_after_push)
    with pytest.raises(KeyboardInterrupt):
        publish("a1", to=tmp_path / "new/class.git")
    assert [path.name for path in tmp_path.iterdir()] == ["course"]


def test_a_dry_run_lists_the_files_and_sends_none(target, publish):
    assert "  digits.py\n" in publish("a1", dry_run=True)
    assert not target.exists()
    publish("a1")
    report = publish("a2", "a1", dry_run=True)
    assert {"tag a2:", "  vowels.py", "branch solution:"} <= set(report.splitlines())
    assert "task of a2" not in every_object(target)
