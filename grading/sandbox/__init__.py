"""Confinement for submitted code. docs/safety.md says what it stops and what it does not."""
