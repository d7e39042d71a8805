// The tables of  a, b -> (a-1, b); (a, b-2); (a-2, b-1); (a-3, b-3),  written by hand.
// Each function fills size * size cells, row by row, in the types that nimber.table returns.

#include <cstdint>

extern "C" void grundy_values(std::int32_t* table, std::int64_t size) {
    for (std::int64_t a = 0; a < size; ++a) {
        for (std::int64_t b = 0; b < size; ++b) {
            unsigned seen = 0;
            if (a >= 1) seen |= 1u << table[(a - 1) * size + b];
            if (b >= 2) seen |= 1u << table[a * size + b - 2];
            if (a >= 2 && b >= 1) seen |= 1u << table[(a - 2) * size + b - 1];
            if (a >= 3 && b >= 3) seen |= 1u << table[(a - 3) * size + b - 3];
            int mex = 0;
            while (seen >> mex & 1) ++mex;
            table[a * size + b] = mex;
        }
    }
}

// 0 is P and 1 is N.
extern "C" void outcomes(std::int8_t* table, std::int64_t size) {
    for (std::int64_t a = 0; a < size; ++a) {
        for (std::int64_t b = 0; b < size; ++b) {
            table[a * size + b] = (a >= 1 && table[(a - 1) * size + b] == 0)
                || (b >= 2 && table[a * size + b - 2] == 0)
                || (a >= 2 && b >= 1 && table[(a - 2) * size + b - 1] == 0)
                || (a >= 3 && b >= 3 && table[(a - 3) * size + b - 3] == 0);
        }
    }
}
