"""Checks what students hand in: the numbers, the report, and whose work it is."""
