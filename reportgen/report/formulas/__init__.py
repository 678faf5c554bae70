"""Formulas: TeX as people type it, and what each format makes of it."""
