"""The Word file: pandoc writes it, and python-docx adds what pandoc has no way to say."""
