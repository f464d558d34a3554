"""nbgrader's gradebook. It is an export: what is typed into it comes back as entries."""
