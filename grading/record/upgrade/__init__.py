"""Reads folders of formats 1 and 2, and makes entries of them. Start at upgrading.py."""
