"""Starts the command line, as `python3 -m yuyao` or as a plain file."""

import os
import sys

if __name__ == "__main__":
    if not __package__:
        sys.path[0] = os.path.dirname(sys.path[0])
    from yuyao.cli import main

    sys.exit(main())
