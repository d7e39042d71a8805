"""The disk cache of compiled kernels. numba reads and writes the machine code, and this module vouches for it.

numba runs whatever its files hold, with no checksum. It also numbers the variants of a function without a
lock, so two processes can file code under each other's types. Here each variant has a name of its own, and
its files are used only while they match a recorded checksum.
"""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from nimber.formats.files import write_atomically

_INSTRUCTIONS = "instructions.py", "numba_instructions.py"


def cache_directory() -> Path:
    if chosen := os.environ.get("NIMBER_CACHE_DIR"):
        return Path(chosen).absolute()
    from platformdirs import user_cache_path

    if not (path := user_cache_path("nimber", appauthor=False)).is_absolute():
        raise FileNotFoundError("there is no home directory")
    return path


def kernel_name(text: str, types: tuple[Any, ...]) -> str:
    """A module name that covers all that the machine code depends on."""
    from importlib.resources import files

    import numba
    from llvmlite import binding

    instructions = [(files(__package__) / name).read_text("utf-8") for name in _INSTRUCTIONS]
    facts = [text, *instructions, repr(types), numba.__version__, sys.version, binding.get_host_cpu_name()]
    with suppress(RuntimeError):  # LLVM cannot list the features of every processor.
        facts.append(binding.get_host_cpu_features().flatten())
    return "nimber_kernel_" + sha256("\n".join(facts).encode()).hexdigest()[:24]


def stored_source(cache: Path, name: str, text: str) -> Path:
    """numba caches only what has a source file, and may drop the entry when that file's date changes."""
    path = cache / "kernels" / f"{name}.py"
    path.parent.mkdir(parents=True, exist_ok=True)
    _store(path, text.encode())
    return path


def compile_cached(kernel: Any, types: tuple[Any, ...], source: Path) -> None:
    """Compile `kernel`, which was defined by the file `source`, or take it from the cache."""
    kernel.enable_caching()
    directory, record = Path(kernel.stats.cache_path), source.with_suffix(".sha256")

    def cached() -> list[Path]:
        return sorted(directory.glob(f"{source.stem}.*.nb[ic]"))

    def checksum() -> bytes:
        return b"".join(sha256(path.read_bytes()).hexdigest().encode() + b"\n" for path in cached())

    if not _holds(record, checksum()):
        for path in cached():
            path.unlink(missing_ok=True)
    kernel.compile(types)
    _store(record, checksum())


def _holds(path: Path, data: bytes) -> bool:
    try:
        return path.read_bytes() == data
    except OSError:
        return False


def _store(path: Path, data: bytes) -> None:
    if not _holds(path, data):
        with write_atomically(path) as file:
            file.write(data)
