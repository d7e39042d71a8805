"""Both targets for lists and words are held against the evaluator, on chosen formulas and on random ones."""

import random
import shutil
import subprocess
from functools import cache

import pytest

from nimber.export.lists import cpp, python
from nimber.export.lists.plan import Function, ListPlan, Signature
from nimber.model.errors import InputError
from nimber.rules.evaluator import evaluate
from nimber.rules.functions import FUNCTIONS
from nimber.rules.parser import parse_formula
from nimber.rules.tree import Op, walk

LISTS, WORDS = Signature(("k",), "h", None, ()), Signature(("k",), "s", "+-.", ())
CHOSEN = {
    LISTS: """
        2 * max(h) <= sum(h) and sum(h) % 2 == 0
        len(h) % 2 == 0 and find(h, min(h)) % 2 == 0
        xor(*[x % (k + 1) for x in h]) + all(c % 2 == 0 for c in counts(h))
        xor(*[x - 1 for x in gaps((-1, *sorted(h)))][::-2])
        xor(*[x for i, x in enumerate(h) if i % 6 in (1, 4, 5)])
        all(len(set(x for x in [x // 4**b % 4 for x in h] if x)) != 1 for b in range(bit_length(max(h, default=0))))
        automaton(((1, 2), (0, 2), (2, 2)), [min(x, 2) - 1 for x in h]) in (0, 2)
        (xor(*h) in h) + 2 * mex(*h) + bit_or(*h, k) + (gcd(*h) or 1) + inversions(h)
        sum(x - min(h) for x in h) + sum(sum(mex(*h) for y in h) for x in h let unread = (sum(h) if x else 0))
        sorted(h)[len(h) // 2] + sum(h[:1]) + sum(accumulate(h)) + leading(h, 1) + count(h, k)
        sum(i * turn[-1] for i, turn in enumerate(rotations(h))) + (h[::-1] in rotations(h))
        len(set(running_max(h))) + sum(running_min(h))
        sum(i * sum(block) for i, block in enumerate(split(h, 0), start=1))
        sum(i * p for x in h for i, p in enumerate(prime_factors(x), 2)) + sum(map for map in h if is_prime(map))
        sum(i * d for x in h[:2] for i, d in enumerate(divisors(x) + digits(x) + bits(x)))
        sum(isqrt(x) + popcount(x) + valuation(x, 2) + floor_phi(x) + lowest_fib(x) + abs(k - x) for x in h)
        sum(a * b - c for a, b, c in combinations(h, 3)) + sum(a * (b + 1) for a, b in product(h, repeat=2))
        sum(i * x for i, x in enumerate(put(h, k - 2, 7) + remove(h, k - 1) + tuple(reversed(h)) + sort(*h, k)))
        any(x < h[k] for x in h) + 2 * (k in (x + 1 for x in h)) + 4 * (k not in 1..len(h))
        sum(x + k for x in h if x > k for y in h let x = x + y let k = x * 2) + sum(1 for _, _ in zip(h, h))
        sorted(zip(h, range(len(h))), reverse=k)[0][1] + max(zip(h, h[1:]), default=())[-1]
        sum(i for i in range(len(h), k, -2)) + sum(range(1, 9, k - 2)) + len(h * k) + max(*h, 1)
        (sorted(h) if k else h)[0] + ((k, 1) < h) + (h[:2] in zip(h[1:], h[2:])) + len(h and h[1:] or (1, 2, 3))
        sum(x for x in h if 0 < x <= k + 2 < sum(h)) + all(h) + len(tuple()) + (k == k)
        sum(count(h, least) for least in (min(h),) for x in h) + sum(a for a, b in runs(h))
    """,
    WORDS: """
        xor(*[(0,0,1,1,2,0,3,0,0,1,1,2,0,3)[n if n < 4 else 4 + (n - 4) % 3] for run in runs(s) let n = len(run)])
        xor(*[(len(run) if a[:1] == "" or b == "" else a[:1] == b[:1]) for a, run, b in zip(("", *runs(s)), runs(s), (*runs(s)[1:], "")) if run[0] == "."])
        xor(*[n % 3 for run in runs([a == b for a, b in zip(s, s[2:])]) if run[0] let n = len(run)])
        (len(s) % 2 == 0) != (s[0] == s[-1])
        inversions(s) + 100 * (s == s[::-1]) + 200 * (join(sorted(s)) < s)
        count(s, "++") + 10 * find(s, "+-+") + 100 * ("-." in s) + 1000 * count(s, "") + leading(s, "++")
        sum(i * len(block) for i, block in enumerate(split(s, "+-") + split(s, ".") + split(s, s[:k])))
        find(put(s, k, "--") + put(s, -1, ".") + remove(s, 0), "-.") + find(join(runs(s)[::2]), ".+")
        automaton(((0, 1, 0), (1, 0, 1)), [find("+-.", c) for c in s]) + sum(c in "+-" for c in s)
        len(max(runs(s), default="+")) + (min(s, default="") == "+") + len(set(runs(s))) + len(s[0] * k + " ")
        sum(i for i, c in sorted(enumerate(s))[::2] if (c or "+") >= "-") + counts(s)[0] + (s in (s + s)[1:-1])
    """,  # noqa: E501
}
NOT_EXPORTED = {"partitions"}

