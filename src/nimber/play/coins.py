"""Coin turning in play. Each head is a part, and a move's result lists the other coins that it turns over.

A rule leaves a head that is turned to tails as two equal parts. They have the value 0, so in normal play both
can go, and what remains is the row of coins as the players see it.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from nimber.catalog.coins import CoinTurning
from nimber.formats.numbers import is_number, read_number
from nimber.formats.text import first_few
from nimber.model.budget import within
from nimber.model.errors import InputError
from nimber.model.game import Move, Part, Parts, Ruleset, cells_of, part_text
from nimber.model.messages import Wording
from nimber.play.lines import is_move
from nimber.play.sums import spaced_sum
from nimber.play.typed import IllegalMove, read_move
from nimber.positions.setup import Setup
from nimber.positions.sums import Sum

_PROBED = {1: (9,), 2: (4, 4)}
_SECONDS_TO_PROBE = 0.05
_MOVES_LISTED, _EXAMPLES, _LONGEST_DRAWN = 5000, 4, 25

say = Wording(
    "turning",
    nothing=("A move turns over at least one coin.", "每一步至少要翻一枚硬币。"),
    tail=(
        "The last coin that you turn must go from heads to tails, and coin {coin} shows tails.",
        "所翻的最后一枚硬币必须由正面翻到反面，而硬币 {coin} 是反面。",
    ),
    too_many=(
        "You turned {count} coins; a move that ends at coin {coin} turns at most {most}.",
        "你翻了 {count} 枚硬币；以硬币 {coin} 为最后一枚时，最多翻 {most} 枚。",
    ),
    other=(
        "Those coins cannot be turned together. A move that ends at coin {coin} can turn: {examples}",
        "这些硬币不能一起翻。以硬币 {coin} 结尾的走法可以翻：{examples}",
    ),
    stuck=("No move ends at coin {coin}.", "没有以硬币 {coin} 结尾的走法。"),
)


def is_coin_game(rules: Ruleset) -> bool:
    """Whether the catalogue describes the game by coins."""
    return any(isinstance(oracle, CoinTurning) for oracle in rules.oracles)


def plays_coins(position: Sum) -> bool:
    rules = position.as_one_game()[0]
    return is_coin_game(rules) and rules.algebra.has_grundy


def could_be_coins(rules: Ruleset) -> bool:
    """Whether small heads turn only different, earlier coins, in a way that no splitting of stones would."""
    box = _PROBED.get(len(rules.names))
    if box is None or rules.rest is not None or not rules.may_split or not rules.algebra.has_grundy:
        return False

    def probe() -> bool:
        heads = [head for head in cells_of(box) if rules.fault(head) is None]
        moves = [(head, result) for head in heads for result in islice(rules.moves(head), _MOVES_LISTED)]
        if any(len(set(result)) < len(result) or max(result, default=()) >= head for head, result in moves):
            return False
        return any(not result or sum(map(sum, result)) > sum(head) for head, result in moves)

    with suppress(InputError):
        return bool(within(_SECONDS_TO_PROBE, probe))
    return False


def _odd_ones(coins: Iterable[Part]) -> Parts:
    return tuple(coin for coin, count in Counter(coins).items() if count % 2)


def _game_of(position: Sum) -> Setup:
    return position.games[0] if position.games else position.home


def heads(position: Sum) -> Sum:
    """`position` without its pairs of equal parts."""
    return Sum(_game_of(position), _odd_ones(position.parts))


def drawn(position: Sum) -> list[str]:
    """A short row of coins below their numbers, with H for heads and T for tails."""
    rules = _game_of(position).rules
    if not rules.one_coordinate or not position.parts or (last := max(position.parts)[0]) > _LONGEST_DRAWN:
        return []
    places = [place for place in range(last + 1) if rules.fault((place,)) is None]
    faces = ("H" if (place,) in position.parts else "T" for place in places)
    return ["".join(f"{item:>3}" for item in row) for row in (places, faces)]


def turning_between(before: Sum, after: Parts) -> Move:
    """The move from the heads `before` to the heads `after`. Raises `IllegalMove`, with the reason."""
    if not (turned := tuple(sorted(_odd_ones(before.parts + after)))):
        raise IllegalMove(say("nothing"))
    last, others = turned[-1], turned[:-1]
    coin = part_text(last)
    if last not in before.parts:
        raise IllegalMove(say("tail", coin=coin))
    index = before.parts.index(last)
    rules = before.games[index].rules
    if is_move(rules, last, others):
        return Move(index, others)
    if not (results := list(islice(rules.moves(last), _MOVES_LISTED))):
        raise IllegalMove(say("stuck", coin=coin))
    if len(results) < _MOVES_LISTED and len(others) > (most := max(map(len, results))):
        raise IllegalMove(say("too_many", count=len(turned), coin=coin, most=most + 1))
    examples = (" ".join(map(part_text, (*sorted(result), last))) for result in results)
    raise IllegalMove(say("other", coin=coin, examples=first_few(examples, _EXAMPLES, "; ")))


def _typed_heads(text: str, width: int) -> Parts | None:
    words = re.findall(r"[^\s,;()\[\]]+", spaced_sum(text).replace(" + ", " "))
    if len(words) % width or not all(map(is_number, words)):
        return None
    return _odd_ones(tuple(map(read_number, words[at : at + width])) for at in range(0, len(words), width))


def read_turning(before: Sum, text: str) -> Sum:
    """The heads after a move that is typed as those heads, or else as a move of one part is."""
    game = _game_of(before)
    if (after := _typed_heads(text, len(game.rules.names))) is None:
        return heads(read_move(before, text))
    turning_between(before, after)
    return Sum(game, after)
