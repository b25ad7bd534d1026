"""How much one expression may ask for."""

LENGTH = 10_000
NESTING = 64
STEPS = 10_000_000
VALUE_SIZE = 256 * 10**6
FILE_SIZE = 64 * 10**6
