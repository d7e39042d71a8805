"""Rules of every kind, for the compiled and the exported searches."""

from support import FIBONACCI, KAYLES, WYTHOFF

GRUNDY = "n -> [i, n-i] for i in 1..(n-1)//2"
NIM = "*h -> put(h, i, v) for i in range(len(h)) for v in 0..h[i]-1"
JUMPS = "i, *h -> (j, *h) for j in range(len(h)) if h[j] > h[i] and abs(i-j) % h[i] == 0"
DIGITS = (
    's of "012" -> s[:i] + c + s[i+1:] for i in range(len(s)) for c in "012" if c < s[i]; s[:i] for i in range(len(s))'
)
ROWS = 's of "+-" -> [s[:i], s[i+2:]] for i in range(len(s)-1) if s[i:i+2] == "++"'
CELLS = "for v in range(len(h)) if h[v] == 1"
TREE = [(0, 1), (1, 2), (1, 3), (0, 4)]

RULES = {
    "wythoff": WYTHOFF,
    "fibonacci": FIBONACCI,
    "kayles": KAYLES,
    "far": "n -> n-k for k in 1..10**18 if k % 3 == 1",
    "mask": "m -> m ^ (3 << i) for i in range(bit_length(m)) if m >> i & 3 == 3; m & ~(1 << i) for i in bits(m)[1:]",
    "digits": "n -> n - d for d in digits(n) if d > 0; n // p for p in prime_factors(n)",
    "sorted": "a, b, c where a + b != 5 -> sort(a-k, b, c) for k in 1..2; sort(a, b-1, c-1)",
    "kept": "k, n where n != k + 1 -> [(k, i), (k, n-k-i-1)] for i in 0..n; [] if n == 5",
    "race": "n, m -> (n+k, m) for k in 1..3; loses if n == m + 2; wins if n >= 9",
    "goals": "n -> [i, n-1-i] for i in range(n); wins if n == 2; loses if n == 1",
    "pieces": "n -> [*p] for p in partitions(n) if 1 < len(p) < 4 and p[0] < 6",
    "choice": "n -> ([n // 2] * 2 if n % 4 == 2 else n - 1) if n; [n - 3] + [x for x in (1, 2) if x < n - 3]",
    "named": "a, b -> t for t in ((a - 1, b), (a, b - 2)); u let u = [(a - 2, 0), (b - 9, 0)]",
    "nim": NIM,
    "jumps": JUMPS.replace("% h[i]", "% (h[i] + 1)").replace("h[i]", "h[i % len(h)]"),
    "ring": "s, *h -> (s-k, *h[1:], h[0]) if h for k in 1..h[0]",
    "shrinking": "*h -> sort(*remove(h, i)) for i in range(len(h)) if h[i] == max(h); tuple(x - 1 for x in h) if h",
    "cuts": "*h where sum(h) != 4 -> [h[:i], h[i+1:]] for i in range(len(h)) if h[i] % 2 == 0",
    "several": "*h -> t for t in product(*[range(x + 1) for x in h]) if 0 < sum(h) - sum(t) < 3",
    "lasts": "t, *h -> (h[i],) + h[:i] + h[i+1:] for i in range(len(h)) if h[i] != t; wins if len(h) == t",
    "word": DIGITS,
    "rows": ROWS,
    "stones": 'k, s of "石*/é?" where k < 9 -> (k, s[i+1:] + s[:i]) for i in 0..k if i < len(s) and s[i] != "é"',
    "walk": 'i, s of "ab" -> (i + k, s) for k in 1..2 if s[i+k : i+k+1] == "a"; loses if s[i:] == "ab"',
    "keywords": "int, next, *std -> (int - 1, next, *std); (int - new, next, *std) for new in std if new > next",
    "ours": "part, start, *堆 -> (part - reader, start, *堆) for reader in 1..start for target in 堆 if target",
}
SHAPES = {
    "grid": (
        "*h on grid -> put(put(h, at(r, c), 0), at(r + d, c + 1 - d), 0) for r in range(rows) for c in range(cols) "
        "for d in 0..1 if r + d < rows and c + 1 - d < cols and h[at(r, c)] and h[at(r + d, c + 1 - d)]",
        (2, 3),
    ),
    "graph": (
        f"*h on graph -> tuple((0 if u == v or u in neighbours(v) else h[u]) for u in range(len(h))) {CELLS}",
        (2, 3),
    ),
    "tree": (
        f"*h on tree -> tuple((0 if u in subtree(v) else x) for u, x in enumerate(h)) {CELLS} and depth(v) != 1; "
        f"tuple((0 if u in ancestors(v) else x) for u, x in enumerate(h)) {CELLS} and parent(v) >= 0 and children(v)",
        TREE,
    ),
    "token": ("v, *h on tree -> (u, *h) if v < len(h) for u in children(v) if h[u]", TREE),
}
