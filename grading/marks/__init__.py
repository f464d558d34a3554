"""Marks, computed from the class and the results. Nothing here is stored."""
