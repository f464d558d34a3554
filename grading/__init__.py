"""The autograder. Students receive only `grading.harness`."""