# A random formula: N stands for a number, T a test, L a tuple of numbers, W a word, and X and C for loop variables.
GRAMMAR = {
    "N": """(N + N); (N - N); (N * N); (N // N); (N % N); (N & N); (N | N); xor(N, N); (-N); (~N); (N >> k); (T);
        (N if T else N); (N or N); (N and N); min(N, N); abs(N); len(L); len(W); sum(L); xor(*L); mex(*L); L[N];
        max(L); min(L, default=N); count(L, N); find(L, N); leading(L, N); inversions(L); count(W, W); find(W, W);
        sum(N for X in L); xor(*[N for X in L if T]); sum(N for C in W if T); sum(N let X = N); gcd(*L); (N, N)[N];
        sum(N for X, X in zip(L, L)); sum(N for X, C in enumerate(W) for X in 0..k); sum(N for C in runs(W))""",
    "T": """N < N; N == N; N <= N <= N; not N; (T and T); (T or T); N in L; N not in (N, N); L < L; L == L; W == W;
        W >= W; W in W; any(T for X in L); all(T for X in L for C in W); N in N..N; (N, W) < (N, W); not W""",
    "L": """L[N:]; L[:N]; L[N:N:N]; L[::-2]; (N, *L); (N, N); (); (L + L); (L if T else L); (L or L); gaps(L); set(L);
        tuple(sorted(L)); reversed(L); accumulate(L); counts(W); tuple([N for X in L if T]); put(L, N, N);
        remove(L, N); runs(L)[N]; split(L, N)[-1]; (1, -2, 3); tuple(range(k)); max(L, L); running_max(L)""",
    "W": """W[N:]; W[:N]; W[::N]; W[N]; (W + W); (W if T else W); (W or W); join(sorted(W)); runs(W)[N]; split(W, W)[0];
        put(W, N, W); min(W, default=W); join([W for C in W if T]); (W * k); (W, W)[T]""",
}
LEAVES = {
    LISTS: {"N": ["k", "0", "1", "2", "len(h)"], "T": ["k > 1"], "L": ["h"], "W": ['"+-+"', '"+"', '""']},
    WORDS: {"N": ["k", "0", "1", "2"], "T": ["k > 1"], "L": ["(k, 1, 0)", "counts(s)"], "W": ["s", "s", "s", '"+"']},
}


def random_formula(chance, leaves, kind, depth):
    if depth == 0 or chance.random() < 0.1:
        return chance.choice(leaves[kind])
    form, text = chance.choice(GRAMMAR[kind].split(";")).strip(), ""
    inner = dict(leaves)
    for mark, of, names in (("X", "N", "xyz"), ("C", "W", "cd")):
        for name in chance.sample(names, form.count(mark)):
            form, inner[of] = form.replace(mark, name, 1), [*inner[of], name, name, name]
    for place, mark in enumerate(form):
        is_outside = form[:place].endswith((" in ", "zip(", "zip(L, ", "enumerate(", "runs(", " = "))
        text += random_formula(chance, leaves if is_outside else inner, mark, depth - 1) if mark in GRAMMAR else mark
    return f"({text})" if kind == "T" else text


