"""What several folders share and that is no part of the language: text, files, limits and plain values."""
