"""Plumbing that knows nothing about courses or marks."""
