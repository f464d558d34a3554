"""Where the work may be of someone who seems to have none. While it may, they get no zero."""

from grading.harness.text import some_of
from grading.record.coursework import Coursework, Student
from grading.record.entries import Delivery


def unplaced_files(coursework: Coursework) -> list[str]:
    """Those of each download's last reading that have not become somebody's since."""
    deliveries = coursework.all(Delivery)
    placed = {d for each in deliveries for sent in each.sent for d in sent.handin.digests.values()}
    newest = {each.source: each.unplaced for each in deliveries if each.sent}
    return sorted({p for files in newest.values() for p, d in files.items() if d not in placed})


def loose_ends(coursework: Coursework) -> list[str]:
    """What may be the work of anyone who has none, each with how to settle it."""
    alone = [each for each in coursework.students.values() if each.standing and not each.partners]
    groups = [student.id for student in alone if _is_a_groups(student)]
    strangers = [s.id for s in alone if s.id not in groups and _is_a_strangers(s)]
    ends = [
        (
            unplaced_files(coursework),
            "is nobody's",
            "Give it with --student, or delete it from the download and grade that again",
        ),
        (groups, "is the work of a group whose members are not known", "Name them with --groups"),
        (strangers, "is not on the roster", "Use `celltower merge`, or add them to the roster"),
    ]
    return [f"{some_of(names)} {what}. {advice}." for names, what, advice in ends if names]


def whereabouts(student: Student, ends: list[str]) -> str:
    if alike := " or ".join(sorted(student.person.lookalikes)):
        return f"they may be the same person as {alike}"
    if any(row.is_reopened for row in student.rows):
        return "their attempt was reopened, and the download lacks the one before"
    if unread := [path for each in student.sent for path in each.handin.remarks.left_out]:
        return f"{some_of(sorted(set(unread)))} was not graded"
    return " ".join(ends).removesuffix(".")


def _is_a_groups(student: Student) -> bool:
    newest = student.standing[-1]
    own = (account for account in student.person.accounts if account.key == newest.author)
    return newest.handin.remarks.is_group or any(map(student.person.is_groups, own))


def _is_a_strangers(student: Student) -> bool:
    """A platform's id tells that they are nobody else."""
    has_id = any(a.identity.platform_id.isdecimal() for a in student.person.accounts)
    return student.is_unlisted and not has_id
