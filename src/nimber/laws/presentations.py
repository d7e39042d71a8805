"""A quotient as people write it: generators and relations, with each element as a word."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from string import ascii_lowercase
from textwrap import fill
from typing import Any

from nimber.model.budget import current
from nimber.model.game import Part, part_text
from nimber.model.messages import Message, Wording
from nimber.proof.quotients import Quotient

Word = tuple[int, ...]
"""The exponent of each generator."""

_WIDTH, _MOST_SHOWN, _MOST_PARTS_SHOWN, _COLUMNS = 100, 40, 120, 12

say = Wording(
    "quotient",
    size=(
        "The quotient has order {order}, and its P-portion has size {losing}.",
        "商幺半群的阶为 {order}，其中必败元素 {losing} 个。",
    ),
    use=(
        "A sum is P exactly when the product of its parts' elements is in the P-portion.",
        "局面必败，当且仅当各部分对应元素的乘积是必败元素。",
    ),
    generators=("Generators, with their parts:\n{items}", "生成元及其对应的部分：\n{items}"),
    relations=("Relations:\n{items}", "关系：\n{items}"),
    p_portion=("P-portion:\n{items}", "必败元素：\n{items}"),
    heaps=("Heaps:\n{items}", "各堆对应的元素：\n{items}"),
    parts=("Parts:\n{items}", "各部分对应的元素：\n{items}"),
    more=("  and {count} more, which `quotient --json` lists", "  另有 {count} 项，可用 quotient --json 查看"),
    period=(
        "From heap {preperiod} on, the elements repeat with period {period}.",
        "从 {preperiod} 起，各堆对应的元素以 {period} 为周期。",
    ),
)


def _shifted(word: Word, generator: int, copies: int) -> Word:
    return (*word[:generator], word[generator] + copies, *word[generator + 1 :])


class Presentation:
    """An element's word is its first in dictionary order, with the last generator weighing most."""

    def __init__(self, quotient: Quotient) -> None:
        self.quotient, self._steps = quotient, quotient.claim.steps.tolist()
        count = len(self._steps)
        has_letters = count <= len(ascii_lowercase)
        self.names = list(ascii_lowercase[:count]) if has_letters else [f"x{index + 1}" for index in range(count)]
        self._joint = "" if has_letters else "*"
        self._words: dict[int, Word] = {0: (0,) * count}
        elements = [0]
        for generator, step in enumerate(self._steps):
            for element in elements:
                current().tick()
                if step[element] not in self._words:
                    self._words[step[element]] = _shifted(self._words[element], generator, 1)
                    elements.append(step[element])

    def _spelled(self, word: Word) -> str:
        powers = zip(self.names, word, strict=True)
        return self._joint.join(name if power == 1 else f"{name}^{power}" for name, power in powers if power) or "1"

    def name(self, element: int) -> str:
        return self._spelled(self._words[element])

    @cached_property
    def generators(self) -> dict[str, Part]:
        """The first part that has each as its element."""
        claim = self.quotient.claim
        elements = claim.elements.tolist()
        return {name: claim.parts[elements.index(step[0])] for name, step in zip(self.names, self._steps, strict=True)}

    @cached_property
    def relations(self) -> list[tuple[str, str]]:
        """Each shortest word that is not an element's own, with the word that replaces it. All others follow."""
        own, found = set(self._words.values()), {}
        for generator, step in enumerate(self._steps):
            for element, word in self._words.items():
                current().tick()
                if any(word[generator + 1 :]) or (longer := _shifted(word, generator, 1)) in own:
                    continue
                if all(_shifted(longer, index, -1) in own for index, power in enumerate(longer) if power):
                    found[longer] = step[element]
        return [(self._spelled(word), self.name(element)) for word, element in found.items()]

    @property
    def p_portion(self) -> list[str]:
        return [self.name(element) for element in self._words if self.quotient.losing[element]]

    @cached_property
    def elements(self) -> dict[Part, str]:
        """That of each part. With a period, up to the end of its first round."""
        claim, periodic = self.quotient.claim, self.quotient.periodic
        count = len(claim.parts) if periodic is None else periodic.size
        return dict(zip(claim.parts[:count], map(self.name, claim.elements[:count].tolist()), strict=True))

    def facts(self) -> dict[str, Any]:
        period = self.quotient.claim.period
        return {
            "order": self.quotient.order,
            "p_portion": len(self.quotient.p_portion),
            "period": period and period.period,
            "preperiod": period and period.preperiod,
            "generators": {name: list(map(str, part)) for name, part in self.generators.items()},
            "relations": list(map(list, self.relations)),
            "p_elements": self.p_portion,
            "parts": [{"part": list(map(str, part)), "element": name} for part, name in self.elements.items()],
        }

    def wording(self) -> list[Message]:
        quotient = self.quotient
        lines = [say("size", order=f"{quotient.order:,}", losing=f"{len(quotient.p_portion):,}"), say("use")]
        lines += _listed("generators", [f"{name}: {part_text(part)}" for name, part in self.generators.items()])
        lines += _listed("relations", [f"{word} = {same}" for word, same in self.relations])
        lines += [*_listed("p_portion", self.p_portion), *self._part_lines()]
        if (period := quotient.claim.period) is not None:
            lines.append(say("period", preperiod=period.preperiod, period=period.period))
        return lines

    def _part_lines(self) -> Iterator[Message]:
        if not self.elements or any(part != (heap,) for heap, part in enumerate(self.elements)):
            items = [f"{part_text(part)}: {name}" for part, name in self.elements.items()]
            yield from _listed("parts", items, _MOST_PARTS_SHOWN)
            return
        names = list(self.elements.values())
        yield say("heaps", items=_grid(names[:_MOST_PARTS_SHOWN]))
        if len(names) > _MOST_PARTS_SHOWN:
            yield say("more", count=f"{len(names) - _MOST_PARTS_SHOWN:,}")


def _listed(key: str, items: Sequence[str], most: int = _MOST_SHOWN) -> Iterator[Message]:
    """No item is broken between two lines."""
    if items:
        text = ", ".join(item.replace(" ", "\0") for item in items[:most])
        text = fill(text, _WIDTH, initial_indent="  ", subsequent_indent="  ", break_long_words=False)
        yield say(key, items=text.replace("\0", " "))
    if len(items) > most:
        yield say("more", count=f"{len(items) - most:,}")


def _grid(names: Sequence[str]) -> str:
    """A heap is the sum of the numbers of its row and its column."""
    count = min(_COLUMNS, len(names))
    rows = [["", *map(str, range(count))]]
    rows += [[f"{first}+", *names[first : first + count]] for first in range(0, len(names), count)]
    widths = [max(len(row[column]) for row in rows if column < len(row)) for column in range(count + 1)]
    lines = ("  ".join([row[0].rjust(widths[0]), *map(str.ljust, row[1:], widths[1:])]) for row in rows)
    return "\n".join(f"  {line}".rstrip() for line in lines)
