"""Speed, as ratios to peers. It is part of a checkout only, not of an install."""
