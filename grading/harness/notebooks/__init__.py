"""Runs a student's notebooks, and judges their test cells."""

from ..old_names import old_names

__getattr__ = old_names(__name__)
