"""Plans a run, plays each scenario's timeline and stores the receipts.

Nothing is imported here, so that reading a stored run needs neither the gateway nor a sandbox.
"""
