"""Laws that hold at every length, each in three spellings of its rule and its formula."""

from typing import NamedTuple

import nimber


class Theorem(NamedTuple):
    rule: str
    formula: str
    misere: bool = False
    start: str | None = None
    grundy: bool = False

    @property
    def game(self):
        return nimber.game(self.rule, misere=self.misere, start=self.start)


_NIMS = (
    "*h -> put(h, i, v) for i in range(len(h)) for v in 0..h[i]-1",
    "*a -> a[:i] + (x-k,) + a[i+1:] for i, x in enumerate(a) for k in range(1, x+1)",
    "*h -> tuple(v if j == i else h[j] for j in range(len(h))) for i in 0..len(h)-1 for v in range(h[i])",
)
_COLUMNS = "for b in range(bit_length(max(h, default=0)))"
_RISING = "*h where all(h[i] < h[i+1] for i in range(len(h)-1))"


def _spelled(rules, formulas, **options):
    return [Theorem(*pair, **options) for pair in zip(rules, formulas, strict=True)]


SPELLED = {
    "nim": _spelled(_NIMS, ("xor(*h) == 0", "not xor(0, *a)", "xor(*h[::2]) == xor(*h[1::2])")),
    "misere nim": _spelled(
        _NIMS,
        (
            "xor(*h) == (0 if max(h, default=0) > 1 else 1)",
            "(xor(*a) == 0 if any(x > 1 for x in a) else count(a, 1) % 2 == 1)",
            "(xor(*h) == 0) != all(x <= 1 for x in h)",
        ),
        misere=True,
    ),
    "take 1 to 3": _spelled(
        (
            "*h -> put(h, i, h[i]-k) for i in range(len(h)) for k in 1..3",
            "*h -> (*h[:i], v, *h[i+1:]) for i in range(len(h)) for v in max(0, h[i]-3)..h[i]-1",
            "*h -> tuple(x - (k if j == i else 0) for j, x in enumerate(h)) for k in (1, 2, 3) for i in range(len(h))",
        ),
        ("xor(*[x % 4 for x in h]) == 0", "xor(*h) % 4 == 0", "xor(*(h[i] & 3 for i in range(len(h)))) == 0"),
    ),
    "staircase": _spelled(
        (
            "*h -> put(put(h, i, h[i]-k), i-1, h[i-1]+k) for i in 1..len(h)-1 for k in 1..h[i]",
            "*h -> h[:i] + (h[i]+k, h[i+1]-k) + h[i+2:] for i in range(len(h)-1) for k in 1..h[i+1]",
            "*h -> tuple(h[j] + k*(j == i-1) - k*(j == i) for j in range(len(h))) "
            "for i in 1..len(h)-1 for k in 1..h[i]",
        ),
        (
            "xor(*h[1::2]) == 0",
            "xor(*[x for i, x in enumerate(h) if i % 2]) == 0",
            "xor(*[h[i] for i in range(1, len(h), 2)]) == 0",
        ),
    ),
    "one from any heaps": _spelled(
        (
            "*h -> tuple(h[i]-d[i] for i in range(len(h))) for d in product((0, 1), repeat=len(h)) if sum(d) > 0",
            "*h -> tuple(x - (m >> i & 1) for i, x in enumerate(h)) for m in 1..2**len(h)-1",
            "*h -> g for g in product(*[(x, x-1) for x in h]) if g != h",
        ),
        ("all(x % 2 == 0 for x in h)", "not any(x & 1 for x in h)", "sum(x % 2 for x in h) == 0"),
    ),
    "only the first heap": _spelled(
        (
            "*h where all(x >= 1 for x in h) -> put(h, 0, v) if len(h) > 0 for v in 1..h[0]-1; h[1:] if len(h) > 0",
            "*h where 0 not in h -> ((v,) + h[1:] if v else h[1:]) if h for v in range(h[0])",
            "*h where all(x > 0 for x in h) -> tuple(x for x in put(h, 0, h[0]-k) if x > 0) if h for k in 1..h[0]",
        ),
        (
            "min((i for i in range(len(h)) if h[i] > 1), default=len(h) + 1) % 2 == 1",
            "(leading(h, 1) % 2 == 1 if any(x > 1 for x in h) else len(h) % 2 == 0)",
            "not h or leading(h[:-1], 1) % 2 == 1",
        ),
    ),
    "only a largest heap": _spelled(
        (
            "*h -> put(h, i, v) for i in range(len(h)) if h[i] == max(h) for v in 0..h[i]-1",
            "*h -> h[:i] + (v,) + h[i+1:] for i, x in enumerate(h) if all(x >= y for y in h) for v in range(x)",
            "*h -> tuple(v if j == i else h[j] for j in range(len(h))) if h let m = max(h) for i in range(len(h)) "
            "if h[i] >= m for v in range(m)",
        ),
        (
            "max(h, default=0) == 0 or sum(1 for x in h if x == max(h)) % 2 == 0",
            "not any(h) or count(h, max(h)) % 2 == 0",
            "len([x for x in h if x > 0 and x == max(h)]) % 2 == 0",
        ),
    ),
    "from every heap": _spelled(
        (
            "*h where len(h) >= 1 -> tuple(x-k for x in h) for k in 1..3",
            "*h where h -> tuple(h[i]-k for i in range(len(h))) for k in 1..min(3, min(h))",
            "*h where len(h) > 0 -> (*[x-k for x in h],) for k in (1, 2, 3) if all(x >= k for x in h)",
        ),
        ("min(h) % 4 == 0", "min(x for x in h) & 3 == 0", "not min(h, default=0) % 4"),
    ),
    "moore": _spelled(
        (
            "*h -> put(put(h, i, u), j, v) for i in range(len(h)) for j in range(len(h)) if j != i for u in 0..h[i]-1 "
            "for v in 0..h[j]; put(h, i, u) for i in range(len(h)) for u in 0..h[i]-1",
            "*h -> h[:i] + (u,) + h[i+1:j] + (v,) + h[j+1:] for i in range(len(h)) for j in i+1..len(h)-1 "
            "for u in range(h[i]) for v in range(h[j]); "
            "h[:i] + (u,) + h[i+1:] for i in range(len(h)) for u in range(h[i])",
            "*h -> tuple(u if k == i else (v if k == j else h[k]) for k in range(len(h))) for i in range(len(h)) "
            "for j in range(len(h)) for u in range(h[i]) for v in 0..h[j]",
        ),
        (
            f"all(sum((x >> b) & 1 for x in h) % 3 == 0 {_COLUMNS})",
            f"not any(sum(x // 2**b % 2 for x in h) % 3 {_COLUMNS})",
            f"all(sum(1 for x in h if x & 1 << b) % 3 == 0 {_COLUMNS})",
        ),
    ),
    "lasker": _spelled(
        (
            f"{_NIMS[0]}; (*h[:i], v, h[i]-v, *h[i+1:]) for i in range(len(h)) for v in 1..h[i]-1",
            f"{_NIMS[0]}; put(h, i, v) + (h[i]-v,) for i in range(len(h)) for v in 1..h[i]//2",
            f"{_NIMS[2]}; sort(v, x-v, *remove(h, i)) for i, x in enumerate(h) for v in range(1, x)",
        ),
        (
            "xor(*[(x + 1 if x % 4 == 3 else (x - 1 if x % 4 == 0 and x > 0 else x)) for x in h]) == 0",
            "xor(*[x + (-1, 0, 0, 1)[x % 4] for x in h if x]) == 0",
            "xor(*[x + (x % 4 == 3) - (x % 4 == 0 < x) for x in h]) == 0",
        ),
    ),
    "a token steps right": _spelled(
        (
            's of "01" -> s[:i] + "01" + s[i+2:] for i in range(len(s)-1) if s[i:i+2] == "10"',
            's of "01" -> put(put(s, i-1, "0"), i, "1") for i in 1..len(s)-1 if s[i-1] == "1" and s[i] == "0"',
            's of "01" -> join(s[i+1] if j == i else (s[i] if j == i+1 else s[j]) for j in range(len(s))) '
            "for i in range(len(s)-1) if s[i] > s[i+1]",
        ),
        (
            "sum(1 for j in range(len(s)) for i in range(j) if s[i] > s[j]) % 2 == 0",
            "inversions(s) % 2 == 0",
            'sum(count(s[i:], "0") for i, c in enumerate(s) if c == "1") % 2 == 0',
        ),
    ),
    "silver dollar": _spelled(
        (
            f"{_RISING} -> put(h, i, v) for i in range(len(h)) for v in (h[i-1]+1 if i > 0 else 0)..h[i]-1",
            "*h where all(a < b for a, b in zip(h, h[1:])) -> "
            "h[:i] + (v,) + h[i+1:] for i, x in enumerate(h) for v in range(x)",
            "*h where all(g > 0 for g in gaps(h)) -> tuple(x - k*(j == i) for j, x in enumerate(h)) "
            "for i in range(len(h)) for k in 1..h[i]",
        ),
        (
            "xor(*[h[i] - (h[i-1] + 1 if i > 0 else 0) for i in range(len(h)-1, -1, -2)]) == 0",
            "xor(*[x - 1 for x in gaps((-1, *h))][::-2]) == 0",
            "xor(*[b - a - 1 for a, b in zip((-1,) + h, h)][::-1][::2]) == 0",
        ),
    ),
}

