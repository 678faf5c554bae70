"""Example assignments. Their code is installed too, so that `verify` does not take it for a student's."""
