"""The one long-lived process inside every sandbox.

Rules for this folder: standard library only, Python 3.8 or newer, and no import that is slow to load (`typing`, `json`,
`re`, `socket`, `signal` and `subprocess` together would double the cost of a sandbox); what few scenarios need is
imported where it is used. The code is sent over the control stream, so nothing here may rely on `__file__`. There is
one thread: slow work is a generator.
"""
