"""Every public name of an earlier release keeps working. Nothing else of ours uses this folder.

This says where each name has gone. The other files hold those that have no place in today's design.
"""

from grading.harness import language
from grading.harness.old_names import ELSEWHERE, GONE, MEMBERS, restore


def _in(module: str, names: str) -> dict[str, str]:
    return {name: f"grading.{module}:{name}" for name in names.split()}


_GONE = {
    "exports.spreadsheet": "spreadsheet",
    "exports.platforms": "handins.platforms.canvas handins.platforms.moodle",
    "gradebook.keeping": "compat.gradebook",
    "gradebook.marks": "marks.mark",
    "gradebook.own_marks": "migration.own_marks compat.gradebook",
    "gradebook.reading": "compat.entries compat.gradebook",
    "gradebook.recording": "compat.entries compat.gradebook",
    "gradebook.shape": "compat.entries compat.nbgrader_api",
    "gradebook.snapshot": "migration.old_gradebook",
    "handins.canvas": "handins.platforms.canvas",
    "handins.schools": "compat.platforms",
    "handins.submission": "handins.handin",
    "harness.causes.loop_findings": "compat.causes",
    "harness.causes.mix_ups": "compat.causes",
    "record": "",
    "record.corrections": "compat.people",
    "record.erasing": "compat.storage",
    "record.format1": "migration.format1 compat.storage",
    "record.groups": "compat.intake",
    "record.identity": "compat.people",
    "record.intake": "compat.intake",
    "record.late_work": "compat.intake",
    "record.log": "compat.log",
    "record.receiving": "compat.intake",
    "record.record": "migration.records",
    "record.storage": "compat.storage",
    "record.versions": "compat.intake",
    "record.wrong_download": "compat.intake",
    "released": "compat.entries",
    "reports.changes": "compat.pages",
}
GONE |= {f"grading.{old}": [f"grading.{n}" for n in new.split()] for old, new in _GONE.items()}
GONE["solutions.samples.independent.classes"] = ["grading.compat.samples"]

_NOTHING = "grading.compat.causes:finds_nothing"
_HANDIN = "grading.handins.handin:Handin"
_ELSEWHERE = {
    "classroom": _in("compat.running", "grade_class")
    | _in("compat.intake", "DEADLINE_SETTINGS Delivery"),
    "commands.grade": _in("compat.running", "grade_and_report"),
    "exports.feedback": _in("files", "zipped")
    | _in("handins.platforms.base", "PAGE")
    | {
        f"for_{name}": f"grading.handins.platforms.{name}:for_{name}"
        for name in ("moodle", "canvas", "ilias", "openolat")
    },
    "exports.returning": _in("compat.platforms", "to_moodle to_canvas to_ilias to_openolat"),
    "exports.spreadsheet": {
        "Cell": "grading.spreadsheet:CsvValue",
        "as_text": "grading.spreadsheet:defused",
    },
    "gradebook": _in("folder", "read_marks")
    | _in("marks.mark", "Mark")
    | {"back_up_marks": "grading.updating:store_typed_marks"},
    "gradebook.database": _in("compat.nbgrader_api", "opened submissions"),
    "handins": _in("compat.roster", "collect") | {"Submission": _HANDIN},
    "handins.collecting": _in("compat.roster", "collect"),
    "handins.git": {"Repository": "grading.handins.git:BorrowedRepository"},
    "handins.layouts": _in("compat.platforms", "split_class is_from_platform")
    | {"Handin": "grading.handins.upload:Upload"},
    "handins.roster": _in("compat.platforms", "is_draft") | _in("handins.names", "group_named"),
    "handins.reading": _in("compat.entries", "Work"),
    "handins.sources": dict.fromkeys(
        ("read_source", "read_download"), "grading.compat.platforms:read_download"
    ),
    "handins.submission": {"Submission": _HANDIN},
    "harness.causes.inquiry": _in("compat.causes", "looked_into"),
    "harness.causes.kinds": _in("compat.causes", "arguments_of")
    | {"argument_in_the_wrong_place": _NOTHING},
    "harness.causes.loops": dict.fromkeys(("growing_under_the_loop", "no_progress"), _NOTHING),
    "harness.causes.positions": {"pop_for_remove": _NOTHING},
    "harness.language": _in("compat.pages", "retold"),
    "marking.desk": _in("compat.pages", "limit"),
    "reports.pages": _in("reports.mistakes", "Trouble"),
    "reports.staleness": _in("compat.pages", "unflagged"),
    "reports.writing": _in("compat.pages", "amended write_pages")
    | _in("compat.entries", "write_reports"),
    "run.store": _in("compat.entries", "ClassRecord Entry stores"),
    "similarity": _in("compat.similarity", "write_similar"),
    "similarity.pairs": _in("compat.similarity", "rare_passages"),
    "similarity.works": _in("compat.similarity", "class_works other_classes_works"),
}
ELSEWHERE |= {f"grading.{module}": names for module, names in _ELSEWHERE.items()}


def _members(owner: str, module: str, names: str) -> dict[str, str]:
    return {f"{owner}.{name}": home for name, home in _in(f"compat.{module}", names).items()}


MEMBERS |= {
    "grading.handins.roster": _members("Roster", "roster", "complete"),
    "grading.marking.desk": _members("Desk", "pages", "automatic is_waiting waiting record"),
    "grading.marks.mark": _members("Mark", "entries", "mark entry"),
    "grading.run.batch": _members("Batch", "running", "run"),
    "grading.run.store": _members("Store", "results", "load_result save_result copy_result")
    | {f"Store.{do}_class": f"grading.compat.entries:{do}_own_class" for do in ("load", "save")},
}
restore(language)  # it is imported before these tables are
