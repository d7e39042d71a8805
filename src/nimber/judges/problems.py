"""The judge problems: each is its input, with the statement's limits, and what it asks."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from nimber.formats.say import parse_say
from nimber.formats.schema import Case, parse_schema
from nimber.formats.text import clipped, plain
from nimber.judges import answers
from nimber.judges.judge import Judge, moves_in_any_order
from nimber.judges.playing import Playing
from nimber.model.errors import InputError
from nimber.model.phrases import joined, phrase
from nimber.positions import naming


class Problem(NamedTuple):
    title: str
    summary: str
    build: Callable[[], Judge]


def _game(
    title: str,
    summary: str,
    game: str,
    input: str,
    asks: str | Callable[[Playing, Case], str],
    *,
    misere: bool = False,
    params: dict[str, int] | None = None,
    **more: Any,
) -> Problem:
    """A problem about a catalogue game or a rule. `asks` is written like `--say`, or else works out the answer."""

    def build() -> Judge:
        playing = Playing(naming.build(game, params or {}, misere=misere), parse_schema(input))
        if isinstance(asks, str):
            return playing.judge(parse_say(asks), **more)
        return playing.judge(answer=partial(asks, playing), **more)

    return Problem(title, summary, build)


def _other(title: str, summary: str, input: str, answer: Callable[[Case], str], **more: Any) -> Problem:
    return Problem(title, summary, lambda: Judge(parse_schema(input), answer, **more))


_PAIR = "a=0..1e9 b=0..1e9"
_CSES = "t=1..2e5: k=1..2e5; h[k]=1..1e9"
_CSES_TOTAL = 200_000

# fmt: off
_PROBLEMS = (
    _game("HDU 2147", phrase("a token walks to a corner"), "kiki", "n=1..2000 m=1..2000 until 0 0",
          "Wonderful!,What a pity!"),
    _game("HDU 1846", phrase("take 1 to m"), "bash", "C=1..100: n=1..1000 m=1..1000", "first,second"),
    _game("HDU 2149", phrase("race to a price: the winning bids"), "bash", "n=1..1099 m=1..1099", answers.winning_bids),
    _game("Luogu P2252", phrase("Wythoff"), "wythoff", f"once: {_PAIR}", "1,0"),
    _game("POJ 1067", phrase("Wythoff"), "wythoff", _PAIR, "1,0"),
    _game("HDU 1527", phrase("Wythoff"), "wythoff", _PAIR, "1,0"),
    _game("HDU 2177", phrase("Wythoff: the winning moves"), "wythoff", "a=0..1e6 b=a..1e6 until 0 0",
          answers.pairs_left, essence=moves_in_any_order(answers.takes_from_both, answers.ways_to_pair)),
    _game("HDU 2516", phrase("Fibonacci nim"), "fibonacci", "n=2..2^31-1 until 0", "First win,Second win"),
    _game("HDU 2486 / POJ 3922", phrase("k-fold Fibonacci nim: the least winning take"), "k-fibonacci",
          "t=1..20: n=2..1e8 k=1..1e5", answers.least_take),
    _game("POJ 2234", phrase("Nim"), "nim", "M=1..20 h[M]=1..1e7", "Yes,No"),
    _game("Luogu P2197", phrase("Nim"), "nim", "T=1..10: k=1..1e4; h[k]=0..9999", "Yes,No"),
    _game("Luogu P1247", phrase("Nim: the first winning move"), "nim", "once: k=1..5e5; h[k]=1..1e9",
          r"{take} {part}\n{move},lose", allows=None),
    _game("HDU 1850", phrase("Nim: count the winning moves"), "nim", "M=2..100; h[M]=1..1e6 until 0", "{count}"),
    _game("HDU 2176", phrase("Nim: the winning moves"), "nim", "m=1..2e5; h[m]=1..1e9 until 0",
          answers.heaps_before_and_after, essence=moves_in_any_order()),
    _game("HDU 1907 / POJ 3480", phrase("misère Nim"), "nim", "T=1..474: N=1..47; h[N]=1..4747", "John,Brother",
          misere=True),
    _game("HDU 1536", phrase("sums in a subtraction game"), "n -> n-k for k in S",
          "k=1..100 S[k]=1..1e4; m=1..100; (l=1..100 h[l]=0..1e4)[m] until 0", answers.letters_in_a_row),
    _game("HDU 1848", phrase("three heaps, take a Fibonacci number"), "n -> n-k for k in 1..n if lowest_fib(k) == k",
          "h[3]=1..1000 until 0 0 0", "Fibo,Nacci"),
    _other("HDU 1524 / POJ 2425", phrase("tokens on a graph"),
           "N=1..1000; (X=0..N to[X]=0..999)[N]; (M=1..10 at[M]=0..999)[until 0]", answers.tokens_on_a_graph,
           mend=answers.without_cycles),
    _other("CSES 1729", phrase("Stick Game: every heap of a subtraction game"), "once: n=1..1e6 k=1..100; S[k]=1..n",
           answers.every_heap, mend=answers.with_amount_one),
    _game("CSES 1730", phrase("Nim Game I"), "nim", _CSES, "first,second", total=_CSES_TOTAL),
    _game("CSES 1098", phrase("Nim Game II: take 1 to 3"), "bash", _CSES, "first,second",
          params={"m": 3}, total=_CSES_TOTAL),
    _game("CSES 1099", phrase("Stair Game"), "staircase", "t=1..2e5: k=1..2e5; h[k]=0..1e9", "first,second",
          total=_CSES_TOTAL),
    Problem("CSES 2207", phrase("Grundy's Game"),
            lambda: Judge(parse_schema("t=1..1e5: n=1..1e6"), answers.grundys_game())),
    _other("CSES 2208", phrase("Another Game: take one from any heaps"), _CSES, answers.one_from_any_heaps,
           after_win=answers.evened, total=_CSES_TOTAL),
)
# fmt: on


def _key(name: str) -> str:
    """The site and the number, whatever stands between or after them."""
    letters = re.sub("^(?:luogu|洛谷)p?", "p", "".join(filter(str.isalnum, plain(name).lower())))
    return re.sub(r"(?<=[0-9])[^0-9].*", "", letters)


PROBLEMS = {_key(problem.title): problem for problem in _PROBLEMS}


def find_judge(name: str) -> Judge:
    """The judge of a problem, by any of its ids, in any case and with any punctuation."""
    for problem in _PROBLEMS:
        if _key(name) in map(_key, problem.title.split("/")):
            return problem.build()
    raise InputError(
        phrase(
            "unknown judge problem {name!r}: the problems are {problems}",
            name=clipped(name),
            problems=joined(", ", PROBLEMS),
        )
    )