@cache
def formulas(signature, seed):
    chance = random.Random(seed)
    chosen = [] if seed else [line.strip() for line in CHOSEN[signature].strip().splitlines()]
    return chosen + [random_formula(chance, LEAVES[signature], "N", chance.choice((3, 4))) for _ in range(40)]


@cache
def points(signature):
    chance, found = random.Random(0), []
    for turn in range(60):
        length = turn % 9
        if signature.letters:
            rest = "".join(chance.choices(signature.letters[: chance.choice((2, 3))], k=length))
        else:
            rest = tuple(chance.randrange(chance.choice((3, 3, 7, 10**6))) for _ in range(length))
        found.append((chance.randrange(4), rest))
    return found


def parsed(signature, text):
    return parse_formula(text, signature.names)


def outcome(function, *args):
    try:
        return str(int(function(*args)))
    except (InputError, ValueError, ArithmeticError, LookupError, TypeError):
        return "error"


@cache
def expected(signature, text):
    function = evaluate(parsed(signature, text), "k", signature.rest, word=bool(signature.letters))
    return [outcome(function, (k, rest) if signature.letters else (k, *rest)) for k, rest in points(signature)]


def plan_of(signature, texts):
    """One program with the functions f_0, f_1 and so on."""

    class Many(ListPlan):
        functions = tuple(Function(f"f_{i}", parsed(signature, text), False) for i, text in enumerate(texts))

    return Many(signature, Many.functions[0])


def python_answers(signature, texts, _):
    for text in texts:
        namespace = {}
        exec(python.program(plan_of(signature, [text]), [], None), namespace)
        yield [outcome(namespace["f_0"], *point) for point in points(signature)]


def cpp_answers(signature, texts, folder):
    if not shutil.which("g++"):
        pytest.skip("g++ is missing")
    rests = [f'to_word("{x}")' if signature.letters else f"{{{str(list(x))[1:-1]}}}" for _, x in points(signature)]
    driver = f"""
        #include <cstdio>
        int main() {{
            const int ks[] = {{{", ".join(str(k) for k, _ in points(signature))}}};
            const {"Word" if signature.letters else "List<Int>"} rests[] = {{{", ".join(rests)}}};
            for (auto f : {{{", ".join(f"f_{i}" for i in range(len(texts)))}}}) {{
                for (int i = 0; i < {len(rests)}; ++i)
                    try {{ std::printf("%lld ", (long long)f(ks[i], rests[i])); }}
                    catch (const std::runtime_error&) {{ std::printf("error "); }}
                std::puts("");
            }}
        }}"""
    (folder / "all.cpp").write_text(cpp.program(plan_of(signature, texts), [], None) + driver)
    flags = ["-std=c++11", "-Wall", "-Wextra", "-pedantic", "-Werror", "-D_GLIBCXX_ASSERTIONS"]
    subprocess.run(["g++", *flags, "all.cpp", "-o", "all"], cwd=folder, check=True, timeout=240)
    done = subprocess.run([folder / "all"], capture_output=True, text=True, check=True, timeout=240)
    return [line.split() for line in done.stdout.splitlines()]


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.sweep) for seed in (1, 2))])
@pytest.mark.parametrize("signature", [LISTS, WORDS], ids=["lists", "words"])
@pytest.mark.parametrize("answers", [python_answers, cpp_answers])
def test_programs_give_the_values_and_the_errors_of_the_evaluator(answers, signature, seed, tmp_path):
    texts = formulas(signature, seed)
    for text, found in zip(texts, answers(signature, texts, tmp_path), strict=True):
        for point, value, wanted in zip(points(signature), found, expected(signature, text), strict=True):
            fits = wanted == "error" or abs(int(wanted)) < 2**63
            assert value == wanted or not fits, f"{text} at {point}"


@pytest.mark.parametrize("name", sorted(FUNCTIONS.keys() - NOT_EXPORTED))
def test_every_function_has_a_value_in_some_formula(name):
    assert any(
        set(expected(signature, text)) != {"error"}
        for signature in CHOSEN
        for text in formulas(signature, 0)
        if any(isinstance(node, Op) and node.op == name for node in walk(parsed(signature, text)))
    )
