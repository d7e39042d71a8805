// The baseline of graph.py: retrograde analysis with predecessors in one flat array.
// It reads pairs of uint32 from a file, prints the CPU seconds of the analysis alone to stderr, and writes the
// outcomes (int8), the remoteness and the best moves (int32) to stdout.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <vector>

enum : int8_t { P, N, D };

int main(int, char **argv) {
    const size_t n = atol(argv[2]), m = atol(argv[3]);
    std::vector<uint32_t> from(m), to(m);
    FILE *file = fopen(argv[1], "rb");
    if (!file || fread(from.data(), 4, m, file) != m || fread(to.data(), 4, m, file) != m) return 1;

    const clock_t started = clock();
    std::vector<uint32_t> waiting(n), starts(n + 2), sources(m), queue;
    for (size_t e = 0; e < m; e++) waiting[from[e]]++, starts[to[e] + 2]++;
    for (size_t v = 2; v < n + 2; v++) starts[v] += starts[v - 1];
    for (size_t e = 0; e < m; e++) sources[starts[to[e] + 1]++] = from[e];

    std::vector<int8_t> outcome(n, D);
    std::vector<int32_t> remoteness(n, -1), move(n, -1);
    queue.reserve(n);
    for (uint32_t v = 0; v < n; v++)
        if (!waiting[v]) outcome[v] = P, remoteness[v] = 0, queue.push_back(v);
    for (size_t at = 0; at < queue.size(); at++) {
        const uint32_t v = queue[at];
        const bool lost = outcome[v] == P;
        for (uint32_t e = starts[v]; e < starts[v + 1]; e++) {
            const uint32_t u = sources[e];
            if (outcome[u] != D || (!lost && --waiting[u])) continue;
            outcome[u] = lost ? N : P, remoteness[u] = remoteness[v] + 1, move[u] = v;
            queue.push_back(u);
        }
    }
    if (queue.size() < n)
        for (size_t e = 0; e < m; e++)
            if (outcome[from[e]] == D && outcome[to[e]] == D) move[from[e]] = to[e];
    fprintf(stderr, "%f\n", double(clock() - started) / CLOCKS_PER_SEC);

    fwrite(outcome.data(), 1, n, stdout);
    fwrite(remoteness.data(), 4, n, stdout);
    fwrite(move.data(), 4, n, stdout);
}
