"""The single comparisons that a formula is built from, each as a set of bits over some cells."""

from __future__ import annotations

from bisect import bisect_left
from itertools import combinations, permutations, product

import numpy as np

from nimber.discovery.templates import classics
from nimber.discovery.templates.periods import Period, diagonal_period, divisors, period
from nimber.discovery.templates.phrasing import chained, compared, negated, plus, times
from nimber.discovery.templates.sample import Cells, Sample
from nimber.engines.vector import Array
from nimber.proof.subsets import packed
from nimber.rules.tree import Expr, Name, Op, free_names, op, walk

_MAX_CONSTANT = 64
_MAX_PAIR_MODULUS = 32
_MAX_SHIFTS = 16
_LONG_PREPERIOD = 16


class Survey:
    """What a table shows before any guess: its periods, and how far from the origin it may be irregular."""

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        table = sample.values if sample.grundy else sample.values == 0
        found = {axis: period(table, axis) for axis in sample.open_axes}
        self.periods: dict[int, Period] = {axis: one for axis, one in found.items() if one is not None}
        self.periodic = len(self.periods) == len(found)
        self.lengths: dict[Expr, int] = {Name(sample.names[axis]): one.length for axis, one in self.periods.items()}
        self.irregular = [
            side if axis in sample.bounded else self.periods[axis].start if self.periodic else (2 * side + 4) // 5
            for axis, side in enumerate(table.shape)
        ]
        # A pattern of digits thins out, so that a long stretch of it passes for the start of a period.
        self.settled = self.periodic and (bool(sample.bounded) or max(self.irregular) <= _LONG_PREPERIOD)
        lengths = set(self.lengths.values())
        if not self.periodic and len(found) == 2 and (band := diagonal_period(table, *found)):
            lengths.add(band.length)
        self.moduli = sorted({divisor for length in lengths for divisor in divisors(length)})


