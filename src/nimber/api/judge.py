"""Answering a contest problem in its judge's own format."""

from collections.abc import Iterable, Iterator

from nimber.formats.text import plain
from nimber.judges.problems import find_judge


def answer_blocks(problem: str, blocks: Iterable[str]) -> Iterator[str]:
    return find_judge(problem).answers(word for block in blocks for word in block.split())


def judge(problem: str, input: str) -> str:
    r"""The output that the judge of `problem` expects for `input`.

    >>> judge("hdu1846", "2\n23 2\n4 3\n")
    'first\nsecond\n'
    """
    return "".join(answer_blocks(problem, [plain(input)]))
