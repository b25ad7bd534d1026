"""`bench explore`: generates scenarios from properties that any harness should have, and keeps those that fail."""
