"""The lists that the grammar makes of a position's list, by rising cost, less those that equal a cheaper one."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from nimber.discovery.lists.batch import Batch, Unsupported
from nimber.discovery.lists.examples import LARGEST, Examples, productions
from nimber.discovery.lists.ragged import Lists
from nimber.discovery.synthesis.grammar import Production
from nimber.discovery.synthesis.terms import fingerprints
from nimber.engines.vector import Array
from nimber.model.budget import current
from nimber.model.errors import InputError
from nimber.rules.evaluator import evaluate
from nimber.rules.tree import Comprehension, Expr, For, Name, free_names, fresh_name, op

Spelling = Callable[[], Expr]
"""Few of the terms that are enumerated are ever written out."""

_VIEWS_A_SHELF = 96
_GROUP_VIEWS, _GROUP_FOLDS = 2, 2
"""The greatest cost of a view, and of a fold, that is applied to each of several lists."""


class Shelf(NamedTuple):
    """Views of one cost and one kind of item. `lists` holds the first view of each example, then the second, ..."""

    cost: int
    of_letters: bool
    lists: Lists
    spellings: Sequence[Spelling]


def accepts(production: Production, shelf: Shelf) -> bool:
    return production.row.takes in ("any", "letters" if shelf.of_letters else "numbers")


def spelled(production: Production, **operands: Spelling) -> Expr:
    return production.applied(**{hole: spelling() for hole, spelling in operands.items()})


class Views:
    def __init__(self, examples: Examples) -> None:
        self._examples, statement = examples, examples.statement
        self._productions = productions(statement, "view")
        self._seen: set[int] = set()
        self._own: list[Any] = examples.lists
        own: Expr = Name(statement.family.rest)
        if examples.symmetric:
            self._own, own = [tuple(sorted(items)) for items in self._own], op("sorted", own)
        self._root = Shelf(0, statement.is_word, Lists.of(self._own), [lambda: own])
        self._shelves = list(self._new([self._root]))
        self._grouped: list[Shelf] | None = None
        self._cost = 0

    def up_to(self, cost: int) -> list[Shelf]:
        while self._cost < cost:
            self._cost += 1
            self._shelves += self._gathered(self._new(self._of_cost(self._cost)))
        return [shelf for shelf in self._shelves if shelf.cost <= cost]

    def _of_cost(self, cost: int) -> Iterator[Shelf]:
        for shelf in list(self._shelves):
            for production in self._productions:
                if shelf.cost + production.row.cost == cost and accepts(production, shelf):
                    yield from self._applied(production, shelf)
        yield from (shelf for shelf in self._from_groups() if shelf.cost == cost)

    def run(self, production: Production, shelf: Shelf, read: Callable[[Batch, Expr], Any]) -> tuple[Any, Array] | None:
        """What `read` makes of `production` on a shelf, and which of its views have no error. None if it cannot."""
        count, size = len(shelf.spellings), len(self._examples)
        given = {hole: np.tile(self._examples.column(number), count) for hole, number in production.given.items()}
        batch = Batch({"h": shelf.lists, **given}, count * size)
        try:
            return read(batch, production.formula), np.asarray(~batch.failed.reshape(count, size).any(axis=1))
        except Unsupported:
            if shelf.cost > 0 or (values := self._slowly(production)) is None:
                return None
            return Lists.of(values) if production.row.kind == "view" else np.array(values, np.int64), np.ones(1, bool)

    def _slowly(self, production: Production) -> list[Any] | None:
        """On the position's own list, by the evaluator."""
        columns = [self._examples.column(number).tolist() for number in production.given.values()]
        function = evaluate(production.formula, (*production.given, "h"), word=True)
        current().tick(300 + 3 * len(self._own))
        try:
            return list(map(function, zip(*columns, self._own, strict=True)))
        except InputError:
            return None

    def _applied(self, production: Production, shelf: Shelf) -> Iterator[Shelf]:
        if (found := self.run(production, shelf, Batch.lists)) is not None:
            row = production.row
            of_letters = shelf.of_letters and row.takes == "any" and not row.counts
            spellings = [partial(spelled, production, h=spelling) for spelling in shelf.spellings]
            yield self._chosen(Shelf(shelf.cost + row.cost, of_letters, found[0], spellings), found[1])

    def _chosen(self, shelf: Shelf, views: Array) -> Shelf:
        if views.all():
            return shelf
        spellings = [spelling for spelling, kept in zip(shelf.spellings, views, strict=True) if kept]
        return shelf._replace(lists=shelf.lists.chosen(np.repeat(views, len(self._examples))), spellings=spellings)

    def _new(self, shelves: Iterator[Shelf] | list[Shelf]) -> Iterator[Shelf]:
        for shelf in shelves:
            if not shelf.spellings or np.abs(shelf.lists.items).max(initial=0) > LARGEST * LARGEST // 1024:
                continue
            current().tick(100 + len(shelf.lists.items) // 40)
            hashes = fingerprints(shelf.lists.hashes().reshape(len(shelf.spellings), -1)).tolist()
            is_new = np.zeros(len(hashes), bool)
            for index, key in enumerate(hashes):
                is_new[index] = key not in self._seen
                self._seen.add(key)
            if is_new.any():
                yield self._chosen(shelf, is_new)

    @staticmethod
    def _gathered(shelves: Iterator[Shelf]) -> list[Shelf]:
        """Small shelves of one cost put together, since every call on arrays has its price."""
        groups: list[list[Shelf]] = []
        open_groups: dict[bool, list[Shelf]] = {}
        for shelf in shelves:
            group = open_groups.get(shelf.of_letters)
            if group is None or sum(len(each.spellings) for each in group) >= _VIEWS_A_SHELF:
                group = open_groups[shelf.of_letters] = []
                groups.append(group)
            group.append(shelf)
        return [
            group[0]._replace(
                lists=Lists.joined([shelf.lists for shelf in group]),
                spellings=[spelling for shelf in group for spelling in shelf.spellings],
            )
            for group in groups
        ]

    # A number for each of several lists

    def _from_groups(self) -> list[Shelf]:
        if self._grouped is None:
            groupings = [] if self._root.of_letters else productions(self._examples.statement, "groups")
            self._grouped = [shelf for grouping in groupings for shelf in self._by_group(grouping)]
        return self._grouped

    def _by_group(self, grouping: Production) -> Iterator[Shelf]:
        statement = self._examples.statement
        if (groups := self._slowly(grouping)) is None:
            return
        counts = np.array(list(map(len, groups)), np.int64)
        all_groups = Lists.of([group for several in groups for group in several])
        name = fresh_name("group", (*statement.numbers, statement.family.rest))

        def spelling(view: Production | None, fold: Production) -> Expr:
            item = fold.applied(h=Name(name) if view is None else view.applied(h=Name(name)))
            return Comprehension(item, (For((name,), spelled(grouping, h=self._root.spellings[0])),), is_list=True)

        views = [each for each in self._productions if each.row.cost <= _GROUP_VIEWS and _is_filter(each.formula)]
        folds = [each for each in productions(statement, "fold") if each.row.cost <= _GROUP_FOLDS and not each.given]
        for view in (None, *views):
            lists = all_groups if view is None else Batch({"h": all_groups}, len(all_groups)).lists(view.formula)
            for fold in folds:
                batch = Batch({"h": lists}, len(lists))
                with suppress(Unsupported):
                    numbers = Lists(batch.number(fold.formula), counts)
                    cost = grouping.row.cost + fold.row.cost + (0 if view is None else view.row.cost) - 1
                    yield Shelf(cost, False, numbers, [partial(spelling, view, fold)])


def _is_filter(formula: Expr) -> bool:
    return isinstance(formula, Comprehension) and len(formula.steps) == 2 and free_names(formula) == {"h"}
