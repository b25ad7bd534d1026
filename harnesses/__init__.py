"""Harness profiles: how one harness is installed, started and spoken to.

`bench lint` imports this package, so nothing is imported here. Start at `harness.open_harness`.
"""
