"""The tables that a teacher gives beside a download."""
