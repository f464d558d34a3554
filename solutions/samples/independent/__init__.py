"""Model-written a1 solutions, and disguised copies, to measure the search for similar work."""
