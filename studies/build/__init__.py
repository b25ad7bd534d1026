"""Has a builder make harnesses from a document, and scores each on scenarios that it never saw."""
