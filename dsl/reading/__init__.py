"""Turns YAML nodes into the scenario model. It reads past every error, so that one pass finds them all."""
