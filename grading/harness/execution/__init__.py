"""Runs the student's code in another process, with its limits held from outside."""
