"""The `bench` program."""

import signal


def main() -> None:
    # Where the command line cannot catch it, Ctrl+C ends the process as it ends any other: with no traceback.
    caught = signal.getsignal(signal.SIGINT)
    plain = signal.SIG_DFL if callable(caught) else caught
    signal.signal(signal.SIGINT, plain)
    from . import cli

    signal.signal(signal.SIGINT, caught)
    try:
        cli.main()
    finally:
        signal.signal(signal.SIGINT, plain)


if __name__ == "__main__":
    main()
