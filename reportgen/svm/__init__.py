"""Support vector machines, useful without the rest of the package."""
