"""The two loops of the search. Python runs them as they stand, until they are worth compiling."""

from __future__ import annotations

from dataclasses import dataclass

from nimber.engines.native.kernel import Record
from nimber.engines.native.words import Array, inner

PAUSED = 0
DONE = 1
FOUND = 2
NEEDS_ROOM = 3

PRODUCT = 0
NEXT_LETTER = 1
LAST_LETTER = 2
START = 3
END = 4
ON_LOW = 5
ON_HIGH = 6
FRAME = 7
"""The words of a frame: a sum's product, the letters that may follow it, where its contexts lie in the pool, and
whether it begins each bound."""


@dataclass
class Labelling(Record):
    """`without[x * generators + g]` is 1 more than the product of x's least sum less one g; 0 if that has none."""

    effort: int
    done: int
    first: int
    """The elements before it have their labels already."""
    generators: int
    steps: Array
    parent: Array
    last: Array
    option_starts: Array
    options: Array
    wins: Array
    without: Array
    losing: Array


@inner
def _has_winning_move(job: Labelling, generator: int, context: int) -> int:
    order = len(job.parent)
    for place in range(job.option_starts[generator], job.option_starts[generator + 1]):
        option, product = job.options[place], context
        while option:
            product = job.steps[job.last[option] * order + product]
            option = job.parent[option]
            job.effort -= 1
        if job.losing[product]:
            return 1
    return job.wins[generator]


def label(job: Labelling) -> int:
    """Give each element the outcome of its least sum, whose options belong to earlier elements."""
    order, width = len(job.parent), job.generators
    while job.done < order:
        if job.effort <= 0:
            return PAUSED
        element = job.done
        parent, last = job.parent[element], job.last[element]
        for generator in range(last):
            before = job.without[parent * width + generator]
            if before:
                job.without[element * width + generator] = job.steps[last * order + before - 1] + 1
        job.without[element * width + last] = parent + 1
        job.effort -= 2 + last
        if element >= job.first:
            losing = 1
            for generator in range(last + 1):
                context = job.without[element * width + generator]
                if context and _has_winning_move(job, generator, context - 1):
                    losing = 0
                    break
            job.losing[element] = losing
        job.done += 1
    return DONE


@dataclass
class Descent(Record):
    """A letter is a part, with the contexts in which it is `helpless`: an N-position, with no winning move in it.

    `times` is a letter's product with each element, and `before` lists, from `firsts`, the elements that give each
    product. Only the first `reach` elements are products of parts up to the letter's.
    """

    effort: int
    depth: int
    order: int
    places: Array
    reach: Array
    helpless: Array
    times: Array
    firsts: Array
    before: Array
    table: Array
    filled: Array
    seen: Array
    frames: Array
    pool: Array
    low: Array
    high: Array


@inner
def _contexts(job: Descent, frame: int, letter: int) -> int:
    """Add the new contexts in which the sum, with `letter`, is helpless in every part. Returns their end."""
    order, frames, pool, seen = job.order, job.frames, job.pool, job.seen
    before, helpless, table = job.before, job.helpless, job.table
    row, base, reach = frames[frame + PRODUCT] * order, letter * order, job.reach[letter]
    longer = job.times[base + frames[frame + PRODUCT]] * order
    end = frames[frame + END]
    job.effort -= 4 + 2 * (end - frames[frame + START])
    for place in range(frames[frame + START], frames[frame + END]):
        slot = base + letter + pool[place]
        for at in range(base + job.firsts[slot], base + job.firsts[slot + 1]):
            context = before[at]
            if context >= reach:
                break
            pair = longer + context
            if helpless[base + table[row + context]] and not seen[pair >> 3] >> (pair & 7) & 1:
                seen[pair >> 3] |= 1 << (pair & 7)
                pool[end] = context
                end += 1
    return end


@inner
def _fill_row(job: Descent, product: int, letter: int) -> int:
    """The row of the table for `product` times `letter`, as far as that letter reaches. Returns that element."""
    order, table, times = job.order, job.table, job.times
    base, reach = letter * order, job.reach[letter]
    longer = times[base + product]
    if job.filled[longer] < reach:
        for context in range(job.filled[longer], reach):
            table[longer * order + context] = times[base + table[product * order + context]]
        job.effort -= (reach - job.filled[longer]) >> 1
        job.filled[longer] = reach
    return longer


def descend(job: Descent) -> int:
    """Look for the least sum, from `low` and up to `high`, that is helpless in every part.

    What may complete a sum depends only on its product and on the product of the rest. So each such pair is tried
    once, for the least sum that has it. On `FOUND`, each frame's next letter is 1 past the one that was taken.
    """
    frames = job.frames
    while job.depth >= 0:
        depth = job.depth
        frame = depth * FRAME
        letter = frames[frame + NEXT_LETTER]
        if job.effort <= 0:
            return PAUSED
        if frame + 2 * FRAME > len(frames) or frames[frame + END] + job.order > len(job.pool):
            return NEEDS_ROOM
        if letter > frames[frame + LAST_LETTER]:
            job.depth -= 1
            continue
        frames[frame + NEXT_LETTER] = letter + 1
        place = job.places[letter]
        if frames[frame + ON_HIGH] and place > job.high[depth]:
            return DONE
        if frames[frame + ON_LOW] and place < job.low[depth]:
            continue
        start, end = frames[frame + END], _contexts(job, frame, letter)
        if start == end:
            continue
        longer = _fill_row(job, frames[frame + PRODUCT], letter)
        for at in range(start, end):
            if job.pool[at] == 0:
                return FOUND
        frames[frame + FRAME + PRODUCT] = longer
        frames[frame + FRAME + NEXT_LETTER] = 0
        frames[frame + FRAME + LAST_LETTER] = letter
        frames[frame + FRAME + START] = start
        frames[frame + FRAME + END] = end
        frames[frame + FRAME + ON_LOW] = int(frames[frame + ON_LOW] != 0 and place == job.low[depth])
        frames[frame + FRAME + ON_HIGH] = int(frames[frame + ON_HIGH] != 0 and place == job.high[depth])
        job.depth += 1
    return DONE
