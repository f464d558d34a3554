"""A test in this process, which imports the student's file and has its code run in theirs.

The student's code cannot tamper with such a test, but not every test can run like this. The import
gives a stand-in, and whatever a test does with that is carried out by worker/objects.py. Plain
values cross as copies. For any other value of the student's, the test gets a handle.
"""
