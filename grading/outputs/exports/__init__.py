"""From final marks to the files that a teacher uploads."""