class Atoms:
    """Distinct comparisons, the plainest first. Column `2*i + 1` of `bits` is the negation of column `2*i`.

    The first `plain` columns test only a coordinate, a residue, a difference, or two residues together.
    """

    def __init__(self, survey: Survey, cells: Cells, effort: int) -> None:
        self._survey, self._cells, self._effort = survey, cells, effort
        self._rows: list[Array] = []
        self._tests: list[tuple[Expr, str, int]] = []
        self._gather_plain()
        plain = len(self._tests)
        self._gather()
        self.everywhere = packed(np.ones(len(cells.indices), np.bool_))
        rows = packed(np.concatenate(self._rows))
        keys = np.where(rows[:, :1] & np.uint64(0x80), rows ^ self.everywhere, rows)  # The first cell reads false.
        first: dict[bytes, int] = {}
        for index, key in enumerate(keys.view(f"V{8 * rows.shape[1]}").ravel().tolist()):
            first.setdefault(key, index)
        self._kept = list(first.values())
        self.plain = 2 * bisect_left(self._kept, plain)
        self.bits = np.ascontiguousarray(np.repeat(rows[self._kept], 2, axis=0).T)
        self.bits[:, 1::2] ^= self.everywhere[:, None]

    def test(self, column: int) -> Expr:
        feature, sign, value = self._tests[self._kept[column // 2]]
        test = compared(feature, sign, value) if sign else feature
        return negated(test) if column % 2 else test

    def _add(self, test: Expr) -> None:
        if (values := self._cells.of(test)) is not None:
            self._rows.append(values[None] != 0)
            self._tests.append((test, "", 0))

    def _compare(self, feature: Expr, most: int, signs: tuple[str, ...] = ("==", "<=")) -> None:
        """Compare `feature` with each constant of size up to `most`."""
        if (values := self._cells.of(feature)) is None or not values.size:
            return
        low, high = max(int(values.min()), -most), min(int(values.max()), most)
        constants = sorted(range(low, high + 1), key=abs)
        column = np.array(constants, np.int64)[:, None]
        for sign in signs:
            self._rows.append(values == column if sign == "==" else values <= column)
            self._tests += [(feature, sign, constant) for constant in constants]

    def _gather_plain(self) -> None:
        survey, sample = self._survey, self._survey.sample
        names = [Name(name) for name in sample.names]
        self._add(op("==", names[0], 0))
        for axis, name in enumerate(names):
            self._compare(name, min(survey.irregular[axis], 8 * _MAX_CONSTANT if survey.periodic else _MAX_CONSTANT))
            own = divisors(survey.lengths.get(name, 1))
            for modulus in own if survey.periodic and axis in survey.periods else sorted({2, 3, 4, *own}):
                self._compare(op("%", name, modulus), modulus)
        for first, second in combinations(sample.coordinates, 2):
            self._compare(op("-", first, second), 2 if len(names) < 4 else 0)
            for modulus in survey.moduli:
                self._add(op("==", op("%", first, modulus), op("%", second, modulus)))
                if modulus <= _MAX_PAIR_MODULUS:
                    self._compare(op("%", op("+", first, second), modulus), modulus, ("==",))

    def _gather(self) -> None:
        survey, sample = self._survey, self._survey.sample
        names = [Name(name) for name in sample.names]
        self._parameters()
        self._pairs()
        for total in classics.nim_sums(sample, survey.lengths):
            self._add(op("==", total, 0))
            if not any(isinstance(node, Op) and node.op == "-" for node in walk(total)):
                self._compare(total, 3 if len(names) < 4 else 1)
        for axis, found in survey.periods.items():
            self._residues(names[axis], found.length)
        if not survey.settled:
            self._digits()

    def _pairs(self) -> None:
        survey, heaps = self._survey, self._survey.sample.coordinates
        few = len(heaps) < 4
        reach = min(max(survey.irregular) + 1, 24 if few else 1)
        small = {2, 3, 4} if few and not survey.periodic else {2}
        moduli = sorted({*small, *(modulus for modulus in survey.moduli if modulus <= _MAX_PAIR_MODULUS)})
        for first, second in combinations(heaps, 2):
            total, difference = op("+", first, second), op("-", first, second)
            low, high, gap = op("min", first, second), op("max", first, second), op("abs", difference)
            for feature in (difference, total, low, high, gap):
                self._compare(feature, reach)
            for modulus in moduli:
                self._add(op("==", op("%", first, modulus), op("%", second, modulus)))
                for feature in (total, difference, low, *([] if survey.periodic else [high, gap])):
                    self._compare(op("%", feature, modulus), modulus)
        for first, second in permutations(heaps, 2) if few else ():
            for factor in range(2, 2 + 2 * self._effort):
                self._compare(op("-", first, times(factor, second)), min(reach, 4 * self._effort))
                for modulus in survey.moduli if self._effort > 1 and len(heaps) == 2 else ():
                    if factor < modulus <= _MAX_PAIR_MODULUS:
                        self._compare(op("%", op("+", first, times(factor, second)), modulus), modulus)
            if (length := survey.lengths.get(first, 1)) > 2:
                self._compare(op("-", op("%", first, length), second), min(length, 4))
        if len(heaps) > 2:
            self._many(heaps, reach, moduli)

    def _many(self, heaps: list[Expr], reach: int, moduli: list[int]) -> None:
        for feature in (chained("+", heaps), op("min", *heaps), op("max", *heaps)):
            self._compare(feature, reach)
            for modulus in moduli:
                self._compare(op("%", feature, modulus), modulus)
        for first, second in combinations(heaps, 2):
            others = [heap for heap in heaps if heap not in (first, second)]
            for right in [*others, *(op("+", *pair) for pair in combinations(others, 2))]:
                self._compare(op("-", op("+", first, second), right), 1 if len(heaps) < 5 else 0)

    def _residues(self, name: Expr, length: int) -> None:
        """Runs of residues that wrap or start late, and residues of residues."""
        if length < 4:
            return
        residues = self._cells.of(op("%", name, length))
        assert residues is not None
        zeros = np.bincount(residues[self._cells.values == 0], minlength=length)
        rises = zeros - np.roll(zeros, 1)
        edges = [edge for edge in np.argsort(-rises, kind="stable").tolist() if rises[edge] or length <= 8]
        shifted = [op("%", plus(name, length - edge), length) for edge in edges[: _MAX_SHIFTS * self._effort] if edge]
        for feature in shifted if length <= 4 * _MAX_CONSTANT else ():
            self._compare(feature, length, ("<=",))
        for feature in [op("%", name, length), *(shifted if self._effort > 1 and length <= _MAX_CONSTANT else ())]:
            for modulus in range(2, min(length - 1, 12 * self._effort)):
                if length % modulus:
                    self._compare(op("%", feature, modulus), modulus)

    def _parameters(self) -> None:
        sample = self._survey.sample
        for heap in sample.coordinates:
            residues = [op("%", heap, modulus) for modulus in classics.parameter_moduli(sample)]
            for residue in residues:
                self._compare(residue, 2)
            for feature in (*residues, heap):
                for name in sample.parameters:
                    self._compare(op("-", feature, Name(name)), 1)
            for residue in residues:
                for modulus in (2, 3, 4):
                    self._compare(op("%", residue, modulus), modulus, ("==",))
        for heap, name in product(sample.coordinates, sample.parameters):  # A race counts what is left to a target.
            left = op("-", Name(name), heap)
            for length in classics.parameter_moduli(sample):
                if name not in free_names(length):
                    self._compare(op("%", left, length), 2, ("==",))
            for size in range(2, min(sample.values.shape[sample.names.index(name)] // 2, _MAX_PAIR_MODULUS)):
                self._compare(op("%", left, size), size, ("==",))

    def _digits(self) -> None:
        sample = self._survey.sample
        for test in classics.beatty_pairs(sample):
            self._add(test)
        for test in classics.column_sums(sample):
            self._add(test)
        if len(sample.open_axes) > 2:
            return
        for test in classics.numeration_tests(sample):
            self._add(test)
        for feature in classics.slopes(sample):
            self._compare(feature, 8)
        for axis, heap in enumerate(sample.coordinates):
            if axis not in sample.bounded:
                for feature in classics.digit_features(heap):
                    self._compare(feature, 2)
                    self._compare(op("%", feature, 2), 1, ("==",))
                self._add(op("==", op("*", op("isqrt", heap), op("isqrt", heap)), heap))
