"""Makes entries of what the teacher gives, or refuses it. Nothing here writes a file."""
