"""Runs a plan on Dask workers. Only `client` imports `distributed`, which is an optional extra."""
