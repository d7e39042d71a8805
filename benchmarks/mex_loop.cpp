// The plain mex loop for an octal game. Usage: mex_loop DIGITS COUNT FILE, where DIGITS is 0007 for .007.
// Writes the values to FILE as 16-bit integers, and the CPU seconds of the loop to standard error.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <string>
#include <vector>

int main(int argc, char** argv) {
    if (argc != 4) return 2;
    const std::string digits = argv[1];
    const long count = std::atol(argv[2]);
    std::vector<uint16_t> values(count);
    std::vector<uint32_t> seen(1 << 16);
    const std::clock_t started = std::clock();
    for (long heap = 1; heap < count; ++heap) {
        for (long taken = 0; taken < long(digits.size()) && taken <= heap; ++taken) {
            const int digit = digits[taken] - '0';
            const long rest = heap - taken;
            if (digit & (rest ? 2 : 1)) seen[values[rest]] = heap;
            if (digit & 4)
                for (long part = 1; part <= rest / 2; ++part) seen[values[part] ^ values[rest - part]] = heap;
        }
        uint16_t value = 0;
        while (seen[value] == heap) ++value;
        values[heap] = value;
    }
    std::fprintf(stderr, "%f\n", double(std::clock() - started) / CLOCKS_PER_SEC);
    std::FILE* file = std::fopen(argv[3], "wb");
    return !file || std::fwrite(values.data(), 2, count, file) != size_t(count) || std::fclose(file);
}
