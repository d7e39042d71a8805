"""The entry point. It imports the command line only once it is ready for Ctrl-C."""

import gc
import sys

_OBJECTS_BETWEEN_COLLECTIONS = 100_000
"""A search makes millions of tuples and hardly a cycle, so the collector's usual pace wastes a tenth of a run.

A small proof, with all that it imports, stays below this.
"""


def main() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        from nimber.cli.main import main as run

        run()
    except KeyboardInterrupt:
        sys.exit(130)
    finally:
        gc.freeze()  # With numba loaded, the last collection would take half a second.


if __name__ == "__main__":
    main()
