"""Which arguments of a function are coordinates and which parameters, and how a position is passed to it."""

from __future__ import annotations

import ast
import inspect
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import takewhile
from typing import Any, NamedTuple

from nimber.model.errors import InputError
from nimber.model.game import value_text
from nimber.model.phrases import joined, phrase
from nimber.rules.python.definitions import Definition, definition
from nimber.rules.python.iterators import refuse_shared_iterators
from nimber.rules.python.opaque import Opaque
from nimber.rules.python.outer import Relied, uncached
from nimber.rules.python.usage import Usage, targets_in, usage_of
from nimber.rules.steadiness import Unsteady, asked_twice
from nimber.rules.streams import streams_now

_ANNOTATED = {"tuple": tuple, "list": list, "str": str, "frozenset": frozenset, "set": set}
_SAMPLES = (5, 2, 12)


class Signature(NamedTuple):
    names: tuple[str, ...]
    rest: str | None
    parameters: tuple[str, ...]
    defaults: Mapping[str, Any]
    """Of parameters, and of the last coordinates."""
    trailing: tuple[str, ...] = ()
    """The parameters that are positional arguments."""
    kind: type | None = None
    """What its only argument holds, if that is known to be no number."""
    state: type | None = None
    """`tuple` or `list`, if the coordinates are passed together in one."""
    argument: str = ""
    """The name of its only argument, if it has just one besides the parameters."""
    others: tuple[type, ...] = ()
    """What else that argument may hold, for all that the source shows: see `Usage`."""
    is_guess: bool = True
    """Whether no annotation says what it holds."""
    stands_for_lists: bool = False
    """Whether the tuples among several coordinates were typed as lists."""

    def with_star_before(self, parameters: Collection[str]) -> str:
        """Advice that makes these coordinates parameters."""
        moved = [name for name in self.names if name in parameters]
        header = ", ".join([*(name for name in self.names if name not in moved), "*", *moved])
        return phrase(
            "If {names} is no coordinate but a parameter, write the arguments as `{header}`",
            names=joined(", ", moved),
            header=header,
        )

    def how_to_say(self, kind: type) -> str:
        return phrase("say which it is, as in `{name}: {kind}`", name=self.argument, kind=kind.__name__)

    def holding(self, state: type | None) -> Signature:
        """The same function, given its items in one `state`; or with None, given its argument as it is."""
        if state is None:
            return self._replace(names=(self.argument,), rest=None, state=None)
        if self.state is None:
            return self._replace(names=(), rest=self.argument, state=state)
        return self._replace(state=state)


def signature_of(function: Callable[..., Any], name: str, given: Collection[str], *, on_words: bool) -> Signature:
    """`given` names the parameters that have been set. With `on_words`, a sequence is known to be a word."""
    try:
        arguments = list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):
        raise InputError(phrase("{name} has no signature to take the coordinates from", name=name)) from None
    positional = [a for a in arguments if a.kind <= a.POSITIONAL_OR_KEYWORD]
    rest = next((a.name for a in arguments if a.kind == a.VAR_POSITIONAL), None)
    if not positional and rest is None:
        raise InputError(phrase("{name} takes no coordinates: write def {name}(n)", name=name))
    names = tuple(a.name for a in positional)
    keywords = tuple(a.name for a in arguments if a.kind == a.KEYWORD_ONLY)
    defaults = {a.name: a.default for a in arguments if a.default is not a.empty}
    if (source := _source(function, names)) is not None:
        refuse_shared_iterators(source, name)
    if rest is not None:
        return Signature(names, rest, keywords, defaults)
    annotated = _annotated(positional[0])
    kind, others = _usage(annotated, positional[0].name, source)
    unpacked = () if source is None or kind not in (tuple, list) else _unpacked_names(source)
    least = max(1, sum(each not in defaults for each in names))
    width = least
    if least < len(names) and not unpacked:
        # Of the arguments that have defaults, those that a target gives again are coordinates.
        found = _shown_width(source, least, len(names))
        if found is None and kind is None:
            found = _sampled_length(function, name, least)
        if found is None and kind is None and names[least] not in given:
            found = len(names)
        width = found if found is not None and least <= found <= len(names) else least
    if least > 1 and width == least:
        width = _width_before_parameters(function, name, source, names[:least], given)
    signature = Signature(names[:width], None, names[width:] + keywords, defaults, names[width:])
    if width > 1:
        return signature
    signature = signature._replace(kind=kind, argument=names[0], others=others, is_guess=annotated not in _ANNOTATED)
    if kind not in (tuple, list) or on_words or (source is not None and _wraps_its_targets(source, unpacked)):
        return signature
    return signature._replace(names=unpacked, state=kind) if unpacked else signature.holding(kind)


