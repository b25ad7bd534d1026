"""`interrupted.py SIGNAL EVENT TEXT COUNT WORDS...` is `bench WORDS...`, signalled at a moment that load cannot shift.

The moment is COUNT audit events after the first EVENT that mentions TEXT. Every import, opened file, new thread, call
to the Docker engine and message to a sandbox is such an event.
"""

import itertools
import os
import runpy
import signal
import sys

name, awaited, text, count = sys.argv[1:5]
del sys.argv[1:5]
since = None


def watch(event, arguments):
    global since
    if since is None and event == awaited and text in repr(arguments):
        since = itertools.count()
    if since and next(since) == int(count):
        os.write(2, b"signalled\n")
        os.kill(os.getpid(), signal.Signals[name])


signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background job inherits it ignored.
sys.addaudithook(watch)
runpy.run_module("bench", run_name="__main__", alter_sys=True)
