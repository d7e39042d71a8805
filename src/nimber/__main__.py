"""The entry point. It imports the command line only once it is ready for Ctrl-C."""

import sys


def main() -> None:
    try:
        from nimber.cli.main import main as run

        run()
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
