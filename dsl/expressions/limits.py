"""How much one expression may ask for."""

LENGTH = 10_000
NESTING = 64
NESTING_THROUGH_NAMES = 2 * NESTING
"""With the vars and functions that it reads written out in place."""
STEPS = 10_000_000
VALUE_SIZE = 256 * 10**6
FILE_SIZE = 64 * 10**6
