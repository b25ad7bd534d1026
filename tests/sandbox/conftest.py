from support.engines import relay
from support.sandboxes import backend, isolating_backend, sandbox

__all__ = ["backend", "isolating_backend", "relay", "sandbox"]
