"""How small and how large a table may be."""

MIN_ROWS = 10
MAX_ROWS = 200_000
MAX_FEATURES = 10_000  # after one-hot encoding
MAX_CLASSES = 200
MAX_CELLS = 50_000_000  # rows times encoded features: 400 MB of numbers
MAX_BYTES = 200 * 2**20  # also after decompression
