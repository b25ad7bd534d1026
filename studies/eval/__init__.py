"""Evaluates an expression on a stored play."""
