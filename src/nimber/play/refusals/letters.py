"""Why no move leaves the typed words, as all the legal moves show it."""

from __future__ import annotations

from nimber.formats.text import counted
from nimber.model.budget import current
from nimber.model.game import Parts
from nimber.model.messages import Message, Wording
from nimber.model.oracle import Declined
from nimber.play.refusals.change import Change
from nimber.play.refusals.wording import FEW, because, either, said

say = Wording(
    "letters",
    removed=("removed {letters}", "删去了 {letters}"),
    added=("added {letters}", "添加了 {letters}"),
    kept=("kept the length", "没有改变长度"),
    changed=("changed {letters}", "改变了 {letters}"),
    keeps=("a move here keeps the length", "这里走一步不改变长度"),
    removes=("a move here removes {values}", "这里一步只能删去 {values} 个字母"),
    removes_at_most=("a move here removes at most {bound}", "这里一步最多删去 {bound} 个字母"),
    adds=("a move here adds {values}", "这里一步只能添加 {values} 个字母"),
    shortens=("every move here makes it shorter", "这里每一步都会使它变短"),
    changes=("a move here changes {values}", "这里一步只能改变 {values} 个字母"),
    letter=("changed letter {number} to {letter!r}", "把第 {number} 个字母改成了 {letter!r}"),
    no_such=("no move here does that", "这里没有一种走法能这样改"),
    not_together=("no one move here makes just those changes", "这里没有哪一步恰好这样改"),
    stretch=("changed the word across {letters}", "的改动跨越了 {letters}"),
    within=("a move here stays within {letters} in a row", "这里一步只能改动连续的 {letters}"),
    same_length=("if the word keeps its length, {why}", "若长度不变，{why}"),
)


def _length(result: Parts) -> int:
    return sum(len(part[-1]) for part in result)


def wrong_word_length(change: Change) -> Message:
    before = len(change.part[-1])
    typed = before - _length(change.target)
    amounts = sorted({before - _length(result) for result in change.options.listed()})
    if typed in amounts or not amounts:
        raise Declined
    if amounts == [0]:
        why = say("keeps")
    elif amounts[0] > 0 and len(amounts) <= FEW:
        why = say("removes", values=either(amounts), allowed=amounts)
    elif amounts[-1] < 0 and len(amounts) <= FEW:
        why = say("adds", values=either(-amount for amount in reversed(amounts)), allowed=amounts)
    elif typed > amounts[-1] > 0:
        why = say("removes_at_most", bound=amounts[-1])
    elif typed <= 0 < amounts[0]:
        why = say("shortens")
    else:
        raise Declined
    did = say("removed" if typed > 0 else "added" if typed else "kept", letters=counted(abs(typed), "letter"))
    return because(said(did), said(why))


def wrong_letters(change: Change) -> Message:
    """For a word that keeps its length."""
    word = change.part[-1]

    def keeps_length(result: Parts) -> bool:
        return len(result) == 1 and _length(result) == len(word)

    def changes(result: Parts) -> list[tuple[int, str]]:
        current().tick(len(word) >> 3)
        return [(place, letter) for place, letter in enumerate(result[0][-1]) if letter != word[place]]

    if not keeps_length(change.target) or not (typed := changes(change.target)):
        raise Declined
    results = change.options.listed()
    legal = list(map(changes, filter(keeps_length, results)))

    def scoped(did: Message, why: Message) -> Message:
        return because(said(did), said(why if len(legal) == len(results) else say("same_length", why=said(why))))

    counts = sorted(set(map(len, legal)))
    did = say("changed", letters=counted(len(typed), "letter"))
    if len(typed) not in counts and 0 < len(counts) <= FEW:
        return scoped(did, say("changes", values=either(counts), allowed=counts))
    possible = {each for move in legal for each in move}
    for place, letter in typed:
        if (place, letter) not in possible:
            return scoped(say("letter", number=place + 1, letter=letter), say("no_such"))
    if typed in legal:
        raise Declined
    return scoped(did, say("not_together"))


def _shared_start(one: str, other: str) -> int:
    shorter = min(len(one), len(other))
    return next((place for place in range(shorter) if one[place] != other[place]), shorter)


def _stretch(before: str, after: str) -> int:
    """How many letters of `before` lie between the start and the end that it shares with `after`."""
    current().tick(1 + (len(before) >> 3))
    start = _shared_start(before, after)
    return len(before) - start - _shared_start(before[start:][::-1], after[start:][::-1])


def too_far_apart(change: Change) -> Message:
    word, results = change.part[-1], change.options.listed()
    if any(len(result) != 1 for result in (change.target, *results)):
        raise Declined
    bound = max((_stretch(word, part[-1]) for (part,) in results), default=0)
    if not 0 < bound < (typed := _stretch(word, change.target[0][-1])):
        raise Declined
    did = said(say("stretch", letters=counted(typed, "letter")))
    return because(did, said(say("within", letters=counted(bound, "letter"), bound=bound)))
