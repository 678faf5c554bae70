"""A file for each experiment."""
