"""`celltower import`: a teacher's own files become an assignment.

It is made and tried in a course of its own, and only then copied into the teacher's.
"""
