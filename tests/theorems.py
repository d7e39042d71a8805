"""Published games and their laws, as rules. They are restated by a model from memory, and held against search."""

SINGLE = "a, b -> (a-k, b) for k in 1..a; (a, b-k) for k in 1..b"
TWO_OF_THREE = (
    "a, b, c where a <= b <= c -> sort(i, j, c) for i in 0..a for j in 0..b if i+j < a+b; "
    "sort(i, b, j) for i in 0..a for j in 0..c if i+j < a+c; sort(a, i, j) for i in 0..b for j in 0..c if i+j < b+c"
)

# Fokkink and Rust, "A modification of Wythoff's Nim" (2019): a heap that is left alone may be split.
SPLYTHOFF = f"{SINGLE}; (a-k, b-k) for k in 1..min(a, b); (i, abs(a-b)-i) for i in 1..abs(a-b)-1 if min(a, b) > 0"
# Schwenk, "Take-away games" (1970).
FACTOR_3 = "n, cap -> (n-k, 3*k) for k in 1..min(n, cap)"
# Fraenkel, "The Rat game and the Mouse game" (2015).
RAT = (
    f"{TWO_OF_THREE}; (u, v, w) for u in 0..c-1 for v in u..b-1 for w in v..c-1 "
    "if (u < a and abs((b-v)-(a-u)) < (2 if (b-a) % 7 == 0 else 1)) "
    "or (v < a and w < b and abs((b-w)-(a-v)) < (2 if (b-a) % 7 == 0 else 1)) "
    "or (u < a and abs((c-w)-(a-u)) < (3 if w == u else (6 if (w-u) % 7 == 4 else 5)))"
)
# Gurvich, Heubach, Ho and Chikin, "Slow k-Nim" (2020): one stone from one heap or two.
SLOW_NIM = (
    "*h -> put(h, i, h[i]-1) for i in range(len(h)); "
    "put(put(h, i, h[i]-1), j, h[j]-1) for i in range(len(h)) for j in range(i)"
)
# Boros, Gurvich, Ho, Makino and Mursic, "On the Sprague-Grundy function of Exact k-Nim" (2018).
EXACTLY_TWO = (
    "*h -> put(put(h, i, u), j, v) for i in range(len(h)) for j in range(i) for u in 0..h[i]-1 for v in 0..h[j]-1"
)


def circular_nim(count, reach):
    """Dufour and Heubach, "Circular Nim games" (2013): take from `reach` neighbours among `count` heaps."""
    names, clauses = "abcdef"[:count], []
    for start in range(count):
        chosen = [names[(start + step) % count] for step in range(reach)]
        target = ", ".join(name + "1" * (name in chosen) for name in names)
        loops = " ".join(f"for {name}1 in 0..{name}" for name in chosen)
        clauses.append(f"({target}) {loops} if {'+'.join(name + '1' for name in chosen)} < {'+'.join(chosen)}")
    return f"{', '.join(names)} -> {'; '.join(clauses)}"


def even_wythoff(factor, gap):
    """An even number from one heap, or nearly equal numbers from both, as in the SynDT benchmark."""
    return (
        "a, b -> (a-k, b) for k in 1..a if k % 2 == 0; (a, b-k) for k in 1..b if k % 2 == 0; (a-k, b-j) for k in 1..a "
        f"for j in 1..b if k >= j and k < {gap} + {factor}*j or j >= k and j < {gap} + {factor}*k"
    )


def splythoff_pairs(count):
    """The n-th is (B - A, C - B), where A, B and C are the places of the n-th a, b and c in the Tribonacci word."""
    word = "a"
    while len(word) < 8 * count:
        word = "".join({"a": "ab", "b": "ac", "c": "a"}[letter] for letter in word)
    places = ([at for at, letter in enumerate(word) if letter == wanted] for wanted in "abc")
    return [(b - a, c - b) for a, b, c in zip(*places, strict=False)][:count]


def least_term_for_factor_3(n):
    """Schwenk: the cap must be below the least term of n, taken greedily from 1, 2, 3, 4, 6, 8, 11..."""
    weights = [1, 2, 3, 4, 6]
    while weights[-1] < n:
        weights.append(weights[-1] + weights[-4])
    for weight in reversed(weights):
        if n == weight:
            return weight
        n -= weight * (n > weight)
