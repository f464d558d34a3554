import re
from pathlib import Path

from grading.harness.course import Course

COURSE = Course(Path(__file__).parents[3])
_ENGLISH = re.compile(r"(?i)\b(the|your?|with|does|returned|should|has|of|this|that|are|yet)\b")
# Code, links and what Python itself says stay English.
_NO_PROSE = re.compile(
    r"(?s:```.*?```)|`[^`]*`|'\w+'|\(http\S+|\w+(Error|Exception).*|(?m:^ *(\d+ +[|│] |with ).*)"
)


def english_in(text):
    return [line for line in _NO_PROSE.sub("", text).splitlines() if _ENGLISH.search(line)]
