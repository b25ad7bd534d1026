"""What run_agent.sh starts: the launcher, from the sources beside this file."""

import os
import sys

if __name__ == "__main__":
    sys.path.insert(0, os.path.join(os.path.dirname(os.path.abspath(__file__)), "src"))
    from yuyao.launcher import main

    sys.exit(main())
