"""The student's own text: a file for each section."""
