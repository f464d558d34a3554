"""What goes out, and what never does."""

import codecs
import shutil

import pytest

from grading.harness.course import Course
from grading.harness.errors import UserError
from grading.publish.contents import release_tree

from .helpers import add_notebook, every_object, files, git, read, refs, start_as_student, write

pytestmark = pytest.mark.usefixtures("without_grading")


def test_a_tag_holds_the_students_files_and_no_others(course, target, publish):
    add_notebook(course)
    wanted = {"assignments/a1/hints.de.md", "assignments/a1/bild ä.svg", "tests/a1/data/cases.txt"}
    strays = {
        "assignments/a1/marks.csv",
        "assignments/a1/notebooks/mine.ipynb",
        "tests/a1/notes.txt",
    }
    clutter = {"notes.md", "tests/a1/data/.env", "tests/a1/test_answer.py~", "tests/project/a.py"}
    for path in wanted | strays | clutter:
        write(course / path, "text")
    report = publish("a1")
    assert {path for path in files(target, "a1") if not path.startswith("grading/harness/")} == {
        *("README.md", "README.de.md", "requirements.txt", "pytest.ini"),
        *(
            ".gitignore",
            ".gitattributes",
            ".jupyterlab/pyproject.toml",
            ".jupyterlab/settings.json",
        ),
        *(".github/workflows/score.yml", "digits.py", "grading/__init__.py"),
        "assignments/__init__.py",
        *("assignments/a1/README.md", "assignments/a1/assignment.toml"),
        "assignments/a1/notebooks/halving.ipynb",
        *("tests/__init__.py", "tests/a1/__init__.py", "tests/a1/test_answer.py"),
        *wanted,
    }
    assert ", ".join(sorted(strays)) in report
    for secret in ("secret_of", "notebook secret", "hidden secret", "task of a2"):
        assert secret not in every_object(target)


def test_web_pages_go_out_with_the_toolkit_or_when_a_sheet_names_them(course, target, publish):
    write(course / "assignments/a1/README.md", "[Play](game.html), see toolkit, missing.html.")
    write(course / "assignments/a1/README.de.md", "Öffne `assignments/a1/game.de.html`.")
    wanted = {"assignments/a1/game.html", "assignments/a1/game.de.html"}
    wanted |= {f"assignments/toolkit/page.{ending}" for ending in ("html", "css", "js")}
    for path in [*wanted, "assignments/a1/answers.html"]:
        write(course / path, "text")
    assert "assignments/a1/answers.html" in publish("a1")
    assert wanted <= set(files(target, "a1"))
    assert "assignments/a1/answers.html" not in files(target, "a1")


def test_links_are_left_out(course, target, publish):
    write(course / "private/plan.py", "the final exam")
    (course / "tests/a1/plan.py").symlink_to(course / "private/plan.py")
    (course / "tests/a1/data").symlink_to(course / "private")
    assert "tests/a1/plan.py" in publish("a1")
    assert "the final exam" not in every_object(target)


def test_a_course_gets_the_packages_that_it_names_or_imports(course):
    def given(*names):
        tree = release_tree(Course(course), list(map(Course(course).assignment, names)))
        return (tree["requirements.txt"] + tree[".gitignore"]).decode().split()

    [first, *_] = Course(course).assignments()
    assert not [word for word in given(first.name) if "networkx" in word or "puzzle" in word]
    write(first.tests / "graphs.py", "import networkx\nimport pytest\n")
    assert given(first.name).count("networkx") == 1 and "pytest" not in given(first.name)
    write(course / "assignments/requirements.txt", "networkx>=3\n")
    write(course / "assignments/gitignore.txt", "drawing-*.svg\n")
    assert {"networkx>=3", "drawing-*.svg"} <= set(given(first.name)) - {"networkx"}
    assert "networkx" not in given(first.name)


def test_a_teacher_adds_requirements(course, target, publish):
    write(course / "assignments/requirements.txt", "sympy\n")
    publish("a1")
    assert {"sympy", "pytest>=8.4"} <= set(git(target, "show", "a1:requirements.txt").splitlines())


def test_the_solution_branch_goes_no_further_than_asked(course, target, publish):
    write(course / "solutions/extras/a1/release.txt", "# Other ways\r\nsolutions\\ways\\\r\n")
    for path in ("extras/a1/more.md", "extras/a2/more.md", "ways/shift.py", "samples/wrong.py"):
        write(course / "solutions" / path, "text")
    publish("a2", "a1")
    assert {path for path in files(target, "solution") if path.startswith("solutions/")} == {
        *("solutions/__init__.py", "solutions/digits.py"),
        *("solutions/extras/a1/more.md", "solutions/ways/shift.py"),
    }
    assert "secret_of_a1" in every_object(target)
    assert "secret_of_a2" not in every_object(target)
    assert "secret_of" not in git(target, "log", "--patch", "--tags", "main")


@pytest.mark.parametrize("line", ["solutions/missing", "solutions/../tests", "/etc", "tests"])
def test_a_wrong_line_in_the_release_list_is_named(course, publish, line):
    write(course / "solutions/extras/a1/release.txt", line)
    with pytest.raises(UserError, match="release.txt"):
        publish("a1", "a1")


def test_asking_for_a_solution_that_is_not_out_costs_no_work(target, publish, tmp_path):
    publish("a2", "a1")
    student = start_as_student(target, tmp_path / "student", "a2")
    write(student / "vowels.py", "mine")
    with pytest.raises(AssertionError, match="did not match"):
        git(student, "checkout", "origin/solution", "vowels.py")
    assert read(student / "vowels.py") == "mine"


def test_the_commits_depend_on_the_sources_alone(course, target, publish, tmp_path, monkeypatch):
    publish("a1")
    publish("a2", "a1")
    other = shutil.copytree(course, tmp_path / "on windows")
    for path in [*other.rglob("*.py"), *other.rglob("*.md"), *other.rglob("*.toml")]:
        path.write_bytes(codecs.BOM_UTF8 + path.read_bytes().replace(b"\n", b"\r\n"))
        path.chmod(0o755)
    write(
        tmp_path / "config",
        "[core]\nautocrlf = true\n[user]\nname = Teacher\n[commit]\ngpgSign = true\n"
        "[push]\ngpgSign = true\n[i18n]\ncommitEncoding = latin1\n[init]\ndefaultBranch = trunk\n",
    )
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2031-05-05T05:05:05+0900")
    monkeypatch.setenv("TZ", "Asia/Tokyo")
    publish("a2", "a1", to=tmp_path / "second.git", root=other)
    assert refs(tmp_path / "second.git") == refs(target)
