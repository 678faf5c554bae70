"""Presents saved results. Trains nothing."""
