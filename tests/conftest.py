import signal

# A suite started in the background ignores Ctrl+C, and so would the programs that its tests interrupt.
if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)
