"""What a command does to a class's folder, from end to end. Start at grading.py."""
