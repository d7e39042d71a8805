"""Kernels for codes with finitely many digits that leave at most two heaps.

A term (gap, change) says that heap n has an option of value `G[n - gap] ^ change`; lists of terms are flat.
`mirror[-i]` is `G[i]`. `common[2 * value + n % 2]` says whether a value would be common at heap n.
"""

from __future__ import annotations

from nimber.engines.native.kernel import Kernel

BLOCK = 512
"""Heaps that are guessed, then proved, together."""
FAR = 256
"""Terms with at least this gap are applied to this many heaps at once."""
REACH = 1 << 15
"""The widest gap for which a bitmap serves."""
WIDTH = REACH + 3 * BLOCK
"""Heaps in a row of the bitmaps. Not a power of two, or rows would share cache sets."""
WITNESSES = 2048
"""Terms that are remembered for each rare value."""
GROUPS = (4, 5, 7, 6, 2, 3, 1, 0)
"""The low three bits of a term's change, in an order where neighbours differ by one bit."""

stepwise = Kernel(
    """
@inner
def mark_splits(G, mirror, xors, seen, rest, count):
    for i in range(64, count + 1, 64):
        save_xor(xors, mirror, len(mirror) - i, G, rest - i)
        for j in range(64):
            put(seen, look_up(xors, j), 1)
    for i in range(max(count, 0) & -64, count):
        put(seen, at(G, i + 1) ^ at(G, rest - i - 1), 1)

@inner
def mark_wanted(G, mirror, seen, wanted, rest, first, top):
    # Mark those of four values that the splits with a smaller part from `first` to `top` have.
    a, b, c, d = at(wanted, 0), at(wanted, 1), at(wanted, 2), at(wanted, 3)
    i = first + 63
    while i < top + 64:
        found = xor_among(mirror, len(mirror) - i, G, rest - i, a, b, c, d)
        while found:
            part = i - lowest(found)
            if part <= top:
                put(seen, at(G, part) ^ at(G, rest - part), 1)
            found &= found - 1
        i += 64

@inner
def least_missing(G, mirror, splits, unequal, common, seen, wanted, n, marked):
    # Go round the splits that are not marked, 256 a turn, in search of the four least unseen values. `wanted` has
    # those, then the turn at which each joined. Returns the first that lasts a round, and the work done.
    bound = (len(common) >> 1) - 1
    last = (n - at(splits, 0)) >> 1 if len(splits) else 0
    turns = max(last - marked + 255, 0) >> 8
    first, turn, kept, value, joined = marked + 1, 0, 0, 0, 0
    while True:
        while kept < 4:
            unseen = lowest(equal(seen, value, 0))
            value += unseen
            if unseen < 64:
                put(wanted, kept, value)
                put(wanted, 4 + kept, turn)
                kept += 1
                if value < bound and not at(common, 2 * value + (n & 1)):
                    value += 1
                    joined += 1
        least = at(wanted, 0)
        if least == value or turn - at(wanted, 4) >= turns:
            return least, 96 * joined + 48 * G.itemsize * turn * len(splits)
        for s in range(len(splits)):
            rest = n - at(splits, s)
            top = (rest - (unequal if rest == n else 0)) >> 1
            mark_wanted(G, mirror, seen, wanted, rest, first, min(top, first + 255))
        turn += 1
        first = first + 256 if first + 256 <= last else marked + 1
        if at(seen, least) | at(seen, at(wanted, 1)) | at(seen, at(wanted, 2)) | at(seen, at(wanted, 3)):
            kept = 0
            for k in range(4):
                put(wanted, kept, at(wanted, k))
                put(wanted, 4 + kept, at(wanted, 4 + k))
                kept += 1 - at(seen, at(wanted, k))

def kernel(
    G, mirror, digits, takes, splits, unequal, common, terms, used, seen, xors, wanted, marked, n, stop, quiet, calm,
):
    # Exact values, one heap at a time, until `calm` heaps in a row are common. A value that needs more room is
    # returned and not stored. Without a sparse space, `terms` is empty and nothing is common.
    bound = (len(common) >> 1) - 1
    while n < stop and quiet < calm:
        for i in range(0, bound + 1, 64):
            save(seen, i, spread(0))
        valid = used
        while valid and n - at(terms, valid - 2 * len(splits)) <= at(splits, len(splits) - 1):
            valid -= 2 * len(splits)
        for t in range(valid >> 1):
            put(seen, at(G, n - at(terms, 2 * t)) ^ at(terms, 2 * t + 1), 1)
        for t in range(valid, used, 2):
            if at(terms, t) < n:
                put(seen, at(G, n - at(terms, t)) ^ at(terms, t + 1), 1)
        if unequal and not n & 1:  # A term may have split the heap in halves. Here 0 is rare, so it is scanned for.
            put(seen, 0, 0)
        if n < len(digits) and at(digits, n) & 1:
            put(seen, 0, 1)
        for t in range(len(takes)):
            if at(takes, t) < n:
                put(seen, at(G, n - at(takes, t)), 1)
        for s in range(len(splits)):
            rest = n - at(splits, s)
            mark_splits(G, mirror, xors, seen, rest, min(marked, (rest - (unequal if rest == n else 0)) >> 1))
        value, work = least_missing(G, mirror, splits, unequal, common, seen, wanted, n, marked)
        # Marking more splits leaves fewer values to search for: keep the two costs level.
        if work > marked * len(splits):
            marked = min(marked + 64, max(n & -64, 64))
        else:
            marked = max(marked - 64, 64)
        rare = len(terms) > 0 and not at(common, 2 * value + (n & 1))
        if value == bound or (rare and used + 2 * len(splits) > len(terms)):
            return n, used, marked, quiet, value
        put(G, n, value)
        if n <= len(mirror):
            put(mirror, len(mirror) - n, value)
        quiet += 1
        if rare:
            quiet = 0
            for s in range(len(splits)):
                put(terms, used, n + at(splits, s))
                put(terms, used + 1, value)
                used += 2
        n += 1
    return n, used, marked, quiet, -1
""",
    vectors=True,
)

