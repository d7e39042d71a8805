// Grundy values by the plain mex loop, which visits every move of every position.
// Usage: plain_loops wythoff|fibonacci|subtraction SIZE [MOVE...]
// The values go to standard output as 16-bit integers, and the CPU seconds of the loop to standard error.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <string>
#include <vector>

#include <sys/mman.h>

// Asks for huge pages, as NumPy does. Without them, a walk down a column mostly waits for the page table.
struct Table {
    int64_t size;
    int16_t* cells;
    explicit Table(int64_t size) : size(size) {
        const size_t page = 1 << 21, bytes = (size * sizeof(int16_t) / page + 1) * page;
        cells = static_cast<int16_t*>(std::aligned_alloc(page, bytes));
#ifdef MADV_HUGEPAGE
        madvise(cells, bytes, MADV_HUGEPAGE);
#endif
    }
    int16_t& operator[](int64_t index) { return cells[index]; }
};

struct Mex {
    std::vector<int32_t> seen;
    int32_t serial = 1;
    explicit Mex(int64_t moves) : seen(moves + 2) {}
    int32_t take() {
        int32_t value = 0;
        while (seen[value] == serial) value++;
        serial++;
        return value;
    }
};

static Table wythoff(int64_t size) {
    Table t(size * size);
    Mex mex(3 * size);
    for (int64_t a = 0; a < size; a++)
        for (int64_t b = 0; b < size; b++) {
            const int32_t serial = mex.serial;
            for (int64_t k = 1; k <= a; k++) mex.seen[t[(a - k) * size + b]] = serial;
            for (int64_t k = 1; k <= b; k++) mex.seen[t[a * size + b - k]] = serial;
            for (int64_t k = 1; k <= std::min(a, b); k++) mex.seen[t[(a - k) * size + b - k]] = serial;
            t[a * size + b] = mex.take();
        }
    return t;
}

static Table fibonacci(int64_t size) {
    Table t(size * size);
    Mex mex(size);
    for (int64_t n = 0; n < size; n++)
        for (int64_t cap = 0; cap < size; cap++) {
            const int32_t serial = mex.serial;
            for (int64_t k = 1; k <= std::min(n, cap); k++)
                mex.seen[t[(n - k) * size + std::min(2 * k, size - 1)]] = serial;
            t[n * size + cap] = mex.take();
        }
    return t;
}

static Table subtraction(int64_t size, const std::vector<int32_t>& ascending) {
    Table t(size);
    Mex mex(ascending.size());
    for (int64_t n = 0; n < size; n++) {
        const int32_t serial = mex.serial;
        for (int32_t move : ascending) {
            if (move > n) break;
            mex.seen[t[n - move]] = serial;
        }
        t[n] = mex.take();
    }
    return t;
}

int main(int argc, char** argv) {
    if (argc < 3) return 2;
    const std::string game = argv[1];
    const int64_t size = std::atoll(argv[2]);
    std::vector<int32_t> moves;
    for (int i = 3; i < argc; i++) moves.push_back(std::atoi(argv[i]));
    const std::clock_t started = std::clock();
    const Table t = game == "wythoff" ? wythoff(size) : game == "fibonacci" ? fibonacci(size) : subtraction(size, moves);
    std::fprintf(stderr, "%f\n", double(std::clock() - started) / CLOCKS_PER_SEC);
    return std::fwrite(t.cells, sizeof(int16_t), t.size, stdout) != size_t(t.size);
}
