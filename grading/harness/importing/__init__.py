"""Tests that simply import the student's file.

The import gives a stand-in. Whatever a test does with it becomes an Operation, which the student's
process carries out (worker/objects.py). Three things cross that boundary:

- Plain values go either way as copies (worker/wire.py).
- A student's object stays with them, and the test gets a handle (handles.py).
- A test's function or object stays with it, and the student's code gets a loan (loans.py).
"""
