"""The results of grading, and how the terminal shows them."""
