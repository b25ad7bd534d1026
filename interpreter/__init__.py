"""Plans a run, plays each scenario's steps and stores the receipts.

Nothing is imported here, so that using one module does not load the gateway and the sandbox.
"""
