"""Connects pytest to the student's process, and enters each test's verdict."""
