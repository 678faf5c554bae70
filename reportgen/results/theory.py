"""The real fits behind the theory chapter's diagrams, and one SMO step in numbers."""

from reportgen.spec import Record


class Theory(Record):
    """Small fits on generated points."""


class WorkedStep(Record):
    """One pair update, with all that is needed to check it by hand."""
