"""What the report says: templates and results to one semantic HTML page."""
