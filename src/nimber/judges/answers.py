"""The answers of the problems that ask for more than the winner of a catalogue game."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from operator import xor

from nimber.arith.decimal import brief, to_decimal
from nimber.formats.schema import Case
from nimber.formats.text import clipped
from nimber.judges.judge import NotACase
from nimber.judges.playing import Playing
from nimber.model.budget import current
from nimber.model.phrases import phrase
from nimber.rules.codes import read_code
from nimber.rules.family import Family


def _row(numbers: Iterable[int]) -> str:
    return " ".join(map(to_decimal, numbers))


def _from(least: int, name: str, values: Sequence[int]) -> None:
    if min(values, default=least) < least:
        raise NotACase(
            phrase("{name} is at least {least}, not {value}", name=name, least=least, value=brief(min(values)))
        )


def heaps_before_and_after(game: Playing, case: Case) -> str:
    moves = [_row((case["h"][move.part], *move.result[0])) for move in game.winning_moves(case)]
    return "\n".join(["Yes", *moves]) if moves else "No"


def least_take(game: Playing, case: Case) -> str:
    takes = [case["n"] - move.result[0][0] for move in game.winning_moves(case)]
    return "Case {case}: " + (to_decimal(min(takes)) if takes else "lose")


def pairs_left(game: Playing, case: Case) -> str:
    """The move that takes from both heaps, which keeps their difference, comes first."""
    pairs = {tuple(sorted(move.result[0])) for move in game.winning_moves(case)}
    ordered = sorted(pairs, key=lambda pair: (pair[1] - pair[0] != abs(case["b"] - case["a"]), pair))
    return "\n".join([str(int(bool(pairs))), *map(_row, ordered)])


def takes_from_both(case: Case, words: list[str]) -> bool:
    readable = len(words) == 2 and all(word.isdecimal() and len(word) < 100 for word in words)
    return readable and int(words[1]) - int(words[0]) == int(abs(case["b"] - case["a"]))


def ways_to_pair(case: Case, words: list[str]) -> int:
    """How many moves leave the pair `words`, in either order."""
    if len(words) != 2 or not all(word.isdecimal() and len(word) < 100 for word in words):
        return 0
    takes = [(case["a"] - int(first), case["b"] - int(second)) for first, second in (words, words[::-1])]
    moves = {(x, y) for x, y in takes if min(x, y) >= 0 and (x == y or 0 in (x, y))}
    return len(moves)


def winning_bids(game: Playing, case: Case) -> str:
    """The race to n is Bash's game on the distance left, except that the last bid may overshoot."""
    n, m = case["n"], case["m"]
    _from(1, phrase("each number"), (n, m))
    current().reserve(100 * max(m - n, 0), phrase("the list of bids"))
    return _row(range(n, m + 1) if n <= m else (n - move.result[0][0] for move in game.winning_moves(case))) or "none"


def every_heap(case: Case) -> str:
    """Each losing heap marks those that can move to it. Compiling a kernel for one set would take longer."""
    import numpy as np

    n, budget = case["n"], current()
    _from(0, "n", [n])
    _from(1, phrase("an amount"), case["S"])
    budget.reserve(4 * n, phrase("the answer"))
    letters = bytearray(b"L") * (2 * n + 1)
    marks, amounts = np.frombuffer(letters, np.uint8), np.array([k for k in case["S"] if k <= n], np.intp)
    heap = 0
    while heap >= 0:
        budget.tick()
        marks[heap:][amounts] = ord("W")
        heap = letters.find(b"L", heap + 1, n + 1)
    return str(letters[1 : n + 1], "ascii")


def grundys_game() -> Callable[[Case], str]:
    """One table, which grows as it is needed, serves every case."""
    from nimber.engines.heaps import HeapValues

    engine = HeapValues(read_code("4!.0"))

    def answer(case: Case) -> str:
        _from(0, "n", [n := case["n"]])
        engine.extend(n + 1)
        return "first" if engine.values[n] else "second"

    return answer


def letters_in_a_row(game: Playing, case: Case) -> str:
    """One table serves all the positions under a header, in a tenth of the time that solving each takes."""
    from nimber.solver.tables import tabulate

    _from(1, phrase("an amount"), case["S"])
    positions = [position["h"] for position in game.binding.positions(case)]
    heaps = [heap for position in positions for heap in position]
    _from(0, phrase("a heap"), heaps)
    values = tabulate(Family(game.rules_at(case)), (max(heaps, default=0) + 1,), grundy=True)[0].tolist()
    return "".join("W" if reduce(xor, map(values.__getitem__, position), 0) else "L" for position in positions)


def with_amount_one(case: Case) -> Case:
    return {**case, "S": list(dict.fromkeys(case["S"] if 1 in case["S"] else [*case["S"][:-1], 1]))}


def tokens_on_a_graph(case: Case) -> str:
    import numpy as np

    from nimber.engines.graph import NONE, Digraph

    moves, queries = [row["to"] for row in case["to_groups"]], [query["at"] for query in case["at_groups"]]
    for vertices in filter(None, (*moves, *queries)):
        if not 0 <= min(vertices) <= max(vertices) < len(moves):
            raise NotACase(
                phrase(
                    "the vertices are numbered from 0 to {last}, and these are not: {vertices}",
                    last=len(moves) - 1,
                    vertices=clipped(_row(vertices)),
                )
            )
    sources = np.repeat(np.arange(len(moves), dtype=np.uint32), list(map(len, moves)))
    values = Digraph(len(moves), sources, np.array([to for row in moves for to in row], np.uint32)).grundy().tolist()
    if NONE in values:
        raise NotACase(
            phrase("the graph has a cycle, which play can reach from vertex {vertex}", vertex=values.index(NONE))
        )
    return "\n".join("WIN" if reduce(xor, map(values.__getitem__, query), 0) else "LOSE" for query in queries)


def without_cycles(case: Case) -> Case:
    """Keeps the edges that descend in a fixed, scrambled order of the vertices."""
    count = max(len(case["to_groups"]), 1)
    rank = [(vertex + 1) * 0x9E3779B1 % (1 << 32) for vertex in range(count)]
    rows = [
        {**row, "to": [to for to in dict.fromkeys(to % count for to in row["to"]) if rank[to] < rank[vertex]]}
        for vertex, row in enumerate(case["to_groups"])
    ]
    queries = [{**query, "at": [at % count for at in query["at"]]} for query in case["at_groups"]]
    return {**case, "to_groups": rows, "at_groups": queries}


def one_from_any_heaps(case: Case) -> str:
    """Every move from all-even heaps makes one odd, and taking from exactly the odd ones makes all even."""
    _from(0, phrase("a heap"), case["h"])
    return "first" if any(heap % 2 for heap in case["h"]) else "second"


def evened(case: Case) -> Case:
    return {**case, "h": [heap - heap % 2 or 2 for heap in case["h"]]}
