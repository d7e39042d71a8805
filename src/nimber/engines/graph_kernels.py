"""The loops of `graph.py`, as text that runs compiled or interpreted.

Each goes on from `at` towards `end` for about `effort` steps, and returns both. Indexes are unsigned, which
spares numba a test for negative ones.
"""

from nimber.model.game import D_CELL, N_CELL, P_CELL

_CODES = f"P, N, D = {P_CELL}, {N_CELL}, {D_CELL}\n"

INTERPRETED = f"""{_CODES}
int64 = uint64 = int

def jit(function):
    return function

def prefetch(array, index):
    pass

AHEAD = 1 << 62
"""

# Nearly every access misses the cache, so each loop asks for what it will need some steps ahead.
COMPILED = f"{_CODES}AHEAD = 32\n"

COUNT = """
@jit
def kernel(at, end, effort, keys, degrees):
    stop = min(end, at + effort)
    for edge in range(uint64(at), uint64(stop)):
        if edge + uint64(AHEAD) < uint64(end):
            prefetch(degrees, keys[edge + uint64(AHEAD)])
        degrees[keys[edge]] += 1
    return stop, end
"""

GROUP = """
@jit
def kernel(at, end, effort, keys, values, free, ends):
    stop = min(end, at + effort)
    for edge in range(uint64(at), uint64(stop)):
        if edge + uint64(AHEAD) < uint64(end):
            prefetch(free, keys[edge + uint64(AHEAD)])
            prefetch(ends, free[keys[edge + uint64(AHEAD // 2)]])
        key = keys[edge]
        place = free[key]
        free[key] = place + 1
        ends[place] = values[edge]
    return stop, end
"""

# The queue is in order of remoteness. So the first P option to leave it is the quickest win, and the last
# option of a loser is the longest delay. A vertex that is decided waits for nothing.
MARK = """
@jit
def kernel(at, end, effort, queue, starts, sources, waiting, outcomes, remoteness, moves):
    while at < end and effort > 0:
        if at + AHEAD < end:
            prefetch(starts, queue[at + 16])
            prefetch(outcomes, queue[at + 16])
            prefetch(remoteness, queue[at + 16])
            prefetch(sources, starts[queue[at + 8]])
            prefetch(sources, starts[queue[at + 8] + 1])
            soon = queue[at + 2]
            for edge in range(starts[soon], starts[soon + 1]):
                prefetch(waiting, sources[edge])
        vertex = queue[at]
        at += 1
        low, high = starts[vertex], starts[vertex + 1]
        effort -= 1 + int64(high) - int64(low)
        lost, distance = outcomes[vertex] == P, remoteness[vertex] + 1
        for edge in range(low, high):
            source = sources[edge]
            left = waiting[source]
            if left:
                if lost or left == 1:
                    waiting[source] = 0
                    outcomes[source] = N if lost else P
                    remoteness[source] = distance
                    moves[source] = vertex
                    queue[end] = source
                    end += 1
                else:
                    waiting[source] = left - 1
    return at, end
"""

KEEP_DRAWS = """
@jit
def kernel(at, end, effort, sources, targets, outcomes, moves):
    stop = min(end, at + effort)
    for edge in range(uint64(at), uint64(stop)):
        if outcomes[sources[edge]] == D and outcomes[targets[edge]] == D:
            moves[sources[edge]] = targets[edge]
    return stop, end
"""

# A vertex joins the queue after all its options, which never happens to one that can reach a cycle.
ORDER = """
@jit
def kernel(at, end, effort, queue, starts, sources, waiting):
    while at < end and effort > 0:
        if at + AHEAD < end:
            prefetch(starts, queue[at + 16])
            prefetch(sources, starts[queue[at + 8]])
            soon = queue[at + 2]
            for edge in range(starts[soon], starts[soon + 1]):
                prefetch(waiting, sources[edge])
        vertex = queue[at]
        at += 1
        low, high = starts[vertex], starts[vertex + 1]
        effort -= 1 + int64(high) - int64(low)
        for edge in range(low, high):
            source = sources[edge]
            waiting[source] -= 1
            if waiting[source] == 0:
                queue[end] = source
                end += 1
    return at, end
"""

MEX = """
@jit
def kernel(at, end, effort, order, starts, targets, seen, values):
    while at < end and effort > 0:
        if at + AHEAD < end:
            prefetch(starts, order[at + 16])
            prefetch(targets, starts[order[at + 8]])
            soon = order[at + 2]
            for edge in range(starts[soon], starts[soon + 1]):
                prefetch(values, targets[edge])
        vertex = order[at]
        low, high = starts[vertex], starts[vertex + 1]
        effort -= 1 + int64(high) - int64(low)
        for edge in range(low, high):
            seen[values[targets[edge]]] = at
        value = 0
        while seen[value] == at:
            value += 1
        values[vertex] = value
        at += 1
    return at, end
"""
