"""What the parts of one play share: its sandbox as checks see it, what was seeded, and a way to wake each other."""
