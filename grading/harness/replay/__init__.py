"""`pytest --replay`: a page on which students step through their own code, up to its failure."""
