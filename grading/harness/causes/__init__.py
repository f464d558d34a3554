"""Says why a student's code failed. Nothing here changes a mark."""
