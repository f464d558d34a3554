"""`celltower mark`: a page on this computer for marking answers and commenting on code."""
