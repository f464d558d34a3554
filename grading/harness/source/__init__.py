"""The student's files as text and as syntax. Nothing here runs them."""
