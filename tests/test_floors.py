"""The command line and the page use only what the floors below them make public."""

import ast
from pathlib import Path

import pytest

import nimber

SOURCES = sorted(path for name in ("cli", "web") for path in (Path(nimber.__file__).parent / name).rglob("*.py"))


def is_private(name):
    return name.startswith("_") and not name.endswith("__")


def private_uses(source):
    found = []
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Attribute(ast.Name("self")) | ast.Attribute(ast.Name("os"), "_exit"):
                pass
            case ast.Attribute(_, name) | ast.Call(ast.Name("getattr"), [_, ast.Constant(str(name)), *_]):
                found.append(name)
            case ast.alias(name):
                found += name.split(".")
            case ast.ImportFrom(str(module)) if module.startswith("nimber"):
                found += module.split(".")
    return sorted(filter(is_private, found))


def test_each_kind_of_private_use_is_seen():
    source = "from nimber._a import _b\nimport nimber._c\nx._d, self.x._e, getattr(x, '_f'), self._own, x.__name__"
    assert private_uses(source) == ["_a", "_b", "_c", "_d", "_e", "_f"]


def test_nothing_private_is_touched():
    assert len(SOURCES) > 20
    assert {path.name: uses for path in SOURCES if (uses := private_uses(path.read_text("utf-8")))} == {}


@pytest.mark.parametrize(
    ("value", "names"),
    [
        (lambda: nimber.game("nim"), "cells letters misere name names params rule"),
        (lambda: nimber.game("nim")(1), "games parts"),
        (
            lambda: nimber.solve(nimber.game("nim")(1)),
            "basis count explanation genus grundy move moves outcome part position remoteness text to_json truncated",
        ),
        (lambda: nimber.table("nim", 1), "basis first_wild game genus grundy names params save values"),
        (lambda: nimber.graph([(1, 2)]), "basis grundy misere moves outcomes remoteness save solve vertices"),
    ],
)
def test_the_wrappers_show_only_their_own_names(value, names):
    assert [name for name in dir(value()) if not name.startswith("_")] == names.split()
