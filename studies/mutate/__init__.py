"""Shows that a pack's cases can fail, by putting small bugs into private copies of a harness."""
