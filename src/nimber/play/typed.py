"""A move as a player types it, and why it is not legal if it is not."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from nimber.formats.literals import read_literals
from nimber.formats.numbers import read_number, row_words
from nimber.formats.text import clipped, first_few, plain
from nimber.formats.words import word_cells
from nimber.model.budget import current, within
from nimber.model.errors import InputError
from nimber.model.game import Move, Part, Parts, Ruleset, foreign_letter, part_text
from nimber.model.messages import Message, Wording
from nimber.play.legal import results_like
from nimber.play.refusals.explain import why_not_numbers, why_not_words
from nimber.play.refusals.wording import said
from nimber.play.sums import readings
from nimber.positions.sums import Sum, part_words, parts_json

_EXAMPLES = 4
_SECONDS_TO_FIND_A_MOVE = 0.2

say = Wording(
    "move",
    one_part=(
        "A move changes exactly one of the {count} parts. Keep the others as they are.",
        "一步只能改变 {count} 个部分中的一个，其余保持不变。",
    ),
    no_part=("There is no part {index}: they run from 1 to {count}.", "没有第 {index} 部分：只有 1 到 {count}。"),
    which_part=("Say which part, as in 1: take 2.", "请指明是哪一部分，例如 1: 取 2。"),
    many_amounts=(
        "{count} amounts are too many to take from {part}.",
        "要取的数量写了 {count} 个，而 {part} 没有这么多个数。",
    ),
    same=("That changes nothing, and passing is not a move here.", "局面没有变化，这里不能不走。"),
    dropped=("{target} is not a position: {reason}.", "{target} 不是合法局面：{reason}。"),
    no_position=("{target} is not a position.", "{target} 不是合法局面。"),
    with_examples=("{reason} Some moves lead to: {examples}", "{reason}可以走到：{examples}"),
    negative=("There are not that many: no number may go below 0.", "没有那么多：数量不能小于 0。"),
    stuck=("{part} has no move.", "{part} 已经无法行动。"),
    no_move=(
        "The rule has no move from {part} to {target}. Some moves lead to: {examples}",
        "按规则不能从 {part} 走到 {target}。可以走到：{examples}",
    ),
    which_board=("Say which part, as in 1: MOVE.", "请指明是哪一部分，例如“1: 走法”。"),
    board_no_move=(
        "{typed} is no move here. Some moves lead to: {examples}",
        "{typed} 不是合法走法。可以走到：{examples}",
    ),
    board_several=(
        "Several moves fit that: say more, or give the whole position, as in {example}.",
        "有多种走法与此相符：请写得更完整，或写出整个局面，例如 {example}。",
    ),
    several=(
        "Several moves start like that: give every number, as in {example}.",
        "有多种走法以此开头：请写出全部数字，例如 {example}。",
    ),
)


class IllegalMove(InputError):
    def __init__(self, message: Message) -> None:
        super().__init__(said(message))
        self.message = message


def letters_of(position: Sum) -> str:
    """The letters of all the words in `position`: none if it has only numbers."""
    return "".join({game.rules.letters or "": None for game in position.games})


def has_shapes(position: Sum) -> bool:
    return any(game.rules.shape is not None for game in position.games)


def read_move(position: Sum, text: str) -> Sum:
    """The position after a move as a player types it: `1 4 5`, or for one part `2: 1` or `2: take 3`.

    A + with no spaces is first taken for part of a number or a word, and then for the sign of a sum.
    """
    errors = []
    for reading in readings(text, letters_of(position)):
        try:
            return _read(position, reading)
        except InputError as error:
            errors.append(error)
    may_be_sum = len(position.parts) > 1 or any(game.rules.may_split for game in position.games)
    is_spaced_number = isinstance(errors[0], IllegalMove) and re.search(r"[0-9] +[0-9+]", plain(text))
    raise errors[-1] if may_be_sum and not is_spaced_number else errors[0]


def _read(position: Sum, text: str) -> Sum:
    if has_shapes(position):
        return _board_move(position, text)
    if letters := letters_of(position):
        return _word_move(position, text, letters)
    if not all(isinstance(value, int) for part in position.parts for value in part):
        return _written_move(position, text)
    match = re.fullmatch(r"\s*(?:(\d{1,9})\s*:)?\s*(take|取走|取|拿|-(?=\s*\d+\s*$))?(.*)", text.lower(), re.DOTALL)
    assert match is not None
    width = None if match[2] else sum(map(len, position.parts))
    numbers = tuple(map(read_number, row_words(re.sub(r"(?<=\s)\+(?=\s)|个", " ", match[3]), width)))
    count = len(position.parts)
    if match[1] is None and match[2] is None:
        return _whole(position, numbers)
    if match[1] is None and count > 1:
        raise IllegalMove(say("which_part"))
    if not 0 <= (index := int(match[1] or 1) - 1) < count:
        raise IllegalMove(say("no_part", index=index + 1, count=count))
    if match[2] is not None:
        if len(numbers) > len(part := position.parts[index]):
            raise IllegalMove(say("many_amounts", count=len(numbers), part=part_text(part)))
        numbers = tuple(x - taken for x, taken in zip(position.parts[index], numbers, strict=False))
    return _in_part(position, index, numbers)


def _written_move(position: Sum, text: str) -> Sum:
    """For a Python function on sets, words or nested tuples, the whole position is typed as it would be shown."""
    typed, examples = read_literals(text), dict[str, None]()
    for index, (game, part) in enumerate(zip(position.games, position.parts, strict=True)):
        for result in game.rules.moves(part):
            shown = (after := position.after(Move(index, result))).text()
            if read_literals(shown) == typed or shown.replace("'", "").split() == text.split():
                return after
            if len(examples) <= _EXAMPLES:
                examples[shown] = None
    raise IllegalMove(say("board_no_move", typed=clipped(text), examples=first_few(examples, _EXAMPLES, "; ")))


def _board_move(position: Sum, text: str) -> Sum:
    """A sum is typed whole, with its other parts as they are shown, or else one part is typed after its number."""
    count = len(position.parts)
    if labelled := re.fullmatch(r"(\d{1,9})\s*:\s*(.*)", text, re.DOTALL):
        if not 1 <= int(labelled[1]) <= count:
            raise IllegalMove(say("no_part", index=int(labelled[1]), count=count))
        return _on_board(position, int(labelled[1]) - 1, labelled[2])
    if count == 1:
        return _on_board(position, 0, text)
    for index, (game, part) in enumerate(zip(position.games, position.parts, strict=True)):
        if (piece := _piece_for(position, index, text)) not in (None, part_words(game, part)):
            return _on_board(position, index, piece or "()")
    raise IllegalMove(say("which_board"))


def _piece_for(position: Sum, index: int, text: str) -> str | None:
    """What stands in `text` in the place of one part, if all the others are as they were."""
    names = {game.rules.name for game in position.games}
    pieces = [" ".join(word for word in piece.split() if word not in names) for piece in text.split(" + ")]
    shown = list(map(part_words, position.games, position.parts))
    end = len(pieces) - (len(shown) - index - 1)
    if index <= end and pieces[:index] == shown[:index] and pieces[end:] == shown[index + 1 :]:
        return " + ".join(pieces[index:end])
    return None


def _on_board(position: Sum, index: int, text: str) -> Sum:
    from nimber.play.board_moves import results_meant, why_not_meant

    game, part = position.games[index], position.parts[index]
    if game.rules.shape is None:
        return position.after(Move(index, read_move(Sum(game, (part,)), text).parts))
    found = results_meant(game.rules, part, text)
    if len(found) == 1:
        return position.after(Move(index, found[0]))
    if found:
        raise IllegalMove(say("board_several", example=Sum(game, found[0]).text()))
    results = dict.fromkeys(islice(game.rules.moves(part), _EXAMPLES + 1))
    if not (examples := [Sum(game, result).text() for result in results]):
        raise IllegalMove(say("stuck", part=part_words(game, part)))
    shown = first_few(examples, _EXAMPLES, "; ")
    if (reason := why_not_meant(game.rules, part, text)) is not None:
        raise IllegalMove(say("with_examples", reason=said(reason), examples=shown))
    raise IllegalMove(say("board_no_move", typed=clipped(text), examples=shown))


def _whole(position: Sum, numbers: Part) -> Sum:
    flat, start, first_miss = tuple(x for part in position.parts for x in part), 0, None
    for index, (game, part) in enumerate(zip(position.games, position.parts, strict=True)):
        current().tick(len(flat) >> 4)
        end = len(numbers) - (len(flat) - start - len(part))
        if start <= end and numbers[:start] == flat[:start] and numbers[end:] == flat[start + len(part) :]:
            if len(found := results_like(game.rules, part, numbers[start:end])) == 1:
                return position.after(Move(index, found[0]))
            first_miss = first_miss or (game.rules, part, numbers[start:end], found)
        start += len(part)
    raise IllegalMove(_refusal(*first_miss) if first_miss else say("one_part", count=len(position.parts)))


def _result_text(result: Parts) -> str:
    return " + ".join(map(part_text, result)) or "()"


def _in_part(position: Sum, index: int, numbers: Part) -> Sum:
    rules, part = position.games[index].rules, position.parts[index]
    if len(found := results_like(rules, part, numbers)) == 1:
        return position.after(Move(index, found[0]))
    raise IllegalMove(_refusal(rules, part, numbers, found))


def _changes_nothing(rules: Ruleset, part: Part, numbers: Part) -> bool:
    if rules.one_coordinate:
        return list(filter(None, numbers)) == list(filter(None, part))
    return numbers == (part[: len(numbers)] if numbers and rules.rest is None else part)


def _refusal(rules: Ruleset, part: Part, numbers: Part, found: list[Parts]) -> Message:
    if found:
        return say("several", example=_result_text(found[0]))
    if _changes_nothing(rules, part, numbers):
        return say("same")
    if not rules.signed and min(numbers, default=0) < 0:
        return say("negative")
    if within(_SECONDS_TO_FIND_A_MOVE, lambda: next(rules.moves(part), None) is None):
        return say("stuck", part=part_text(part))
    if (reason := why_not_numbers(rules, part, numbers)) is not None:
        return reason
    if len(numbers) == len(part) and rules.fault(numbers) is not None:
        return say("no_position", target=part_text(numbers))
    if not (examples := list(map(_result_text, dict.fromkeys(islice(rules.moves(part), _EXAMPLES + 1))))):
        return say("stuck", part=part_text(part))
    shown = first_few(examples, _EXAMPLES, ", ")
    return say("no_move", part=part_text(part), target=part_text(numbers), examples=shown)


def _spelled(parts: Parts) -> list[str]:
    """The coordinates as text. A player need not type an empty word."""
    return [cell for part in parts_json(parts) for cell in part if cell]


def _word_move(position: Sum, text: str, letters: str) -> Sum:
    """A lone `+` is first taken for a word, if it is a letter, and then for the sign of a sum."""
    labelled = re.fullmatch(r"(\d{1,9})\s*:" + (r"\s" if ":" in letters else "") + "(.*)", text, re.DOTALL)
    cells = list(filter(None, word_cells(labelled[2] if labelled else text, letters)))
    unsigned = [cell for cell in cells if cell != "+"]
    count, first_refusal = len(position.parts), None
    if labelled and not 1 <= int(labelled[1]) <= count:
        raise IllegalMove(say("no_part", index=int(labelled[1]), count=count))
    for typed in [cells, unsigned] if "+" in letters and cells != unsigned else [unsigned]:
        for index, result in [(int(labelled[1]) - 1, typed)] if labelled else _changes(position, typed):
            try:
                return _in_spelled_part(position, index, result)
            except InputError as error:
                first_refusal = first_refusal or error
    raise first_refusal or IllegalMove(say("one_part", count=count))


def _changes(position: Sum, typed: list[str]) -> Iterator[tuple[int, list[str]]]:
    """Each part beside which `typed` keeps all the others, with what stands in its place."""
    flat, start = _spelled(position.parts), 0
    for index, part in enumerate(position.parts):
        current().tick(len(flat) >> 4)
        stop = start + len(_spelled((part,)))
        end = len(typed) - (len(flat) - stop)
        if start <= end and typed[:start] == flat[:start] and typed[end:] == flat[stop:]:
            yield index, typed[start:end]
        start = stop


def _in_spelled_part(position: Sum, index: int, typed: list[str]) -> Sum:
    rules, part = position.games[index].rules, position.parts[index]
    if rules.letters is None:
        return _in_part(position, index, tuple(map(read_number, typed)))
    examples: dict[str, None] = {}
    for result in rules.moves(part):
        current().tick()
        if _spelled(result) == typed:
            return position.after(Move(index, result))
        if len(examples) <= _EXAMPLES:
            examples[_result_text(result)] = None
    if typed == _spelled((part,)):
        raise IllegalMove(say("same"))
    if not examples:
        raise IllegalMove(say("stuck", part=part_text(part)))
    target = clipped(" ".join(typed)) or '""'
    if len(typed) == len(part) and (reason := foreign_letter(typed[-1], rules.letters)) is not None:
        raise IllegalMove(say("dropped", target=target, reason=reason))
    shown = first_few(examples, _EXAMPLES, ", ")
    if (why := why_not_words(rules, part, typed)) is not None:
        raise IllegalMove(say("with_examples", reason=said(why), examples=shown))
    raise IllegalMove(say("no_move", part=part_text(part), target=target, examples=shown))
