"""The checkpoint file: one line of JSON that describes an array, then the array's bytes."""

from __future__ import annotations

import json
import os
from hashlib import sha256
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nimber.formats import stored
from nimber.formats.files import PathName, opened, write_atomically
from nimber.model import limits
from nimber.model.budget import current
from nimber.model.errors import InputError
from nimber.model.phrases import phrase

VERSION = 1
_HEADER_BYTES = 1 << 27
_TYPES = ("|i1", "|u1", "<i2", "<u2", "<i4", "<u4", "<i8")


def write_checkpoint(path: PathName, about: dict[str, Any], values: NDArray[Any]) -> None:
    data = np.ascontiguousarray(values, values.dtype.newbyteorder("<")).reshape(-1)
    layout = {"dtype": data.dtype.str, "shape": list(values.shape), "sha256": sha256(data.data).hexdigest()}
    with write_atomically(path) as file:
        file.write(json.dumps(stored.sealed("checkpoint", VERSION, about | layout)).encode() + b"\n")
        file.write(data.data)


def read_checkpoint(path: PathName) -> tuple[dict[str, Any], NDArray[Any]]:
    """The header and the values, if neither has changed since it was written."""
    name = os.fspath(path)
    with opened(path) as file:
        header = stored.opened(file.readline(_HEADER_BYTES).decode(errors="replace"), "checkpoint", VERSION, name)
        shape, kind = header.get("shape"), header.get("dtype")
        sound = isinstance(shape, list) and all(type(side) is int and side >= 0 for side in shape) and kind in _TYPES
        # NumPy refuses some shapes even for an empty array.
        sound = sound and len(header["shape"]) <= limits.COORDINATES and prod(filter(None, header["shape"])) < 1 << 59
        if header.get("checksum") != stored.checksum(header) or not sound:
            raise InputError(phrase("{name} is damaged: its header has changed", name=name))
        size = prod(header["shape"]) * np.dtype(kind).itemsize
        if os.fstat(file.fileno()).st_size - file.tell() != size:
            raise InputError(phrase("{name} is damaged: it is not as long as its header says", name=name))
        current().reserve(size, phrase("the checkpoint"))
        data = file.read(size)
    if sha256(data).hexdigest() != header.get("sha256"):
        raise InputError(phrase("{name} is damaged: its values have changed", name=name))
    return header, np.frombuffer(data, kind).reshape(header["shape"])