NIM = _NIMS[0]
_ONE = "*h -> put(h, i, h[i]-1) for i in range(len(h))"

OTHERS = {
    "values of nim": Theorem(_NIMS[1], "xor(0, *a)", grundy=True),
    "values of the staircase": Theorem(SPELLED["staircase"][0].rule, "xor(*h[1::2])", grundy=True),
    "a symbolic limit": Theorem(
        "*h -> put(h, i, h[i]-k) for i in range(len(h)) for k in 1..m", "xor(*[x % (m+1) for x in h]) == 0"
    ),
    "a leading limit": Theorem(
        "m, *h -> (m, *put(h, i, h[i]-k)) for i in range(len(h)) for k in 1..m", "xor(*[x % (m+1) for x in h]) == 0"
    ),
    "heaps by --start": Theorem(
        "n -> n-k for k in 1..4", "xor(*[x % 5 for x in h]) == 0", start="*h -> [x for x in h]"
    ),
    "heaps that vanish": Theorem(
        "*h -> tuple(x for x in put(h, i, h[i]-k) if x > 0) for i in range(len(h)) for k in (1, 2) if k <= h[i]",
        "xor(*[x % 3 for x in h]) == 0",
    ),
    "runs": Theorem(
        's of "ab" -> s[:i] + "b"*k + s[i+k:] for k in (1, 3) for i in range(len(s)) if s[i:i+k] == "a"*k',
        'xor(*[len(run) % 2 for run in split(s, "b")]) == 0',
    ),
    "runs that break": Theorem(
        's of "ab" -> [s[:i], s[i+1:]] for i in range(len(s)) if s[i] == "a"',
        'xor(*[len(run) % 2 for run in runs(s) if run[0] == "a"]) == 0',
    ),
    "exact counts": Theorem(
        's of "01" -> s[:i] + s[i+2:] for i in range(len(s)-1) if s[i] != s[i+1]',
        'min(count(s, "0"), count(s, "1")) % 2 == 0',
    ),
    "the exact length": Theorem(f"{_ONE} if sum(h) > len(h)", "sum(h) <= len(h) or (sum(h) - len(h)) % 2 == 0"),
    "a goal": Theorem(
        "*h -> h[:i] + h[i+1:] for i in range(len(h)); loses if xor(*h) == 0", "xor(*h) != 0 and len(h) % 2 == 1"
    ),
    "openings with a goal": Theorem(
        f"{_ONE}; wins if min(h) == 0",
        "min(h) > 1 and sum(h) % 2 == 0",
        start="*h where len(h) >= 1 and min(h) >= 1 -> h",
    ),
    "sorted openings": Theorem(
        f"{_ONE} if h[i] > (h[i-1] if i > 0 else 0)", "sum(a) % 2 == 0", start="*a where a == sort(*a) -> a"
    ),
    "a leading number": Theorem(
        "t, *h -> (t-1, *h); (t, *put(h, i, h[i]-1)) for i in range(len(h))", "(t + sum(h)) % 2 == 0"
    ),
    "the same bits": Theorem(f"{NIM} if bit_or(*put(h, i, v)) == bit_or(*h)", "xor(*h) == bit_or(*h)"),
    "boxes by their number": Theorem(
        "*h -> put(put(h, a-1, h[a-1]-k), b-1, h[b-1]+k) for a in 1..len(h) for b in 1..a-1 if (a+b) % 6 == 3 "
        "for k in 1..h[a-1]",
        "xor(*[x for i, x in enumerate(h, 1) if i % 6 in (0, 2, 5)]) == 0",
    ),
    "letters between others": Theorem(
        's of "abc" -> s[:i] + s[i+1:] for i in 1..len(s)-2 if s[i-1] != s[i+1]',
        "(len(s) - (s[0] == s[-1])) % 2 == 0",
        start='s of "abc" where len(s) >= 3 and all(a != b for a, b in zip(s, s[1:])) -> s',
    ),
    "an automaton": Theorem(
        's of "ab" -> s[1:] if s; s[2:] if s[:1] == "a" and len(s) > 1',
        'automaton(((1, 1), (2, 0), (0, 0)), [c == "b" for c in s[::-1]]) == 0',
    ),
    "any take from every heap": Theorem("*h where h -> tuple(x-k for x in h) for k in 1..9", "min(h) % 10 == 0"),
    "a ring": Theorem(f"{_ONE} if h[i] + h[i-1] + h[(i+1) % len(h)] > 0", "sum(h) % 2 == 0"),
    "a deletion by a test": Theorem(
        "*h -> tuple(h[j] for j in range(len(h)) if j != i) for i in range(len(h))", "len(h) % 2 == 0"
    ),
    "a word that splits": Theorem('s of "ab" -> [s[:i], s[i+1:]] for i in range(len(s))', "len(s) % 2", grundy=True),
    "either way round, from few openings": Theorem(
        "*h -> (*h[1:], v) for v in 0..h[0]-1; (v, *h[:-1]) for v in 0..h[-1]-1",
        "find(h, 0) % 2 == 0 and find(h[::-1], 0) % 2 == 0",
        start="*h where len(h) >= 1 and min(h) == 0 -> h",
    ),
}
