"""`bench bisect`: finds the release in which a scenario's verdict changed."""
