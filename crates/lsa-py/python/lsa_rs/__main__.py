"""The `lsa` command."""

import signal
import sys

from ._native import command


def main() -> None:
    # Python would hold Ctrl-C back until the command had ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(command(["lsa", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
