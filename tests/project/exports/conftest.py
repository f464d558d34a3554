import pytest

from grading.commands.arguments import PARSER
from grading.commands.export import export_command


@pytest.fixture
def run_export():
    def run_export(*arguments):
        assert not export_command(PARSER.parse_args(["export", *map(str, arguments)]))

    return run_export
