"""Running generated kernels: compiled by numba and cached on disk, or interpreted for small work."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from types import ModuleType
from typing import Any

from nimber.formats.files import write_atomically
from nimber.model.budget import current
from nimber.model.errors import InputError

_PRELUDE = "from numpy import int64, uint64\n\n"
_loaded: dict[str, Callable[..., Any]] = {}


def cache_directory() -> Path:
    if chosen := os.environ.get("NIMBER_CACHE_DIR"):
        return Path(chosen)
    from platformdirs import user_cache_path

    return user_cache_path("nimber", appauthor=False)


def is_loaded(source: str) -> bool:
    return source in _loaded


def interpreted(source: str, **names: Any) -> Callable[..., Any]:
    """The function `kernel` of `source`, as plain Python."""
    exec(compile(source, "<kernel>", "exec"), names)
    kernel: Callable[..., Any] = names["kernel"]
    return kernel


def compiled(source: str, example: tuple[Any, ...]) -> Callable[..., Any]:
    """The function `kernel` of `source`, compiled for arguments of the same types as `example`.

    The functions of `source` are marked `@jit`. The cache is only a saving: whatever is wrong with it, the
    kernel is compiled afresh.
    """
    if source in _loaded:
        return _compile(source, example)
    current().report("compiling")
    with current().loading():
        return _compile(source, example)


def _compile(source: str, example: tuple[Any, ...]) -> Callable[..., Any]:
    from numba import typeof

    types = tuple(map(typeof, example))
    name = "nimber_kernel_" + sha256(source.encode()).hexdigest()[:24]
    path = cache_directory() / "kernels" / f"{name}.py"
    kernel: Any = _loaded.get(source)
    try:
        if kernel is None:
            _store(path, _PRELUDE + source)
            kernel = _load(name, source, str(path), cache=True)
        kernel.compile(types)
    except Exception:  # A damaged cache file can raise anything. A real fault is raised again below.
        with suppress(OSError):
            for stale in (path.parent / "__pycache__").glob(f"{name}.*"):
                stale.unlink()
        kernel = _load(name, source, "<kernel>", cache=False)
        kernel.compile(types)
    _loaded[source] = kernel
    return _loaded[source]


def _store(path: Path, text: str) -> None:
    """numba caches only what has a source file, and drops the entry when that file's date changes."""
    with suppress(OSError, InputError):
        if path.read_bytes() == text.encode():
            return
    path.parent.mkdir(parents=True, exist_ok=True)
    with write_atomically(path) as file:
        file.write(text.encode())


def _load(name: str, source: str, filename: str, *, cache: bool) -> Any:
    """Run `source` itself, never the stored copy, which anything may have changed."""
    from numba import njit

    module = sys.modules[name] = ModuleType(name)
    module.__dict__["jit"] = njit(cache=cache, nogil=True)
    exec(compile(_PRELUDE + source, filename, "exec"), module.__dict__)
    return module.kernel
