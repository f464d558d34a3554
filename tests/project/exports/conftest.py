import argparse

import pytest

from grading.commands.export import export_arguments, export_command


@pytest.fixture
def run_export():
    def run_export(*arguments):
        export_arguments(parser := argparse.ArgumentParser())
        assert export_command(parser.parse_args(map(str, arguments))) == 0

    return run_export
