"""The helpers of C++ programs for lists and words."""

from __future__ import annotations

from nimber.export import cpp_parts

NUMBER_HELPERS = {name: text for name, text in cpp_parts.HELPERS.items() if name != "is_prime"} | {
    "mul_mod": """typedef unsigned long long Unsigned;

Unsigned mul_mod(Unsigned a, Unsigned b, Unsigned n) {
    if (n >> 32 == 0) return a * b % n;
#ifdef __SIZEOF_INT128__
    return Unsigned(__extension__ (unsigned __int128)a * b % n);
#else
    Unsigned product = 0;
    for (; b != 0; b /= 2, a = a * 2 % n)
        if (b % 2 == 1) product = (product + a) % n;
    return product;
#endif
}""",
    "is_prime": """// Miller and Rabin's test. The witnesses decide all below 2^64, and four do below 2^31.
Int is_prime(Int number) {
    if (natural(number) > LARGEST) refuse(TOO_LARGE);
    const Unsigned n = Unsigned(number), witnesses[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};
    for (Unsigned p : witnesses)
        if (n % p == 0) return n == p;
    if (n < 41 * 41) return n > 1;
    Unsigned odd = n - 1;
    while (odd % 2 == 0) odd /= 2;
    for (int i = 0; i < (n >> 31 == 0 ? 4 : 12); ++i) {
        Unsigned x = 1;
        for (Unsigned base = witnesses[i], rest = odd; rest != 0; rest /= 2, base = mul_mod(base, base, n))
            if (rest % 2 == 1) x = mul_mod(x, base, n);
        if (x == 1) continue;
        for (Unsigned exponent = odd; x != n - 1; x = mul_mod(x, x, n))
            if ((exponent *= 2) == n - 1) return 0;
    }
    return 1;
}""",
    "some_factor": """// A proper factor of a composite number with no small one, by Pollard's rho with Brent's cycles.
Unsigned some_factor(Unsigned n) {
    for (Unsigned shift = 1;; ++shift) {
        Unsigned x = 2, kept = 2, product = 1, factor = 1;
        for (Unsigned turn = 1; factor == 1; ++turn) {
            x = mul_mod(x, x, n);
            x = x >= n - shift ? x - (n - shift) : x + shift;
            const Unsigned next = mul_mod(product, x > kept ? x - kept : kept - x, n);
            if (next != 0) product = next;
            if (next == 0 || turn % 64 == 0) {
                factor = n;
                for (Unsigned rest = product; rest != 0; std::swap(factor, rest)) factor %= rest;
                if (next == 0 && factor == 1) factor = n;
            }
            if ((turn & (turn - 1)) == 0) kept = x;
        }
        if (factor != n) return factor;
    }
}""",
}
"""A helper may call those before it."""

_ITEM = "const typename List<T>::Item&"

