"""What some moves allow for one number, said to a player who chose what none of them does."""

from __future__ import annotations

from math import isqrt

from nimber.model.game import Parts
from nimber.model.messages import Wording
from nimber.model.oracle import Declined
from nimber.play.options import Measure, Options
from nimber.play.refusals.wording import FEW, Said, either, said

take = Wording(
    "take",
    none=("you may not take any{source}", "不能{source}取"),
    other_way=("you may only add, not take", "只能加，不能取"),
    only=("you may take only {values}{source}", "只能{source}取 {values} 个"),
    one_of=("you may take {values}{source}", "只能{source}取 {values} 个"),
    must=("you must take {values}{source}", "必须{source}取 {values} 个"),
    at_most=("you may take at most {bound}{source}", "最多只能{source}取 {bound} 个"),
    at_least=("you must take at least {bound}{source}", "至少要{source}取 {bound} 个"),
    least=("the least that you may take{source} is {bound}", "要{source}取，就至少取 {bound} 个"),
    multiple=("what you take{source} must be a multiple of {factor}", "{source}取的个数必须是 {factor} 的倍数"),
    square=(
        "what you take{source} must be a square, such as {below} or {above}",
        "{source}取的个数必须是平方数，如 {below} 或 {above}",
    ),
    nearest=(
        "the nearest amounts that you may take{source} are {below} and {above}",
        "可以{source}取的个数中，最接近的是 {below} 和 {above}",
    ),
    source=(" from {name}", "从 {name} "),
)
add = Wording(
    "add",
    none=("you may not add any{source}", "不能{source}加"),
    other_way=("you may only take, not add", "只能取，不能加"),
    only=("you may add only {values}{source}", "只能{source}加 {values}"),
    one_of=("you may add {values}{source}", "只能{source}加 {values}"),
    must=("you must add {values}{source}", "必须{source}加 {values}"),
    at_most=("you may add at most {bound}{source}", "最多只能{source}加 {bound}"),
    at_least=("you must add at least {bound}{source}", "至少要{source}加 {bound}"),
    least=("the least that you may add{source} is {bound}", "要{source}加，就至少加 {bound}"),
    multiple=("what you add{source} must be a multiple of {factor}", "{source}加的数必须是 {factor} 的倍数"),
    square=(
        "what you add{source} must be a square, such as {below} or {above}",
        "{source}加的数必须是平方数，如 {below} 或 {above}",
    ),
    nearest=(
        "the nearest amounts that you may add{source} are {below} and {above}",
        "可以{source}加的数中，最接近的是 {below} 和 {above}",
    ),
    source=(" to {name}", "给 {name} "),
)
become = Wording(
    "become",
    stay=("{name} must stay {values}", "{name} 必须保持为 {values}"),
    one_of=("{name} must be {values}, not {typed}", "{name} 必须是 {values}，而不是 {typed}"),
    at_most=("{name} must be at most {bound}, not {typed}", "{name} 最大只能是 {bound}，不能是 {typed}"),
    at_least=("{name} must be at least {bound}, not {typed}", "{name} 至少是 {bound}，不能是 {typed}"),
    nearest=(
        "{name} cannot be {typed}: the nearest that it may be are {below} and {above}",
        "{name} 不能是 {typed}，最接近的可取值是 {below} 和 {above}",
    ),
)


def amount_allowed(
    options: Options, left: Measure, before: int, after: int, name: str | None, *, as_list: bool = False
) -> Said:
    """`left` measures a heap, which went from `before` to `after`. With `as_list`, a list comes before a bound."""
    takes = after < before or (after == before and bool(options.up_to(left, before - 1)))
    say, typed = take if takes else add, abs(before - after)
    source = "" if name is None else said(say("source", name=name))

    def amount(result: Parts) -> int:
        return before - left(result) if takes else left(result) - before

    def claim(key: str, **values: object) -> Said:
        return said(say(key, source=source, **values))

    moves = options.from_value(amount, 1)
    if (least := moves.least(amount)) is None:
        return claim("other_way" if name is None and not options.from_value(amount, 0) else "none")
    is_forced = not options.up_to(amount, 0)
    below, above = moves.up_to(amount, typed), moves.from_value(amount, typed)
    few = moves.values(amount, FEW)
    if (factor := moves.common_factor(amount)) > 1 and typed % factor and (few is None or _is_series(few, factor)):
        return claim("multiple", factor=factor)
    if few is not None and (as_list or not typed or len(few) == 1 or few[-1] - least >= len(few)):
        key = "must" if is_forced and not typed else "only" if len(few) == 1 else "one_of"
        return claim(key, values=either(few), allowed=few)
    if typed < least:
        return claim("at_least" if is_forced else "least", bound=least)
    if not above:
        return claim("at_most", bound=moves.most(amount))
    key = "square" if _are_squares(moves, amount) and isqrt(typed) ** 2 != typed else "nearest"
    return claim(key, below=below.most(amount), above=above.least(amount))


def _is_series(values: list[int], step: int) -> bool:
    return len(values) > 2 and values == list(range(step, values[-1] + 1, step)[: len(values) + 1])


def _are_squares(moves: Options, amount: Measure) -> bool:
    try:
        return all(isqrt(value) ** 2 == value for value in map(amount, moves.listed()))
    except Declined:
        return False


def value_allowed(options: Options, value: Measure, before: int, typed: int, name: str) -> Said:
    """For a number that the rule sets."""
    if (few := options.values(value, FEW)) and (len(few) < 3 or few[-1] - few[0] >= len(few)):
        key = "stay" if few == [before] else "one_of"
        return said(become(key, name=name, typed=typed, values=either(few), allowed=few))
    below, above = options.up_to(value, typed).most(value), options.from_value(value, typed).least(value)
    if below is None or above is None:
        key, bound = ("at_least", above) if below is None else ("at_most", below)
        return said(become(key, name=name, typed=typed, bound=bound))
    return said(become("nearest", name=name, typed=typed, below=below, above=above))
