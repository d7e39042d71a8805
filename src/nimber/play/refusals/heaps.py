"""Why no move leaves the typed heaps, in a game of one coordinate."""

from __future__ import annotations

from nimber.model.game import Parts
from nimber.model.messages import Message, Wording
from nimber.model.oracle import Declined
from nimber.play.options import Options
from nimber.play.refusals.amounts import amount_allowed
from nimber.play.refusals.change import Change, took
from nimber.play.refusals.wording import FEW, because, either, said

say = Wording(
    "heaps",
    left=("left {count} heaps", "留下了 {count} 堆"),
    left_one=("left 1 heap", "留下了 1 堆"),
    left_none=("left nothing", "一堆也没留下"),
    left_equal=("left two heaps of {size}", "留下了两堆，都是 {size} 个"),
    left_size=("left a heap of {size}", "留下的一堆有 {size} 个"),
    took_and_left=("{took} and {left}", "{took}，{left}"),
    no_split=("you may not split the heap", "不能把一堆分开"),
    at_most=("you may leave at most {bound}", "最多只能留下 {bound} 堆"),
    only_split=("you may only split the heap, without taking any", "只能把这一堆分开，不能取走"),
    one_heap=("you must then leave just 1 heap", "此时必须留下 1 堆"),
    counts=("you must then leave {values} heaps", "此时必须留下 {values} 堆"),
    differ=("they must differ in size", "两堆的个数必须不同"),
    largest=("none may be larger than {bound}", "每一堆最多只能是 {bound} 个"),
)


def _sizes(result: Parts) -> list[int]:
    return sorted(heap for (heap,) in result if heap)


def _total(result: Parts) -> int:
    return sum(heap for (heap,) in result)


def _left(count: int) -> str:
    return said(say("left" if count > 1 else "left_one" if count else "left_none", count=count))


def _counts(options: Options) -> list[int]:
    """How many heaps the moves leave. Along a line, a heap is empty everywhere or at one end at most."""
    counts = {len(_sizes(result)) for pair in options.ends() for result in pair}
    for run in options.runs:
        inside = run._replace(low=run.low + 1, high=run.high - 1)
        if (result := inside.first_move()) is not None:
            counts.add(len(_sizes(result)))
    return sorted(counts)


def _options(change: Change) -> Options:
    rules = change.rules
    if not rules.one_coordinate or rules.signed or not change.options.are_lines:
        raise Declined
    return change.options


def too_many_heaps(change: Change) -> Message:
    if not change.rules.one_coordinate or (count := len(_sizes(change.target))) < 2:
        raise Declined
    bound = max(_counts(_options(change)) if change.rules.may_split else [1], default=0)
    if bound >= count:
        raise Declined
    return because(_left(count), said(say("at_most" if bound > 1 else "no_split", bound=bound)))


def wrong_heaps(change: Change) -> Message:
    options, sizes = _options(change), _sizes(change.target)
    if not change.is_heap(0):
        bound = max((size for pair in options.ends() for result in pair for size in _sizes(result)), default=0)
        if not sizes or sizes[-1] <= bound or not change.rules.may_split:
            raise Declined
        return because(said(say("left_size", size=sizes[-1])), said(say("largest", bound=bound)))
    (before,), after = change.part, sum(sizes)
    if not (alike := options.at_value(_total, after)):
        if after < before and options.values(_total, 1) == [before] and max(_counts(options), default=0) > 1:
            return because(change.did(), said(say("only_split")))
        as_list = len(options.of_form([1]).runs) < len(options.runs)
        return because(change.did(), amount_allowed(options, _total, before, after, None, as_list=as_list))
    if len(sizes) not in (counts := _counts(alike)) and len(counts) <= FEW:
        did = said(say("took_and_left", took=took(before - after), left=_left(len(sizes))))
        return because(did, said(say("one_heap" if counts == [1] else "counts", values=either(counts), allowed=counts)))
    if len(sizes) == 2 and sizes[0] == sizes[1] and _only_unequal(options, sizes[0]):
        return because(said(say("left_equal", size=sizes[0])), said(say("differ")))
    raise Declined


def _only_unequal(options: Options, half: int) -> bool:
    """Whether no move leaves two equal heaps, though one comes as near to the typed halves as can be."""

    def gap(result: Parts) -> int:
        return int(result[0][0] - result[1][0])

    pairs = options.of_form([1, 1])
    near = pairs.at_value(_total, 2 * half)
    if pairs.from_value(_total, 1).at_value(gap, 0) or any(len(first) > 2 for first, _ in options.ends()):
        return False
    return bool(near.at_value(gap, 2)) or bool(near.at_value(gap, -2))
