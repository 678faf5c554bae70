"""Decides what the results show. Each rule yields a kind and its values."""
