"""Write sample submissions into a folder, with one subfolder for each."""

from argparse import ArgumentParser
from pathlib import Path

from grading.harness.course import Course

from . import samples
from .sample_class import write_as_from_moodle, write_class

parser = ArgumentParser(prog="python -m solutions.samples", description=__doc__)
parser.add_argument("folder", type=Path)
parser.add_argument("--all", metavar="ASSIGNMENT", help="every sample, in place of the a1 class")
parser.add_argument(
    "--moodle", type=Path, metavar="DIR", help="also as Moodle would give the class"
)
options = parser.parse_args()
if options.all:
    for sample in samples(Course.find().assignment(options.all)):
        sample.write(options.folder / sample.name)
else:
    write_class(Course.find().assignment("a1"), options.folder)
    if options.moodle:
        write_as_from_moodle(options.folder, options.moodle)
