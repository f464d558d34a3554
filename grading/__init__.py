"""The autograder. Students receive only `grading.harness`."""

from importlib import import_module as _import
from importlib.util import find_spec as _find

_import(".compat" if _find(".compat", __name__) else ".harness.old_names", __name__)