def _source(function: Callable[..., Any], names: tuple[str, ...]) -> Definition | None:
    for candidate in (function, inspect.unwrap(function)):
        with suppress(Opaque):
            if (source := definition(candidate, Relied())).positional == names:
                return source
    return None


def _annotated(argument: inspect.Parameter) -> str:
    annotation = argument.annotation
    text = annotation if isinstance(annotation, str) else getattr(annotation, "__name__", "")
    return re.sub(r"^\w+\.|\[.*", "", text).lower()


def _usage(annotated: str, name: str, source: Definition | None) -> Usage:
    if annotated in _ANNOTATED or annotated == "int":
        return Usage(_ANNOTATED.get(annotated))
    usage = Usage(None)
    with suppress(RecursionError):
        usage = usage if source is None else usage_of(source, name)
    return Usage(tuple, (list,)) if annotated == "sequence" and usage.kind not in (tuple, list) else usage


def unpacking(source: Definition) -> ast.Assign | None:
    """The statement `a, b = state`, if the function begins with it."""
    body = (node for node in source.body if not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)))
    match first := next(body, None):
        case ast.Assign([ast.Tuple(items) | ast.List(items)], ast.Name(name)) if name == source.positional[0]:
            names = {item.id for item in items if isinstance(item, ast.Name)} - source.arguments
            return first if len(names) == len(items) > 0 else None
    return None


def _unpacked_names(source: Definition) -> tuple[str, ...]:
    match unpacking(source):
        case ast.Assign([ast.Tuple(items) | ast.List(items)]):
            return tuple(map(ast.unparse, items))
    return ()


def _length(target: ast.expr) -> int | None:
    """How many coordinates a target has, where its form shows that."""
    if isinstance(target, ast.Tuple):
        return None if any(isinstance(item, ast.Starred) for item in target.elts) else len(target.elts)
    is_arithmetic = isinstance(target, ast.BinOp) and not isinstance(target.op, ast.Add | ast.Mult)
    return 1 if is_arithmetic else None


def _wraps_its_targets(source: Definition, unpacked: Sequence[str]) -> bool:
    """Whether it gives each new state as the one coordinate of a part, as in `yield (h[1:],)`."""
    targets = list(targets_in(source))
    inside = [target.elts[0] for target in targets if isinstance(target, ast.Tuple) and _length(target) == 1]
    looks_like_numbers = all(_length(item) == 1 and not isinstance(item, ast.Tuple) for item in inside)
    return len(inside) == len(targets) and len(unpacked) != 1 and not looks_like_numbers


def _shown_width(source: Definition | None, least: int, most: int) -> int | None:
    lengths = [] if source is None else map(_length, targets_in(source))
    return next((length for length in lengths if length is not None and least <= length <= most), None)


def _width_before_parameters(
    function: Callable[..., Any], name: str, source: Definition | None, names: tuple[str, ...], given: Collection[str]
) -> int:
    """How many of these arguments, which have no defaults, are coordinates. It is all, unless the targets are shorter.

    A list of numbers may be meant as one position, so it shows nothing.
    """
    targets = [] if source is None else targets_in(source, split_sums=False)
    shown = {tuple(map(_lowered, x.elts if isinstance(x, ast.Tuple) else [x])) for x in targets}
    if len(shown) == 1 and (first := shown.pop()) and first == names[: len(first)]:
        return len(first)
    width = len(list(takewhile(lambda each: each not in given, names)))
    are_set = 0 < width < len(names) and all(each in given for each in names[width:])
    return width if are_set and _sampled_length(function, name, len(names), split_sums=False) == width else len(names)


def _lowered(value: ast.expr) -> str | None:
    """The `n` in `n - k`, `n // 2 - 1` or `n` itself. A `+` or a `*` may join tuples."""
    if isinstance(value, ast.BinOp) and not isinstance(value.op, ast.Add | ast.Mult):
        return _lowered(value.left)
    return value.id if isinstance(value, ast.Name) else None


def _sampled_length(function: Callable[..., Any], name: str, count: int, *, split_sums: bool = True) -> int | None:
    """Of the first target that a call with `count` small numbers gives. Without `split_sums`, lists are passed over."""
    called: Any = uncached(function)

    def parts_at(numbers: tuple[int, ...]) -> Iterator[Any]:
        for target in called(*numbers):
            if not isinstance(target, list):
                yield target
            elif split_sums:
                yield from target

    for numbers in ((number,) * count for number in _SAMPLES):
        try:
            with streams_now().quiet:
                parts, _ = asked_twice(partial(parts_at, numbers), name + value_text(numbers), value_text)
        except Unsteady:
            raise
        except (Exception, SystemExit):  # It need not be a position.
            continue
        if parts:
            return len(parts[0]) if isinstance(parts[0], tuple) else 1
    return None
