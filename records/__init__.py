"""What a run records, as plain data, and how it is stored."""
