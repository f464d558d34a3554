import pytest


def sweep(cases, every):
    """As parameters. Without --everything, only the first of `every` cases runs."""
    return [
        pytest.param(case, marks=[pytest.mark.exhaustive] if number % every else [])
        for number, case in enumerate(cases)
    ]
