"""Finds out why a step fails, by running the code again. Start at rules.py."""
