"""A download becomes files with a name and a time. Start at download.py."""
