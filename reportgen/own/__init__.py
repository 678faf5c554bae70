"""The user's own code: reading it, and running it in a process of its own."""
