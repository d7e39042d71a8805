"""Starting a fresh interpreter that speaks over its pipes, for the workers of surveys and of the page.

Unlike `multiprocessing`, it neither forks nor imports the caller's script, and a Dask worker, which is a
daemon, may start one.
"""

import os
import sys
from typing import BinaryIO, TextIO


def child_command(module: str, function: str) -> list[str]:
    program = f"import sys; sys.path[:] = sys.argv[1:]; from {module} import {function}; {function}()"
    return [sys.executable, "-c", program, *map(str, sys.path)]


def private_pipes() -> tuple[BinaryIO, TextIO]:
    """In the child: its input and output, moved to where nothing else uses them."""
    replies = os.fdopen(os.dup(1), "w", encoding="ascii")
    os.dup2(2, 1)  # What a library prints is not a reply.
    # On Windows, a read that waits on standard input itself can block the loading of a library.
    source = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    return source, replies
