"""The command and the terminal session."""

import sys


def main(arguments: list[str]) -> int:
    raise NotImplementedError  # STUB: not written.


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