LIST_HELPERS = {
    "chained": """template <class T> List<T> chained(const List<List<T>>& pieces) {
    List<T> all;
    for (const List<T>& piece : pieces)
        for (const T& item : piece) all.push(item);
    return all;
}""",
    "repeated": """template <class T> List<T> repeated(const List<T>& list, Int times) {
    List<T> all;
    for (; times > 0 && list.size() > 0; --times)
        for (const T& item : list) all.push(item);
    return all;
}""",
    "reversed": "template <class T> List<T> reversed(const List<T>& list) { return list.slice(-1, -END, -1); }",
    "sorted": """template <class T> List<T> sorted(const List<T>& list, bool falling = false) {
    std::vector<T> all = list.copy();
    std::sort(all.begin(), all.end());
    if (falling) std::reverse(all.begin(), all.end());
    return List<T>(std::move(all));
}""",
    "least": """template <class T> T least(const List<T>& list) {
    T best = list.at(0);
    for (const T& item : list)
        if (item < best) best = item;
    return best;
}""",
    "greatest": """template <class T> T greatest(const List<T>& list) {
    T best = list.at(0);
    for (const T& item : list)
        if (best < item) best = item;
    return best;
}""",
    "least_or": f"""template <class T> T least_or(const List<T>& list, {_ITEM} otherwise) {{
    return list.size() == 0 ? otherwise : least(list);
}}""",
    "greatest_or": f"""template <class T> T greatest_or(const List<T>& list, {_ITEM} otherwise) {{
    return list.size() == 0 ? otherwise : greatest(list);
}}""",
    "count": f"""template <class T> Int count(const List<T>& list, {_ITEM} wanted) {{
    int times = 0;
    for (const T& item : list) times += item == wanted;
    return times;
}}""",
    "find": f"""template <class T> Int find(const List<T>& list, {_ITEM} wanted) {{
    for (int i = 0; i < list.size(); ++i)
        if (list[i] == wanted) return i;
    return -1;
}}""",
    "leading": f"""template <class T> Int leading(const List<T>& list, {_ITEM} wanted) {{
    int i = 0;
    while (i < list.size() && list[i] == wanted) ++i;
    return i;
}}""",
    "split": f"""template <class T> List<List<T>> split(const List<T>& list, {_ITEM} wall) {{
    List<List<T>> blocks;
    for (int start = 0, i = 0; i <= list.size(); ++i)
        if (i == list.size() || list[i] == wall) blocks.push(list.slice(start, i)), start = i + 1;
    return blocks;
}}""",
    "runs": """template <class T> List<List<T>> runs(const List<T>& list) {
    List<List<T>> found;
    for (int start = 0, i = 1; i <= list.size(); ++i)
        if (i == list.size() || list[i] != list[start]) found.push(list.slice(start, i)), start = i;
    return found;
}""",
    "distinct": """template <class T> List<T> distinct(const List<T>& list) {
    std::vector<T> all = list.copy();
    std::sort(all.begin(), all.end());
    all.erase(std::unique(all.begin(), all.end()), all.end());
    return List<T>(std::move(all));
}""",
    "counts": """// How often each distinct item stands in the list, from the least item.
template <class T> List<Int> counts(const List<T>& list) {
    List<Int> found;
    for (const List<T>& run : runs(sorted(list))) found.push(run.size());
    return found;
}""",
    "put": f"""template <class T> List<T> put(const List<T>& list, Int i, {_ITEM} item) {{
    std::vector<T> all = list.copy();
    all[int(list.place(i))] = item;
    return List<T>(std::move(all));
}}""",
    "without": """template <class T> List<T> without(const List<T>& list, Int i) {
    return chained(List<List<T>>{list.slice(0, list.place(i)), list.slice(list.place(i) + 1, END)});
}""",
    "gaps": """List<Int> gaps(const List<Int>& list) {
    List<Int> found;
    for (int i = 1; i < list.size(); ++i) found.push(sub(list[i], list[i - 1]));
    return found;
}""",
    "accumulate": """List<Int> accumulate(const List<Int>& list) {
    List<Int> sums;
    Int total = 0;
    for (Int item : list) sums.push(total = add(total, item));
    return sums;
}""",
    **{
        f"running_{name}": f"""template <class T> List<T> running_{name}(const List<T>& list) {{
    std::vector<T> all = list.copy();
    for (std::size_t i = 1; i < all.size(); ++i) all[i] = std::{name}(all[i - 1], all[i]);
    return List<T>(std::move(all));
}}"""
        for name in ("max", "min")
    },
    "mex": """Int mex(const List<Int>& list) {
    std::vector<char> seen(int(list.size()) + 1);
    for (Int item : list)
        if (0 <= item && item < list.size()) seen[int(item)] = 1;
    return std::find(seen.begin(), seen.end(), 0) - seen.begin();
}""",
    "inversions": """// The pairs whose earlier item is the greater, counted in a merge sort.
template <class T> Int inversions(const List<T>& list) {
    std::vector<T> all = list.copy(), merged = all;
    long long total = 0;
    for (int width = 1, size = int(list.size()); width < size; width *= 2, all.swap(merged))
        for (int start = 0; start < size; start += 2 * width) {
            const int middle = std::min<int>(start + width, size), stop = std::min<int>(middle + width, size);
            for (int i = start, left = start, right = middle; i < stop; ++i) {
                const bool passes = left == middle || (right < stop && all[right] < all[left]);
                if (passes) total += middle - left;
                merged[i] = all[passes ? right++ : left++];
            }
        }
    return total;
}""",
    "combinations": """template <class T> List<List<T>> combinations(const List<T>& list, Int size) {
    if (natural(size) == 0) return List<List<T>>{List<T>()};
    List<List<T>> found;
    for (int i = 0; size <= list.size() - i; ++i)
        for (const List<T>& rest : combinations(list.slice(i + 1, END), size - 1))
            found.push(chained(List<List<T>>{list.slice(i, i + 1), rest}));
    return found;
}""",
    "rotations": """template <class T> List<List<T>> rotations(const List<T>& list) {
    List<List<T>> found;
    for (int i = 0; i < list.size(); ++i) found.push(chained(List<List<T>>{list.slice(i, END), list.slice(0, i)}));
    return found;
}""",
    "automaton": """// The state that the symbols lead to from state 0.
Int automaton(const List<List<Int>>& table, const List<Int>& symbols) {
    Int state = 0;
    for (Int symbol : symbols) state = table[table.place(state)].at(symbol);
    return state;
}""",
    "places": """// Where the pattern starts in the word, from the left and with no overlap, by Knuth, Morris and Pratt.
List<Int> places(const Word& word, const Word& pattern) {
    const int size = int(pattern.size());
    std::vector<int> border(size + 1, -1);
    for (int i = 0, matched = -1; i < size; border[++i] = ++matched)
        while (matched >= 0 && pattern[matched] != pattern[i]) matched = border[matched];
    List<Int> found;
    for (int i = 0, matched = 0; i <= word.size(); ++i) {
        if (matched == size) found.push(i - size), matched = 0;
        if (i == word.size() || size == 0) continue;
        while (matched >= 0 && pattern[matched] != word[i]) matched = border[matched];
        ++matched;
    }
    return found;
}""",
    "count_word": "Int count_word(const Word& word, const Word& pattern) { return places(word, pattern).size(); }",
    "find_word": """Int find_word(const Word& word, const Word& pattern) {
    const List<Int> found = places(word, pattern);
    return found.size() == 0 ? -1 : found[0];
}""",
    "split_word": """List<Word> split_word(const Word& word, const Word& wall) {
    if (wall.size() == 0) refuse("split at the empty word");
    List<Word> blocks;
    Int start = 0;
    for (Int stop : places(word, wall)) blocks.push(word.slice(start, stop)), start = stop + wall.size();
    blocks.push(word.slice(start, END));
    return blocks;
}""",
    "bits": """List<Int> bits(Int n) {
    List<Int> found;
    for (int i = 0; natural(n) != 0; ++i, n >>= 1)
        if (n & 1) found.push(i);
    return found;
}""",
    "digits": """List<Int> digits(Int n) {
    List<Int> found = {natural(n) % 10};
    while ((n /= 10) != 0) found.push(n % 10);
    return reversed(found);
}""",
    "prime_factors": """List<Int> prime_factors(Int number) {
    if (natural(number) > LARGEST) refuse(TOO_LARGE);
    Unsigned n = Unsigned(number);
    std::vector<Int> found;
    for (Unsigned p = 2; p < 128 && p * p <= n; p += 1 + p % 2)
        for (; n % p == 0; n /= p) found.push_back(p);
    std::size_t done = found.size();
    if (n > 1) found.push_back(n);
    while (done < found.size()) {
        n = Unsigned(found[done]);
        if (n < 128 * 128 || is_prime(n)) ++done;
        else found.push_back(some_factor(n)), found[done] /= found.back();
    }
    std::sort(found.begin(), found.end());
    return List<Int>(std::move(found));
}""",
    "divisors": """List<Int> divisors(Int n) {
    if (n == 0) return List<Int>();
    List<Int> found = {1};
    for (const List<Int>& run : runs(prime_factors(n)))
        for (Int i = 0, stop = found.size() * run.size(); i < stop; ++i) found.push(found[i] * run[0]);
    return sorted(found);
}""",
}
"""A helper may call those before it, and the `NUMBER_HELPERS`."""