blockwise = Kernel(
    f"BLOCK, FAR, REACH, WIDTH, WITNESSES = {BLOCK}, {FAR}, {REACH}, {WIDTH}, {WITNESSES}\n"
    + """
@inner
def scan(G, mirror, splits, unequal, n, value):
    # A split of heap n into `value`: its smaller part, and the stones taken.
    for first in range(1, ((n - at(splits, 0)) >> 1) + 1, 1024):
        for s in range(len(splits)):
            taken = at(splits, s)
            rest = n - taken
            top = (rest - (unequal if taken == 0 else 0)) >> 1
            i, end = first + 63, min(top, first + 1023) + 64
            while i < end:
                found = xor_equal(mirror, len(mirror) - i, G, rest - i, value)
                if found:
                    found &= -1 << max(i - top, 0)
                    if found:
                        return i - lowest(found), taken
                i += 64
    return 0, 0

@inner
def swap_after(group):
    step = (group + 1) & -(group + 1) & 7
    return step, 0x5555555555555555 if step == 1 else 0x3333333333333333 if step == 2 else 0x0F0F0F0F0F0F0F0F

@inner
def apply_far(planes, offsets, runs, place, reached):
    # A run is the terms with one change, read from one plane. The runs of a plane follow each other, so it stays
    # in the fastest cache.
    for i in range(0, len(reached), 64):
        save(reached, i, spread(0))
    t = 0
    for run in range(len(runs) >> 1):
        end, to = at(runs, 2 * run), at(runs, 2 * run + 1)
        a, b, c, d = load(reached, to), load(reached, to + 64), load(reached, to + 128), load(reached, to + 192)
        while t < end:
            i = place + at(offsets, t)
            a, b = either(a, load(planes, i)), either(b, load(planes, i + 64))
            c, d = either(c, load(planes, i + 128)), either(d, load(planes, i + 192))
            t += 1
        save(reached, to, a)
        save(reached, to + 64, b)
        save(reached, to + 128, c)
        save(reached, to + 192, d)

@inner
def apply_middle(planes, offsets, starts, height, place, reached, lane, stride, cells, words):
    # Leaves words[64 * w + j]: which of the common values 64w to 64w + 63 are options of the j-th heap.
    for plane in range(height):
        a = spread(0)
        for group in range(8):
            a = either(a, load(reached, (8 * plane + group) * FAR + lane))
            for t in range(at(starts, 8 * plane + group), at(starts, 8 * plane + group + 1)):
                a = either(a, load(planes, place + at(offsets, t)))
            if group < 7:
                step, low = swap_after(group)
                a = swapped(a, step, low)
        save(cells, 64 * plane, a)
    for first in range(0, height, 8):
        for j in range(0, stride, 8):
            a = spread(0)
            for plane in range(8):
                a = either(a, raised(load_bytes(cells, 64 * (first + plane) + j), 8 * plane))
            save(words, 8 * first + j, a)

@inner
def first_common(G, takes, terms, common, seen, n):
    bound = (len(common) >> 1) - 1
    for value in range(bound):
        put(seen, value, 0)
    for t in range(len(terms) >> 1):
        put(seen, at(G, n - at(terms, 2 * t)) ^ at(terms, 2 * t + 1), 1)
    for t in range(len(takes)):
        put(seen, at(G, n - at(takes, t)), 1)
    for value in range(bound):
        if at(common, 2 * value + (n & 1)) and not at(seen, value):
            return value
    return bound

@inner
def toggle_plane(planes, width, ranks, common, n, place, value):
    rank = at(ranks, value)
    cell = (rank >> 3) * width + place
    put(planes, cell, at(planes, cell) ^ at(common, 2 * value + (n & 1)) << (rank & 7))

@inner
def clear_planes(planes, width, bound, place):
    for plane in range((bound + 15) >> 4):
        for i in range(0, BLOCK, 64):
            save(planes, plane * width + place + i, spread(0))

@inner
def toggle_bits(G, bitmaps, bound, base, first, end):
    # The first heap of a block empties it, so a block that is dropped whole need not be left empty.
    for heap in range(first, end):
        if not heap & (BLOCK - 1):
            for value in range(bound):
                save(bitmaps, (value * WIDTH + heap - base) >> 3, spread(0))
        bit = at(G, heap) * WIDTH + heap - base
        put(bitmaps, bit >> 3, at(bitmaps, bit >> 3) ^ 1 << (bit & 7))

@inner
def copy_popular(bitmaps, popular, bound, place):
    # After the values' own rows come eight for each popular value, late by 0 to 7 heaps.
    for row in range(8 * len(popular)):
        bits = bits_from(bitmaps, at(popular, row >> 3) * WIDTH + place - (row & 7))
        save(bitmaps, ((bound + row) * WIDTH + place) >> 3, bits)

@inner
def prove(G, mirror, takes, splits, unequal, bitmaps, witnesses, counts, need, value, n, place, limit):
    # Show that `value` is an option of each heap n + j with bit j in `need`. Returns the first for which it is not.
    # A witness is a term. A seed is a byte of `bitmaps`. A later one is a bit of them or, if its gap is too wide
    # for them, a negative number.
    first, t = WITNESSES * value, 0
    count, seeds = at(counts, 2 * value), at(counts, 2 * value + 1)
    left = load(need, 0)
    while t < seeds and busy_words(left):
        for k in range(16):
            left = without(left, load(bitmaps, (place >> 3) + look_up(witnesses, first + t + k)))
        t += 16
    while busy_words(left):
        if t == count:
            save(need, 0, left)
            word = lowest(busy_words(left))
            heap = n + 64 * word + lowest(at(need, word))
            if heap >= limit:
                break
            gap, partner = 0, value
            for k in range(len(takes)):
                if at(G, heap - at(takes, k)) == value:
                    gap = at(takes, k)
            if not gap:
                part, taken = scan(G, mirror, splits, unequal, heap, value)
                if not part:
                    limit = heap
                    break
                gap, partner = part + taken, value ^ at(G, part)
            if 2 * gap >= n:  # For another heap of this block, that could be a split into equal parts.
                put(need, word, at(need, word) & (at(need, word) - 1))
                left = load(need, 0)
                continue
            if count == WITNESSES:
                t = count = seeds
            put(witnesses, first + count, (partner * WIDTH + REACH - gap) if gap <= REACH else ~(gap << 16 | partner))
            count += 1
        end = min(t + 16, count)
        while t < end:
            witness = at(witnesses, first + t)
            if witness >= 0:
                left = without(left, bits_from(bitmaps, place + witness))
            else:
                for word in range(8):
                    put(need, word, equal(G, n - (~witness >> 16) + 64 * word, ~witness & 0xFFFF))
                left = without(left, load(need, 0))
            t += 1
    put(counts, 2 * value, count)
    return limit

@inner
def seed(splits, popular, quota, heaps, firsts, bound, witnesses, counts, value):
    # The first witnesses of a value: splits whose larger part must have a popular value. Those take turns, as each
    # may favour some remainders of the heap.
    count, turn, before = 0, 0, -1
    while before < count < quota:
        before = count
        for p in range(len(popular)):
            i = at(firsts, value ^ at(popular, p)) + turn
            if i < at(firsts, (value ^ at(popular, p)) + 1):
                gap = at(heaps, i) + at(splits, i % len(splits))
                row = bound + 8 * p + (gap & 7)
                put(witnesses, WITNESSES * value + count, ((row * WIDTH + REACH) >> 3) - (gap >> 3))
                count += 1
        turn += 1
    count &= -16
    put(counts, 2 * value, count)
    put(counts, 2 * value + 1, count)

def kernel(
    G, mirror, takes, splits, unequal, common, terms, seen, near, offsets, runs, starts, stride, ranks, ranked,
    rank_bits, planes, bitmaps, window, popular, quota, heaps, firsts, witnesses, counts, reached, cells, words, need,
    base, entered, copied, guesses, proves, n, stop,
):
    # Continue while the values are common. Cell 0 of each row of `planes` and `bitmaps` is heap `base`. They hold
    # the heaps below `entered`, and the copies those below `copied`. Returns the first heap that is left to do.
    # A call that only guesses and one that only proves earlier heaps write to different places, and may overlap.
    bound = (len(common) >> 1) - 1
    width, height = window + WIDTH - REACH, len(starts) >> 3
    for heap in range(entered, n):
        if not heap & (BLOCK - 1):
            clear_planes(planes, width, bound, heap - base)
        toggle_plane(planes, width, ranks, common, heap, heap - base, at(G, heap))
    toggle_bits(G, bitmaps, bound, base, entered, n)
    for block in range(max(copied, n - REACH + BLOCK) & -BLOCK, n & -BLOCK, BLOCK):
        copy_popular(bitmaps, popular, bound, block - base)
    while n < stop:
        block = n & -BLOCK
        end = min(block + BLOCK, stop)
        if guesses and n == block:
            clear_planes(planes, width, bound, block - base)
        heap = n
        while guesses and heap < end:
            if heap == n or not heap & (FAR - 1):
                apply_far(planes, offsets, runs, (heap & -FAR) - base - window, reached)
            first = heap & -stride
            place = first - base - window
            apply_middle(planes, offsets, starts, height, place, reached, first & (FAR - 1), stride, cells, words)
            while heap < min(first + stride, end):
                value = bound
                for word in range((height + 7) >> 3):
                    options = at(words, 64 * word + heap - first)
                    if options != -1:
                        row = (2 * word + (heap & 1)) * bound
                        for t in range(len(near) >> 1):
                            option = at(G, heap - at(near, 2 * t)) ^ at(near, 2 * t + 1)
                            options |= look_up(rank_bits, row + option)
                        if options != -1:
                            value = at(ranked, 2 * (64 * word + lowest(~options)) + (heap & 1))
                            break
                if value == bound:
                    value = first_common(G, takes, terms, common, seen, heap)
                    if value == bound:
                        end = stop = heap
                        break
                put(G, heap, value)
                toggle_plane(planes, width, ranks, common, heap, heap - base, value)
                heap += 1
        if not proves:
            n = end
            continue
        toggle_bits(G, bitmaps, bound, base, n, end)
        copy_popular(bitmaps, popular, bound, block - base)
        limit = end
        for word in range(8):
            put(need, word, -1 << max(n - block - 64 * word, 0) if n - block < 64 * word + 64 else 0)
        fresh, above = load(need, 0), spread(0)
        for value in range(bound - 2, -1, -1):
            above = either(above, load(bitmaps, ((value + 1) * WIDTH + block - base) >> 3))
            settled = at(common, 2 * value) * 0x5555555555555555 | at(common, 2 * value + 1) * ~0x5555555555555555
            left = without(without(above, spread(settled)), without(spread(-1), fresh))
            if busy_words(left):
                save(need, 0, left)
                if not at(counts, 2 * value):
                    seed(splits, popular, quota, heaps, firsts, bound, witnesses, counts, value)
                limit = prove(
                    G, mirror, takes, splits, unequal, bitmaps, witnesses, counts, need, value, block,
                    block - base - REACH, limit,
                )
        for heap in range(limit, end if guesses else limit):
            toggle_plane(planes, width, ranks, common, heap, heap - base, at(G, heap))
        toggle_bits(G, bitmaps, bound, base, limit, end)
        for heap in range(n, min(limit, len(mirror) + 1)):
            put(mirror, len(mirror) - heap, at(G, heap))
        n = limit
        if limit < end:
            break
    return n
""",
    vectors=True,
)
