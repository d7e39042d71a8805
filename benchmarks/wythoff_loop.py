"""The baseline for `solve --batch`: read a Wythoff position a line from a file, and print P or N."""

import sys
from math import isqrt


def main(path: str) -> None:
    with open(path) as lines:
        for line in lines:
            a, b = map(int, line.split())
            if a > b:
                a, b = b, a
            gap = b - a
            print("P" if a == (gap + isqrt(5 * gap * gap)) // 2 else "N")


if __name__ == "__main__":
    main(sys.argv[1])
