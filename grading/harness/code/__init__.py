"""Runs the graded tests against a student's file, which is in another process."""
