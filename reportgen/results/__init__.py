"""The saved format: the only thing that the study and the report share."""
