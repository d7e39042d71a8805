"""Why no move leaves one part with the typed numbers, as all the legal moves show it."""

from __future__ import annotations

from collections.abc import Sequence

from nimber.model.budget import current
from nimber.model.game import Part
from nimber.model.messages import Message, Wording
from nimber.model.oracle import Declined
from nimber.play.options import Options, coordinate
from nimber.play.refusals.amounts import amount_allowed, value_allowed
from nimber.play.refusals.change import MOST_NAMED, Change
from nimber.play.refusals.wording import FEW, Said, because, either, said

say = Wording(
    "numbers",
    only_one=("a move here changes only one of them", "这里一步只能改变其中一个"),
    at_most=("a move here changes at most {bound}", "这里一步最多改变 {bound} 个"),
    equal=("the amounts must be equal, or only one of the two may change", "两处的数量必须相同，否则只能改变其中一处"),
    after=("after {doing}, {why}", "{doing} 之后，{why}"),
    only_after=("After {doing}, {why}.", "{doing} 之后，{why}。"),
    not_alone=("something else must change too", "还必须同时改变别处"),
    same_form=("if you leave one list of the same length, {why}", "若走完仍是同样长度的一个列表，{why}"),
    one_part=("if you leave just one part, {why}", "若走完只留下一个部分，{why}"),
    gave=("gave {count} numbers", "写了 {count} 个数"),
    gave_one=("gave 1 number", "写了 1 个数"),
    lengths=("a move here leaves {values}", "这里走一步之后应有 {values} 个"),
)


def wrong_length(change: Change) -> Message:
    """No move leaves as many numbers as were typed."""
    count = sum(map(len, change.target))
    lengths = sorted({sum(map(len, first)) for first, _ in change.options.ends()})
    if count in lengths or not 0 < len(lengths) <= FEW or change.rules.one_coordinate:
        raise Declined
    did = said(say("gave_one" if count == 1 else "gave", count=count))
    return because(did, said(say("lengths", values=either(lengths), allowed=lengths)))


def _alike(change: Change) -> Options:
    if not change.keeps_form or not change.changed or not (options := change.options.of_form([len(change.part)])):
        raise Declined
    return options


def _because(change: Change, options: Options, did: str, why: str) -> Message:
    if len(options.runs) < len(change.options.runs):
        why = said(say("one_part" if change.rules.rest is None else "same_form", why=why))
    return because(did, why)


def _most_changed(change: Change, options: Options, places: Sequence[int]) -> int:
    def changes(first: Part, last: Part) -> int:
        current().tick(len(places) >> 3)
        return sum(not first[place] == change.part[place] == last[place] for place in places)

    return max(changes(first, last) for (first,), (last,) in options.ends())


def too_many_changes(change: Change) -> Message:
    """Of the heaps, of which a move may change one; or else of all the numbers, or on a shape of its cells."""
    options, every = _alike(change), range(len(change.part))
    heaps = list(filter(change.is_heap, change.changed))
    if 2 <= len(heaps) <= MOST_NAMED and _most_changed(change, options, list(filter(change.is_heap, every))) == 1:
        return _because(change, options, change.did(), said(say("only_one", places=heaps)))
    places = every[0 if change.rules.shape is None else len(change.rules.names) :]
    counted = [place for place in change.changed if place in places]
    if len(counted) < 2 or (change.has_one_heap and heaps):
        raise Declined
    if not 0 < (bound := _most_changed(change, options, places)) < len(counted):
        raise Declined
    return _because(change, options, change.changed_count(counted), said(say("at_most", bound=bound, places=places)))


def wrong_number(change: Change) -> Message:
    """The first number that no move gives: by itself, or else after the changes before it."""
    options = _alike(change)
    why = _first_wrong(change, options)
    is_plain = len(options.runs) == len(change.options.runs) and why.message.key == "numbers.after"
    if is_plain and why.message.values["places"] == list(filter(change.is_heap, change.changed)):
        return say("only_after", **why.message.values)
    return _because(change, options, change.did(), why)


def _first_wrong(change: Change, options: Options) -> Said:
    def matching(among: Options, place: int) -> Options:
        return among.at_value(coordinate(place), change.given[place])

    heaps = list(filter(change.is_heap, change.changed))
    for place in heaps or [*filter(change.is_heap, change.given), *change.changed]:
        if not matching(options, place):
            return _allowed(change, options, place, ())
    if _must_be_equal(change, options):
        return said(say("equal", places=change.changed))
    for index, place in enumerate(change.changed):
        if not (narrower := matching(options, place)):
            return _allowed(change, options, place, change.changed[:index])
        options = narrower
    for place in sorted(change.given.keys() - change.changed):
        if not matching(options, place):
            return _allowed(change, options, place, change.changed)
    if not change.is_whole:
        raise Declined
    return said(say("not_alone"))


def _allowed(change: Change, options: Options, place: int, after: Sequence[int]) -> Said:
    if len(after) > MOST_NAMED:
        raise Declined
    numbers = options, coordinate(place), change.part[place], change.given[place]
    if change.is_heap(place):
        why = amount_allowed(*numbers, None if change.has_one_heap else change.name(place))
    else:
        why = value_allowed(*numbers, change.name(place))
    why = said(why.message._replace(values={**why.message.values, "place": place}))
    return said(say("after", doing=change.doing(after), why=why, places=after)) if after else why


def _must_be_equal(change: Change, options: Options) -> bool:
    """Whether the moves that change both of the two changed heaps do so by one amount, which the player did not."""
    if len(change.changed) != 2 or not all(map(change.is_heap, change.changed)) or not options.are_lines:
        return False

    def amounts(part: Part) -> tuple[int, int]:
        one, other = (change.part[place] - part[place] for place in change.changed)
        return one, other

    pairs = [(amounts(first), amounts(last)) for (first,), (last,) in options.ends()]
    on_both = [(first, last) for first, last in pairs if (first[0] or last[0]) and (first[1] or last[1])]
    typed = amounts(change.target[0])
    others = [place for place in range(len(change.part)) if change.is_heap(place) and place not in change.changed]
    results = (result for pair in options.ends() for (result,) in pair)
    within_the_two = (amounts(result) for result in results if all(result[at] == change.part[at] for at in others))
    alone = {bool(one) for one, other in within_the_two if bool(one) != bool(other)}
    if not on_both or len(alone) < 2 or typed[0] == typed[1]:
        return False
    return all(one == other for pair in on_both for one, other in pair)
