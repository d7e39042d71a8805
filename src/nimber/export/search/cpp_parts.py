"""The fixed text of a search in C++."""

from __future__ import annotations

from string import Template

HELPERS = {
    "partitions": """// Each with its parts in falling order, from (n) down to all ones.
List<List<Int>> partitions(Int n) {
    List<List<Int>> found;
    for (std::vector<Int> parts(natural(n) > 0, n);;) {
        found.push(List<Int>(parts));
        Int spare = 1;
        for (; !parts.empty() && parts.back() == 1; ++spare) parts.pop_back();
        if (parts.empty()) return found;
        for (const Int size = --parts.back(); spare > 0; spare -= size) parts.push_back(std::min<Int>(size, spare));
    }
}""",
    "product": """template <class T> List<List<T>> product(const List<List<T>>& factors) {
    List<List<T>> rows = {List<T>()};
    for (const List<T>& factor : factors) {
        List<List<T>> longer;
        for (const List<T>& row : rows)
            for (const T& item : factor) longer.push(chained(List<List<T>>{row, List<T>{item}}));
        rows = longer;
    }
    return rows;
}""",
}
"""They may call the helpers for lists."""

PART = Template("""// A position, packed into its key.
// A byte holds seven bits of a number, and its top bit says that more follow.
struct Part {
    std::string key;$flag

    Part& clear() {
        key.clear()$reset;
        return *this;
    }
    Part& number(Int n) {
        if (n > LARGEST) refuse(TOO_LARGE);$sign
        const unsigned long long all = (unsigned long long)n;
        int shift = 0;
        while (all >> shift >= 128) shift += 7;
        for (; shift > 0; shift -= 7) key += char(all >> shift | 128);
        key += char(all & 127);
        return *this;
    }$more
};""")

SIGNS = {
    "flag": "\n    bool is_negative = false;",
    "reset": ", is_negative = false",
    "sign": "\n        if (n < 0) is_negative = true;",
}
"""For a part that may be negative."""

NUMBERS = """
    Part& numbers(const List<Int>& list) {
        for (Int n : list) {
            if (0 <= n && n < 128) key += char(n);
            else number(n);
        }
        return *this;
    }"""

LETTERS = Template("""
    Part& letter(Letter c) {$check
        $pack
    }
    Part& letters(const Word& word) {
        for (Letter c : word) letter(c);
        return *this;
    }""")

READER = Template("""struct Reader {
    const std::string& key;
    std::size_t place;

    Int number() {
        if (place == key.size()) refuse("$misfit");
        unsigned long long n = 0;
        while (key[place] & 128) n = n << 7 | (key[place++] & 127);
        return Int(n << 7 | key[place++]);
    }$more
};""")

REST = """
    template <class T> List<T> rest() {
        std::vector<T> all;
        all.reserve(key.size() - place);
        while (place < key.size()) all.push_back(T(number()));
        return List<T>(std::move(all));
    }"""

PARTS = """typedef std::vector<Part> Parts;

Part& added(Parts& parts) {
    parts.emplace_back();
    return parts.back();
}"""

ARE_PARTS = Template("""bool are_parts(const Parts& parts) {$signs
    return std::all_of(parts.begin(), parts.end(), is_part);
}""")

SIGNS_FIRST = """
    for (const Part& part : parts)
        if (part.is_negative) return false;"""
"""A part that is negative drops the move before `where` sees another."""

SUM = Template("""// These parts do not add by xor, so a whole sum is one position.
// It is sorted, and has no part that is over.
struct Sum {
    Parts parts;
    std::string key;
};

Sum joined(Parts parts, const Parts& others) {
    for (const Part& part : others)
        if (${at_goal}moves(part, [](const Parts&) { return true; })) parts.push_back(part);
    std::sort(parts.begin(), parts.end(), [](const Part& a, const Part& b) { return a.key < b.key; });
    Part all;
    for (const Part& part : parts) all.number(Int(part.key.size())).key += part.key;
    return {std::move(parts), std::move(all.key)};
}

template <class Visit> bool moves(const Sum& sum, Visit visit) {
    for (std::size_t i = 0; i < sum.parts.size(); ++i) {
        if (i > 0 && sum.parts[i].key == sum.parts[i - 1].key) continue;
        Parts others = sum.parts;
        others.erase(others.begin() + i);
        if (moves(sum.parts[i], [&](const Parts& next) { return visit(joined(others, next)); })) return true;
    }
    return false;
}""")

SUM_GOAL = """int goal_at(const Sum& sum) {
    int first = GOALS;
    for (const Part& part : sum.parts) first = std::min<int>(first, goal_at(part));
    return first;
}"""

