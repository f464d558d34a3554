"""What a teacher writes, and the stubs, notebooks and sheets that are derived from it."""
