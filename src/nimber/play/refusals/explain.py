"""The best reason that can be given for refusing a move. Each kind of reason has a share of counted work."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from nimber.formats.words import is_word
from nimber.model.budget import within
from nimber.model.errors import InputError
from nimber.model.game import Part, Parts, Ruleset, part_text
from nimber.model.messages import Message, Wording
from nimber.model.oracle import Declined
from nimber.play.refusals import cells, coordinates, heaps, letters
from nimber.play.refusals.change import Change
from nimber.play.refusals.conditions import Conditions
from nimber.play.refusals.fits import failed_step, is_telling, nearest_fits
from nimber.play.sorting import is_reordered, sorts, unsorted

T = TypeVar("T")

_SECONDS_A_REASON = 0.2

say = Wording(
    "refusal",
    no_position=("{target} is not a position: {why}.", "{target} 不是合法局面：{why}。"),
    no_board=("That is not a position: {why}.", "这不是合法局面：{why}。"),
)


def _attempt(work: Callable[[], T]) -> T | None:
    try:
        return within(_SECONDS_A_REASON, work)
    except (Declined, InputError):
        return None


def _first(change: Change, kinds: Sequence[Callable[[Change], Message]]) -> Message | None:
    return next(filter(None, (_attempt(partial(kind, change)) for kind in kinds)), None)


def _no_position(change: Change) -> Message:
    """A part that was typed in full fails `where`."""
    formulas = change.formulas
    if (where := formulas.tree.rule.where) is None or not change.is_whole:
        raise Declined
    may_drop_zeros = change.rules.one_coordinate and formulas.tree.may_split
    for part in change.target:
        if not change.rules.takes(len(part)) or (may_drop_zeros and part == (0,)):
            continue
        if not formulas.value(where, names := formulas.names_at(part)):
            why = Conditions(formulas, names).unmet(where)
            return say("no_position" if change.rules.shape is None else "no_board", target=part_text(part), why=why)
    raise Declined


def why_not(change: Change) -> Message | None:
    """Why no move makes `change`, which the caller has found to be so. None if nothing can be said."""
    rules = change.rules
    if rules.letters is not None:
        plain, detailed = [letters.wrong_word_length], [letters.wrong_letters, letters.too_far_apart]
    elif rules.one_coordinate:
        plain, detailed = [heaps.too_many_heaps], [heaps.wrong_heaps, coordinates.wrong_number]
    else:
        plain = [coordinates.wrong_length, cells.already_set, coordinates.too_many_changes]
        detailed = [coordinates.wrong_number]
    if (found := _first(change, [_no_position, *plain])) is not None:
        return found
    if not change.is_whole and not change.changed:
        return None
    fits = _attempt(partial(nearest_fits, change)) or []
    by_step = _attempt(partial(failed_step, change, fits))
    if by_step is not None and is_telling(change, fits):
        return by_step
    return _first(change, detailed) or by_step


def why_not_numbers(rules: Ruleset, part: Part, numbers: Part) -> Message | None:
    """`numbers` are heaps; or one part, or its first coordinates; or several parts of a fixed length."""
    width, count = len(part), len(numbers)
    if rules.one_coordinate:
        sizes = tuple(filter(None, numbers)) or (0,)
        return why_not(Change(rules, part, tuple(zip(sizes))))
    if sorts(rules) and (in_place := unsorted(rules)) is not None:
        return None if is_reordered(part, numbers) else why_not_numbers(in_place, part, numbers)
    if sorts(rules) and rules.takes(count) and rules.fault(numbers) and not rules.fault(tuple(sorted(numbers))):
        return None  # Its `where` asks for an order, which the player need not keep.
    if 0 < count < width and (rules.rest is None or not _attempt(partial(_may_leave, rules, part, count))):
        return why_not(Change(rules, part, (numbers + part[count:],), dict(enumerate(numbers))))
    target: Parts = (numbers,) if numbers else ()
    if rules.rest is None and width and count % width == 0:
        target = tuple(numbers[start : start + width] for start in range(0, count, width))
    return why_not(Change(rules, part, target))


def _may_leave(rules: Ruleset, part: Part, count: int) -> bool:
    """Whether a move changes the length of a list, so that `count` numbers may be all of it."""
    lengths = {sum(map(len, first)) for first, _ in Change(rules, part, ()).options.ends()}
    return count in lengths or lengths != {len(part)}


def why_not_words(rules: Ruleset, part: Part, typed: Sequence[str]) -> Message | None:
    """`typed` has the numbers and the word of each part. An empty word at the end may be left out."""
    width = len(part)
    if len(typed) % width == width - 1 and (width > 1 or not typed):
        typed = [*typed, ""]
    rows = [typed[start : start + width] for start in range(0, len(typed), width)]
    if len(typed) % width or not all(cell.isdecimal() and len(cell) < 1000 for row in rows for cell in row[:-1]):
        return None
    if not all(is_word(row[-1], rules.letters or "") for row in rows):
        return None
    return why_not(Change(rules, part, tuple((*map(int, row[:-1]), row[-1]) for row in rows)))


def why_not_loops(rules: Ruleset, part: Part, words: Sequence[str]) -> Message | None:
    return _attempt(partial(cells.wrong_loops, Change(rules, part, (part,)), words))
