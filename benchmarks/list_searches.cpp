// Two memoised searches as one would write them for one game: fixed arrays, packed keys and an open table.
//   list_searches chomp|sorted ITEM...
// Prints the Grundy value.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

using Position = std::array<int, 12>;  // Each item is below 32.

struct Entry {
    uint64_t key;
    int64_t value;  // One more than the value, so that 0 is an empty entry.
};

static int length;
static std::vector<Entry> table;

static Entry& entry_of(uint64_t key) {
    size_t slot = key * 0x9E3779B97F4A7C15 >> 44;
    while (table[slot].value && table[slot].key != key) slot = (slot + 1) % (1 << 20);
    return table[slot];
}

// Each calls `visit` with its options.
struct Chomp {
    template <class Visit>
    static void moves(const Position& h, Visit visit) {
        for (int i = 0; i < length; i++)
            for (int j = i == 0; j < h[i]; j++) {
                Position next = h;
                for (int k = i; k < length; k++) next[k] = std::min(h[k], j);
                visit(next);
            }
    }
};

struct Sorted {
    template <class Visit>
    static void moves(const Position& h, Visit visit) {
        auto visit_sorted = [&](Position next) {
            std::sort(next.begin(), next.begin() + length);
            visit(next);
        };
        for (int i = 0; i < length; i++)
            for (int k = 1; k <= std::min(h[i], 3); k++) {
                Position next = h;
                next[i] -= k;
                visit_sorted(next);
            }
        for (int i = 0; i < length; i++)
            for (int j = 0; j < i; j++) {
                Position next = h;
                if (--next[i] >= 0 && --next[j] >= 0) visit_sorted(next);
            }
    }
};

template <class Game>
static int value(const Position& h) {
    uint64_t key = 0;
    for (int i = 0; i < length; i++) key = key << 5 | h[i];
    if (int64_t known = entry_of(key).value) return known - 1;
    unsigned __int128 seen = 0;
    Game::moves(h, [&](const Position& next) { seen |= (unsigned __int128)1 << value<Game>(next); });
    int mex = 0;
    while (seen >> mex & 1) mex++;
    entry_of(key) = {key, mex + 1};
    return mex;
}

int main(int count, char** words) {
    Position start{};
    for (length = 0; length + 2 < count; length++) start[length] = atoi(words[length + 2]);
    table.resize(1 << 20);
    printf("%d\n", std::string(words[1]) == "chomp" ? value<Chomp>(start) : value<Sorted>(start));
}
