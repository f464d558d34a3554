"""Finds hand-ins whose code is more alike than is usual in the class. It never changes a mark."""
