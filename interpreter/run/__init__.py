"""A whole run: plans its jobs, has them executed here or on a cluster, and stores their receipts."""
