"""Holds the limits on time, memory and disk from outside a student's process."""
