"""Jinja2 templates, stylesheets, translations and fonts of the report."""
