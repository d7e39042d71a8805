"""From a kernel's source to machine code, through a cache on disk. Importing this loads LLVM."""

from __future__ import annotations

import json
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.resources import files
from threading import Lock
from typing import Any, NamedTuple

import llvmlite
from llvmlite import binding

from nimber.engines.kernel_cache import cache_directory
from nimber.formats.files import write_atomically
from nimber.model.budget import current
from nimber.model.phrases import phrase

Kind = int | tuple[tuple[str, "Kind"], ...]
"""0 for a word, the bits of an item for an array, and the fields for a record."""

_COMPILER = ("instructions.py", "native/values.py", "native/statements.py", "native/machine.py")
_DIGEST = sha256().digest_size
_one_at_a_time = Lock()


class Code(NamedTuple):
    """`results` is the length of the tuple that the function returns, or 0."""

    exceptions: list[str]
    results: int
    object_file: bytes


class Loaded(NamedTuple):
    """`address` is valid while `engine` lives."""

    code: Code
    address: int
    engine: Any


@cache
def _processor() -> tuple[str, str]:
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    with suppress(RuntimeError):  # LLVM cannot list the features of every processor.
        return binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten()
    return "", ""


def _machine() -> Any:
    name, features = _processor()
    target = binding.Target.from_triple(binding.get_process_triple())
    addressing = "static" if target.name.startswith("x86") else "pic" if target.name.startswith("ppc") else "default"
    return target.create_target_machine(name, features, 2, addressing, "jitdefault", jit=True)


def _type(kind: Kind) -> Any:
    from nimber.engines.native.values import WORD, ArrayType, RecordType

    if isinstance(kind, int):
        return ArrayType(kind) if kind else WORD
    return RecordType({name: _type(field) for name, field in kind}).as_pointer()


def _compile(source: str, name: str, kinds: Sequence[Kind], vectors: bool) -> Code:
    from nimber.engines.native.statements import Program

    current().report(phrase("compiling"))
    program, machine = Program(source), _machine()
    results = program.add_entry(name, [_type(kind) for kind in kinds])
    module = binding.parse_assembly(str(program.module))
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    tuning = binding.create_pipeline_tuning_options(speed_level=2)
    tuning.loop_vectorization = tuning.loop_interleaving = tuning.loop_unrolling = vectors
    passes = binding.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    return Code(program.exceptions, results, machine.emit_object(module))


@cache
def _compiler() -> str:
    """All that machine code depends on, beside its source."""
    texts = [files("nimber.engines").joinpath(name).read_text("utf-8") for name in _COMPILER]
    return "\n".join([*texts, llvmlite.__version__, *_processor(), binding.get_process_triple()])


def _cached(source: str, name: str, kinds: Sequence[Kind], vectors: bool) -> Code:
    """The cache is only a saving: whatever is wrong with it, the kernel is compiled afresh."""
    key = sha256(f"{_compiler()}\n{source}\n{name} {kinds} {vectors}".encode()).hexdigest()[:32]
    with suppress(OSError):
        stored = (cache_directory() / "kernels" / f"{key}.code").read_bytes()
        if stored[:_DIGEST] == sha256(key.encode() + stored[_DIGEST:]).digest():
            head, _, object_file = stored[_DIGEST:].partition(b"\n")
            exceptions, results = json.loads(head)
            return Code(exceptions, results, object_file)
    code = _compile(source, name, kinds, vectors)
    body = json.dumps([code.exceptions, code.results]).encode() + b"\n" + code.object_file
    with suppress(Exception):
        path = cache_directory() / "kernels" / f"{key}.code"
        path.parent.mkdir(parents=True, exist_ok=True)
        with write_atomically(path) as file:
            file.write(sha256(key.encode() + body).digest() + body)
    return code


def load(source: str, name: str, kinds: Sequence[Kind], *, vectors: bool) -> Loaded:
    """The function `name` of `source`. With `vectors`, LLVM unrolls loops, which only pays if they are long."""
    with _one_at_a_time:
        code = _cached(source, name, kinds, vectors)
        engine = binding.create_mcjit_compiler(binding.parse_assembly(""), _machine())
        engine.add_object_file(binding.ObjectFileRef.from_data(code.object_file))
        engine.finalize_object()
        return Loaded(code, engine.get_function_address(name), engine)
