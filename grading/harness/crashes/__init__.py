"""Explains an exception or a broken limit, from the line and the values on it."""
