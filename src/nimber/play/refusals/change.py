"""What a player did to one part, and what its numbers are called."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from nimber.formats.cells import cell_name
from nimber.formats.text import clipped
from nimber.model.game import Part, Parts, Ruleset, part_text, sum_text
from nimber.model.messages import Wording
from nimber.model.oracle import Declined
from nimber.model.phrases import joined
from nimber.model.shape import Shape
from nimber.play.formulas import Formulas
from nimber.play.options import Options, options_of
from nimber.play.refusals.wording import said
from nimber.rules.evaluator import tree_of
from nimber.rules.tree import Expr, Name, Op

MOST_NAMED = 3

say = Wording(
    "change",
    cell=("cell {name}", "格子 {name}"),
    vertex=("vertex {name}", "顶点 {name}"),
    took=("took {amount}", "取了 {amount} 个"),
    took_nothing=("took nothing", "一个也没取"),
    took_from=("took {amount} from {name}", "从 {name} 取了 {amount} 个"),
    added=("added {amount}", "加了 {amount}"),
    added_to=("added {amount} to {name}", "给 {name} 加了 {amount}"),
    changed=("changed {name} to {value}", "把 {name} 改成了 {value}"),
    and_from=("{amount} from {name}", "从 {name} 取 {amount} 个"),
    and_to=("{amount} to {name}", "给 {name} 加 {amount}"),
    and_changed=("{name} to {value}", "把 {name} 改成 {value}"),
    taking=("taking {amount}", "取 {amount} 个"),
    taking_from=("taking {amount} from {name}", "从 {name} 取 {amount} 个"),
    adding=("adding {amount}", "加 {amount}"),
    adding_to=("adding {amount} to {name}", "给 {name} 加 {amount}"),
    changing=("changing {name} to {value}", "把 {name} 改成 {value}"),
    both=("{first} and {second}", "{first}、{second}"),
    moved=("moved from {part} to {target}", "从 {part} 走到了 {target}"),
    numbers=("changed {count} numbers", "改变了 {count} 个数"),
    cells=("changed {count} cells", "改变了 {count} 个格子"),
    vertices=("changed {count} vertices", "改变了 {count} 个顶点"),
)
_GERUNDS = {
    "took": "taking",
    "took_from": "taking_from",
    "added": "adding",
    "added_to": "adding_to",
    "changed": "changing",
}
_REPEATS = {"took_from": "and_from", "added_to": "and_to", "changed": "and_changed"}


def cell_text(shape: Shape, cell: int) -> str:
    return said(say("cell" if shape.cols else "vertex", name=clipped(cell_name(shape, cell))))


def target_parts(target: Expr) -> Iterator[tuple[Expr, ...]]:
    """The coordinates of each part, as far as the form of `target` shows them."""
    for part in target.args if isinstance(target, Op) and target.op == "[]" else (target,):
        yield part.args if isinstance(part, Op) and part.op in ("()", "sort") else (part,)


def _starts_from(expr: Expr, name: str) -> bool:
    """Whether `expr` is `name`, with something added or taken."""
    match expr:
        case Op("-", (left, _)):
            return _starts_from(left, name)
        case Op("+" | "min" | "max", args):
            return any(_starts_from(arg, name) for arg in args)
    return isinstance(expr, Name) and expr.id == name


class Change:
    """`target` is the result as it was typed. If only some numbers of one part were, `given` has them by place."""

    def __init__(self, rules: Ruleset, part: Part, target: Parts, given: Mapping[int, int] | None = None) -> None:
        self.rules, self.part, self.target = rules, part, target
        self.is_whole = given is None
        self.keeps_form = list(map(len, target)) == [len(part)] and rules.letters is None
        self.given = dict(enumerate(target[0])) if given is None and self.keeps_form else dict(given or {})
        changed = [place for place, value in self.given.items() if value != part[place]]
        self.changed = sorted(changed, key=lambda place: (not self.is_heap(place), place))
        self._options: Options | None = None
        self._has_tried = False

    @cached_property
    def formulas(self) -> Formulas:
        if (tree := tree_of(self.rules)) is None:
            raise Declined
        return Formulas(tree)

    @property
    def options(self) -> Options:
        """The legal moves. They are sought only once."""
        if not self._has_tried:
            self._has_tried = True
            self._options = options_of(self.rules, self.part)
        if self._options is None:
            raise Declined
        return self._options

    @cached_property
    def _heaps(self) -> set[int]:
        names = self.rules.names
        if (tree := tree_of(self.rules)) is None:
            return set(range(len(names)))
        parts = [part for clause in tree.rule.clauses for part in target_parts(clause.target)]
        return {
            place
            for part in parts
            for place, (expr, name) in enumerate(zip(part, names, strict=False))
            if _starts_from(expr, name)
        }

    def is_heap(self, place: int) -> bool:
        """Whether a move takes from this number or adds to it. Otherwise the rule sets it, as it does a counter."""
        return place in self._heaps if place < len(self.rules.names) else self.rules.shape is None

    @property
    def has_one_heap(self) -> bool:
        return self.rules.rest is None and len(self._heaps) == 1

    def name(self, place: int) -> str:
        names, shape = self.rules.names, self.rules.shape
        if place < len(names):
            return names[place]
        return f"{self.rules.rest}[{place - len(names)}]" if shape is None else cell_text(shape, place - len(names))

    def did(self) -> str:
        """What follows "You"."""
        if self.rules.one_coordinate and self.is_heap(0):
            return took(self.part[0] - sum(heap for (heap,) in self.target))
        places = [place for place in self.changed if self.is_heap(place)] or self.changed
        if len(places) > MOST_NAMED:
            return self.changed_count(places)
        if not places or self.rules.one_coordinate:
            return said(say("moved", part=part_text(self.part), target=sum_text(self.target) or "()"))
        return self._steps(places, as_gerund=False)

    def doing(self, places: Sequence[int]) -> str:
        """What follows "after"."""
        return self._steps(places, as_gerund=True)

    def changed_count(self, places: Sequence[int]) -> str:
        if (shape := self.rules.shape) is None or min(places) < len(self.rules.names):
            return said(say("numbers", count=len(places)))
        return said(say("cells" if shape.cols else "vertices", count=len(places)))

    def _steps(self, places: Sequence[int], *, as_gerund: bool) -> str:
        pieces, previous = [], None
        for place in places:
            amount = self.part[place] - self.given[place]
            if not self.is_heap(place):
                key = "changed"
            elif self.has_one_heap:
                key = "took" if amount > 0 else "added"
            else:
                key = "took_from" if amount > 0 else "added_to"
            shown = _GERUNDS[key] if as_gerund else key
            if key == previous:
                shown = _REPEATS.get(key, shown)
            pieces.append(said(say(shown, amount=abs(amount), name=self.name(place), value=self.given[place])))
            previous = key
        if len(pieces) == 1:
            return pieces[0]
        return said(say("both", first=joined(", ", pieces[:-1]), second=pieces[-1]))


def took(amount: int) -> str:
    return said(say("took" if amount > 0 else "added" if amount else "took_nothing", amount=abs(amount)))
