"""A tiny course, and git as teachers and students use it."""

import subprocess

from grading.course.build import build
from grading.harness.course import Course

FILES = {"a1": "digits.py", "a2": "vowels.py", "a3": "primes.py"}
REFERENCE = '''"""The task of {name}."""


def answer(number):
    """Double it."""
    ### BEGIN SOLUTION
    first_secret_of_{name} = [number for _ in range(2)]
    second_secret_of_{name} = sum(first_secret_of_{name})
    third_secret_of_{name} = int(second_secret_of_{name})
    return third_secret_of_{name}
    ### END SOLUTION
'''
MANIFEST = """title = "Doubling"
file = "{file}"

[[step]]
function = "answer"
title = "Double"
tests = {{ test_answer = 2 }}
"""
TEST = """def test_answer(student):
    assert student.call("answer", 4).value == 8
"""
NOTEBOOK = """# Halving

```python answer="halve"
def halve(number):
    ### BEGIN SOLUTION
    return number / len("notebook secret".split())
    ### END SOLUTION
```

```python test="halve_check" points=1
assert halve(2) == 1
### BEGIN HIDDEN TESTS
assert halve(1234567890) == 617283945, "hidden secret"
### END HIDDEN TESTS
```
"""


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="\n")


def read(path):
    return path.read_text(encoding="utf-8")


def edit(path, old, new):
    assert old in read(path)
    write(path, read(path).replace(old, new))


def make_course(root):
    for package in ("assignments", "solutions", "tests", "assignments/toolkit"):
        write(root / package / "__init__.py", "")
    for name, file in FILES.items():
        write(root / "solutions" / file, REFERENCE.format(name=name))
        write(root / "assignments" / name / "assignment.toml", MANIFEST.format(file=file))
        write(root / "assignments" / name / "README.md", f"# Übung {name}\n")
        write(root / "tests" / name / "__init__.py", "")
        write(root / "tests" / name / "test_answer.py", TEST)
    build(Course(root))
    return root


def add_notebook(root):
    write(root / "solutions/notebooks/a1/halving.md", NOTEBOOK)
    build(Course(root))


def git(folder, *arguments):
    identity = ["-c", "user.name=Student", "-c", "user.email=student@example.invalid"]
    done = subprocess.run(["git", "-C", folder, *identity, *arguments], capture_output=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.decode(errors="replace").strip()


def refs(repository):
    lines = git(repository, "for-each-ref", "--format=%(refname:short) %(objectname)").splitlines()
    return dict(map(str.split, lines))


def files(repository, ref):
    return set(git(repository, "ls-tree", "-r", "-z", "--name-only", ref).strip("\0").split("\0"))


def every_object(repository):
    """Whether or not a ref leads to it."""
    return git(repository, "cat-file", "--batch-all-objects", "--batch")


def start_as_student(target, folder, tag="a1"):
    git(target.parent, "clone", target, folder)
    for line in ("fetch --all --tags", f"checkout tags/{tag}", "switch -c dev"):
        git(folder, *line.split())
    return folder


def save(folder):
    git(folder, "add", "--all")
    git(folder, "commit", "-m", "Work")


def merge(folder, tag):
    git(folder, "fetch", "--all", "--tags")
    git(folder, "merge", "--no-edit", tag)


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}
