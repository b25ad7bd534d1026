"""`bench diff`: what two harnesses, or two releases of one, send and do differently."""
