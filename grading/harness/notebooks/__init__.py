"""Runs a student's notebooks, and judges their test cells."""
