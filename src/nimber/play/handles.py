"""The cells of a shape, or the letters of a word, that a player points at to make a move."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from nimber.formats.cells import settings_text
from nimber.model.budget import current
from nimber.model.errors import InputError
from nimber.model.game import Part, Parts, Ruleset
from nimber.model.messages import Message
from nimber.play.board_moves import results_meant, why_not_meant
from nimber.rules.evaluator import TreeGame, evaluate
from nimber.rules.printer import clause_text
from nimber.rules.shape_words import cell_variables, shape_numbers
from nimber.rules.tree import Clause, Comprehension, Op, free_names, walk

Handle = tuple[int, ...]

_MOST_CANDIDATES = 20_000
_MOST_SPANS = 100
_MOVES_SEEN = 200


def handles(rules: Ruleset, part: Part) -> Callable[[Parts], list[Handle]]:
    """For the result of a move from `part`, each set of places that stands for it. A game of numbers has none."""
    if rules.letters is not None:
        return lambda result: _in_word(part[-1], [piece[-1] for piece in result])
    if not isinstance(rules, TreeGame) or rules.shape is None:
        return lambda _: []
    found: defaultdict[Parts, dict[Handle, None]] = defaultdict(dict)
    for result, handle in _on_shape(rules, part):
        found[result][handle] = None
    return lambda result: list(filter(None, found[result]))


def why_not_there(rules: Ruleset, part: Part, cells: Sequence[int]) -> Message | None:
    """Where moves only ever put one value in cells, pointing at some means to put it there, and is refused as that."""
    if (shape := rules.shape) is None or not all(cell in range(shape.size) for cell in cells):
        return None
    results = islice(rules.moves(part), _MOVES_SEEN)
    pairs = (zip(part[-shape.size :], after[-shape.size :], strict=True) for result in results for after in result)
    if len(values := {new for each in pairs for old, new in each if new != old}) != 1:
        return None
    text = settings_text(shape, [*values] * shape.size, cells)
    return None if results_meant(rules, part, text) else why_not_meant(rules, part, text)


def _shared_start(one: str, other: str) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (left, right) in pairs if left != right), min(len(one), len(other)))


def _in_word(word: str, left: list[str]) -> list[Handle]:
    """The letters that change or go. Where some are only put in, or the word is only cut, the letter after that.

    >>> _in_word("+++", ["--+"]), _in_word("aab", ["ab"]), _in_word("ab", ["a", "b"])
    ([(0, 1)], [(0,), (1,)], [(1,)])
    """
    current().tick(len(word))
    if len(left) == 1 and len(left[0]) == len(word):
        changed = tuple(at for at, letter in enumerate(word) if left[0][at] != letter)
        return [changed] if changed else []
    first, last = (left[0], left[-1]) if left else ("", "")
    front, back = _shared_start(word, first), _shared_start(word[::-1], last[::-1])
    kept = min(front + back, len(word), sum(map(len, left)))
    starts = range(max(kept - back, 0), min(front, kept) + 1)[:_MOST_SPANS]
    spans = (tuple(range(start, start + len(word) - kept)) or (min(start, len(word) - 1),) for start in starts)
    return list(dict.fromkeys(spans)) if word else []


def _on_shape(rules: TreeGame, part: Part) -> Iterator[tuple[Parts, Handle]]:
    """The vertices that a clause loops over; or the changed cells that its loops name; or else all that change."""
    shape = rules.shape
    assert shape is not None
    clauses = {clause_text(clause): clause for clause in rules.written.clauses}
    vertices = {text: cell_variables(clause, rules.rest) for text, clause in clauses.items()}
    places = {text: _places(rules, clause) for text, clause in clauses.items()}
    cells = part[-shape.size :]
    for result, text, loops, dropped in islice(rules.candidates(part), _MOST_CANDIDATES):
        current().tick(shape.size)
        if dropped is not None or text is None:
            continue
        changed = {at for piece in result for at, value in enumerate(piece[-shape.size :]) if value != cells[at]}
        looped = {loops[name] for name in vertices[text] & loops.keys() if loops[name] in range(shape.size)}
        named = set(places[text](loops))
        yield result, tuple(sorted(looped or named & changed or named or changed))


def _places(rules: TreeGame, clause: Clause) -> Callable[[Mapping[str, Any]], Iterator[int]]:
    """From the values of the clause's loops to the cells that its calls of `at` name by those alone."""
    shape, sizes = rules.shape, shape_numbers(rules.shape)
    assert shape is not None
    whole = Comprehension(clause.target, clause.steps, is_list=True)
    calls = {node for node in walk(whole) if isinstance(node, Op) and node.op == "at"}
    readers = []
    for call in calls:
        names = sorted(free_names(call))
        if any(name not in sizes for name in names):
            with suppress(InputError):
                readers.append((names, evaluate(Op("()", call.args), names)))

    def named(loops: Mapping[str, Any]) -> Iterator[int]:
        values = {**sizes, **loops}
        for names, read in readers:
            with suppress(KeyError, ValueError):  # It uses other names, or a guard keeps it from being reached.
                yield shape.at(*read(tuple(values[name] for name in names)))

    return named
