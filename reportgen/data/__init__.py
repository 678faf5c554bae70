"""Turns built-in names, files and data frames into datasets."""
