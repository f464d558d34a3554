"""changes.csv, which the ledger gives."""

from grading.migration.format2 import LOG
from grading.migration.records import Record
from grading.migration.records import note as note
from grading.migration.records import now as now
from grading.reports.writing import write_tables_and_histories

from .bridge import folder_of
from .storage import save

FILE = LOG


def flush(record: Record) -> None:
    save(record)
    write_tables_and_histories(folder_of(record))


def erase(record: Record, students: set[str]) -> None:
    """The rows of those who have left the record go by themselves."""
    flush(record)
