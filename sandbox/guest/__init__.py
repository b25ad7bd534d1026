"""The guest: the one long-lived process inside every sandbox.

Code in this folder may use only the standard library, and must run on Python 3.8. Avoid imports that are slow to load:
`typing`, `json`, `re`, `socket`, `signal` and `subprocess` together would double the cost of a sandbox. Import what few
scenarios need where it is used. Do not rely on `__file__`, since the code is sent over the control stream. There is
only one thread, so write slow work as a generator.
"""
