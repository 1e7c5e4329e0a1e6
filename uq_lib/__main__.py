"""``python -m uq_lib``."""

import sys

from uq_lib.auditing.command import main

if __name__ == "__main__":
    sys.exit(main())
