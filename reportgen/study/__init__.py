"""Runs the experiments and decides the findings. Knows no language, colour or page."""
