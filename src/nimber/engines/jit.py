"""Running generated kernels: compiled by numba and cached on disk, or interpreted for small work."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from threading import get_ident
from types import ModuleType
from typing import Any

from nimber.engines import kernel_cache
from nimber.model.budget import current
from nimber.model.phrases import phrase

_PRELUDE = "from numpy import int64, uint64\n\n"
_loaded: dict[str, dict[tuple[Any, ...], Callable[..., Any]]] = {}


def is_loaded(source: str) -> bool:
    return source in _loaded


def interpreted(source: str, **names: Any) -> Callable[..., Any]:
    """The function `kernel` of `source`, as plain Python."""
    exec(compile(source, "<kernel>", "exec"), names)
    kernel: Callable[..., Any] = names["kernel"]
    return kernel


def compiled(source: str, example: tuple[Any, ...], *, by_deadline: bool = False) -> Callable[..., Any]:
    """The function `kernel` of `source`, compiled for arguments of the same types as `example`.

    The functions of `source` are marked `@jit` or `@inner`, and may call the `instructions`. The cache is only a
    saving: whatever is wrong with it, the kernel is compiled afresh. A kernel is finished even past the deadline, so
    that the next run finds it there, unless it is wanted `by_deadline`.
    """
    if source in _loaded and (kernel := _loaded[source].get(_types(example))) is not None:
        return kernel
    budget = current()
    budget.report(phrase("compiling"))

    def on_time() -> None:
        if by_deadline and budget.seconds_left <= 0:
            budget.check()

    # Ctrl-C lands only between passes: LLVM calls back into Python, where it would be printed and lost.
    with budget.loading() as may_stop, _switched_on(), _between_passes(may_stop), _between_passes(on_time):
        kernel = _compile(_PRELUDE + source, types := _types(example))
        _loaded.setdefault(source, {})[types] = kernel
    return kernel


def _types(example: tuple[Any, ...]) -> tuple[Any, ...]:
    from numba import typeof

    return tuple(map(typeof, example))


@contextmanager
def _switched_on() -> Iterator[None]:
    """numba compiles inside this block, whatever NUMBA_DISABLE_JIT says.

    People set that to debug their own functions, and it goes on holding for those. A kernel cannot do without the
    compiler: its instructions exist only as machine code, and its integers must wrap around.
    """
    from numba.core import config
    from numba.core.compiler_lock import global_compiler_lock

    with global_compiler_lock:
        config.reload_config()  # Or the compiler would read a changed environment, and be switched off half way.
        disabled, config.DISABLE_JIT = config.DISABLE_JIT, 0
        try:
            yield
        finally:
            config.DISABLE_JIT = disabled


def _between_passes(action: Callable[[], None]) -> AbstractContextManager[None]:
    """Inside this block, `action` is called whenever this thread begins a pass of numba's compiler."""
    from numba.core import event

    thread = get_ident()

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            if get_ident() == thread:
                action()

        def on_end(self, _: object) -> None:
            pass

    block: AbstractContextManager[None] = event.install_listener("numba:run_pass", Listener())
    return block


def _compile(text: str, types: tuple[Any, ...]) -> Callable[..., Any]:
    name = kernel_cache.kernel_name(text, types)
    try:
        path = kernel_cache.stored_source(kernel_cache.cache_directory(), name, text)
        kernel = _load(name, text, str(path))
        kernel_cache.compile_cached(kernel, types, path)
    except Exception:  # A cache that cannot be used can raise anything. A real fault is raised again below.
        kernel = _load(name, text, "<kernel>")
        kernel.compile(types)
    function: Callable[..., Any] = kernel
    return function


def _load(name: str, text: str, filename: str) -> Any:
    """Run `text` itself, never the stored copy, which anything may have changed."""
    from nimber.engines.numba_instructions import NAMES

    module = sys.modules[name] = ModuleType(name)
    module.__dict__.update(NAMES)
    exec(compile(text, filename, "exec"), module.__dict__)
    return module.kernel