TABLE = """const int UNKNOWN = -1, OPEN = -2, TOO_DEEP = -3;  // Any other value is that of a position.

// A hash table with open addressing.
class Table {
    struct Slot {
        unsigned long long word;  // A key of up to 8 bytes; or where a longer one starts in `keys`, and its hash.
        unsigned size;
        int value;
    };
    std::vector<Slot> slots = std::vector<Slot>(4, Slot{0, 0, UNKNOWN});
    std::string keys;
    std::size_t used = 0;

    // Keys that differ only in their last two bits stand side by side, which spares the cache.
    std::size_t home(const Slot& slot) const {
        unsigned long long mixed = (slot.size > 8 ? unsigned(slot.word) : slot.word) >> 2;
        for (int turn = 0; turn < 2; ++turn) mixed = (mixed ^ mixed >> 32) * 0x9E3779B97F4A7C15ULL;
        return std::size_t((mixed >> 32) + slot.word % 4) & (slots.size() - 1);
    }
    void grow() {
        std::vector<Slot> old(2 * slots.size(), Slot{0, 0, UNKNOWN});
        old.swap(slots);
        for (const Slot& slot : old) {
            if (slot.value == UNKNOWN) continue;
            std::size_t i = home(slot);
            while (slots[i].value != UNKNOWN) i = (i + 1) & (slots.size() - 1);
            slots[i] = slot;
        }
    }

public:
    std::size_t bytes() const { return sizeof(Slot) * slots.size() + keys.size(); }
    // The value of a new key is UNKNOWN, and the caller must change it.
    int& operator[](const std::string& key) {
        if (4 * used >= 3 * slots.size()) grow();
        const bool is_long = key.size() > 8;
        Slot own = {0, unsigned(key.size()), UNKNOWN};
        if (is_long) own.word = (unsigned long long)keys.size() << 32 | unsigned(std::hash<std::string>()(key));
        else for (unsigned char byte : key) own.word = own.word << 8 | byte;
        std::size_t i = home(own);
        for (; slots[i].value != UNKNOWN; i = (i + 1) & (slots.size() - 1)) {
            Slot& slot = slots[i];
            if (unsigned(slot.word) != unsigned(own.word) || slot.size != own.size) continue;
            if (is_long ? keys.compare(slot.word >> 32, slot.size, key) == 0 : slot.word == own.word) return slot.value;
        }
        if (keys.size() + key.size() > 1u << 30) refuse("the keys of the search pass 1 GB");
        if (is_long) keys += key;
        slots[i] = own, ++used;
        return slots[i].value;
    }
};"""

STATE = Template("""$table
std::deque<$node> path;  // The positions that are OPEN, each a move from the one before.

int value_of(const $node& position, int level);""")

OUTCOME = Template("""// 0 for P and 1 for N. It stops at the first winning move.
int evaluate(const $node& position, int level) {$goals
    int value = $stuck;  // If there is no move.
    moves(position, [&](const $node& next) {
        const int after = value_of(next, level);
        value = after == TOO_DEEP ? TOO_DEEP : after == 0;
        return value != 0;
    });
    return value;
}""")

AT_GOAL = """
    const int goal = goal_at(position);
    if (goal < GOALS) return AT_GOAL[goal];"""

MEX = Template("""// The Grundy value: the least that no move leads to.
int evaluate(const Part& position, int level) {
    std::vector<char> seen(1);
    const bool is_too_deep = moves(position, [&](const $next& next) {$value
        if (value + 2 > int(seen.size())) seen.resize(value + 2);
        seen[value] = 1;
        return false;
    });
    return is_too_deep ? TOO_DEEP : int(std::find(seen.begin(), seen.end(), 0) - seen.begin());
}""")

ONE_VALUE = """
        const int value = value_of(next, level);
        if (value == TOO_DEEP) return true;"""

XOR_VALUE = """
        int value = 0;
        for (const Part& part : next) {
            const int own = value_of(part, level);
            if (own == TOO_DEEP) return true;
            value ^= own;
        }"""

SEARCH = Template("""int settle_last(int level) {
    const int value = evaluate(path.back(), level);
    if (value != TOO_DEEP) $table[path.back().key] = value, path.pop_back();
    return value;
}

// The recursion gives up at 200 levels, and search goes on from the end of the path. So no stack can overflow.
int value_of(const $node& position, int level) {
    int& entry = $table[position.key];
    if (entry == OPEN) refuse("play can return to a position, so this search cannot decide it");
    if (entry != UNKNOWN) return entry;
    entry = OPEN;
    path.push_back(position);
    return level < 200 ? settle_last(level + 1) : TOO_DEEP;
}

int search(const $node& start) {
    path.clear();
    int value = value_of(start, 0);
    while (!path.empty()) {
        if (path.size() > 1u << 24) refuse("play passes 2^24 moves, and may never end");
        value = settle_last(0);
    }
    return value;
}""")

SOLVE = Template("""// The table is kept until it passes both 64 MB and twice what one case has added.
int solve(const $node& start) {
    static std::size_t kept = std::size_t(64) << 20;
    if (table.bytes() > kept) table = Table();
    const std::size_t before = table.bytes();
    const int value = search(start);
    kept = std::max<std::size_t>(kept, 2 * (table.bytes() - before));
    return value;
}""")

SOLVE_GIVEN = Template("""// Cases that are given the same values share a table.
// The tables are kept until they pass both 64 MB and twice what one case has added.
int solve(const $node& start) {
    static std::map<std::string, Table> tables;
    static std::size_t held = 0, kept = std::size_t(64) << 20;
    if (held > kept) tables.clear(), held = 0;
    Part setting;
    setting$setting;
    if (!tables.count(setting.key)) held += setting.key.size() + 256;
    table = &tables[setting.key];
    const std::size_t before = table->bytes();
    const int value = search(start);
    held += table->bytes() - before;
    kept = std::max<std::size_t>(kept, 2 * (table->bytes() - before));
    return value;
}""")
