"""Compiled values of a code with finitely many digits that leaves at most two heaps."""

from __future__ import annotations

import numpy as np

from nimber.engines.heaps.blocks import Blocks, fits
from nimber.engines.heaps.octal_kernels import BLOCK, stepwise
from nimber.engines.heaps.space import Census, Space
from nimber.engines.heaps.store import Store, zeros
from nimber.rules.codes import ONE_HEAP, TWO_HEAPS, Code

_DENSE = Space(0)
_RARE_SHARE = 10  # A space pays if at most one heap in this many is rare. At one in seven (.007), dense is quicker.
_CALM = 128  # Common heaps in a row, after which guessing is likely to pay.
_NEVER = 1 << 62


class Octal:
    """`mode` "dense" uses no space. "sparse" and "blocks" use the best there is, without and with guessing."""

    def __init__(self, code: Code, store: Store, mode: str) -> None:
        self._store, self._mode, self._unequal = store, mode, int(code.unequal)
        self._digits = np.array(code.digits, np.int64)
        self._takes = np.flatnonzero(self._digits & ONE_HEAP).astype(np.int64)
        self._splits = np.flatnonzero(self._digits & TWO_HEAPS).astype(np.int64)
        self._census = Census(self._splits.tolist())
        self._mirror = store.array[:0]
        self._space, self._terms, self._used = _DENSE, np.zeros(0, np.int64), 0
        self._blocks: Blocks | None = None
        self._marked, self._quiet = 64, 0
        self._bound = self._next_review = self._used_at_review = 0
        store.done = max(store.done, 1)

    @property
    def rare_terms(self) -> int | None:
        """How many splits have a rare part, if there is a sparse space."""
        return None if self._space == _DENSE else self._used // 2

    def advance(self, stop: int, effort: int) -> None:
        store = self._store
        first, calm = 2 * BLOCK + 2 * len(self._digits), len(self._digits) + (0 if self._mode == "blocks" else _CALM)
        while store.done < stop and effort > 0:
            self._prepare()
            started, sparse = store.done, self._space != _DENSE
            guessing = sparse and self._mode != "sparse" and started >= first and fits(store.bound, self._used)
            if guessing and self._quiet >= calm:
                cost = 16 + self._used // 16
                if not self._guess(min(stop, self._next_review, (started + effort // cost + BLOCK) & -BLOCK)):
                    lasted = store.done - started
                    self._step(min(stop, store.done + 1), _NEVER)
                    if lasted >= _CALM:  # A lone rare heap: wait only until its terms apply.
                        self._quiet = max(self._quiet, calm - len(self._digits))
                    effort -= store.done // 16
            else:
                cost = 16 + store.bound + self._used + (0 if sparse else started * len(self._splits) // 16)
                self._step(min(stop, self._next_review, started + effort // cost + 1), calm if guessing else _NEVER)
            effort -= (store.done - started) * cost

    def _prepare(self) -> None:
        store = self._store
        size = store.capacity // 2 + 128 if len(self._splits) else 0
        if len(self._mirror) != size or self._mirror.dtype != store.array.dtype:
            self._mirror = store.array[:0]
            self._mirror = zeros(size, store.array.dtype)
            known = store.values[1 : size + 1]
            self._mirror[size - len(known) :] = known[::-1]
        if store.done >= self._next_review or store.bound != self._bound:
            self._review()

    def _review(self) -> None:
        """Choose the space again, unless it has had no new rare heap."""
        store, space = self._store, self._space
        may_be_sparse = len(self._splits) and self._mode != "dense"
        if may_be_sparse and (space == _DENSE or self._used > self._used_at_review):
            space, rare = self._census.sparsest(store.values, store.bound)
            if not space.mask or (self._mode == "auto" and rare * _RARE_SHARE > store.done):
                space = _DENSE
        if space != self._space or store.bound != self._bound:
            self._blocks, self._common = None, space.common(store.bound)
            self._seen = zeros(store.bound + 128, np.uint8)
        elif self._blocks is not None:
            self._blocks.arrange(self._terms[: self._used])
            self._blocks.reseed()
        if space != self._space:
            heaps = np.zeros(0, np.intp) if space == _DENSE else space.rare_heaps(store.values, store.bound)
            self._used, self._quiet = 2 * len(heaps) * len(self._splits), 0
            self._terms = zeros(0 if space == _DENSE else self._used + 2 * len(self._splits), np.int64)
            terms = self._terms[: self._used].reshape(len(heaps), len(self._splits), 2)
            terms[..., 0], terms[..., 1] = heaps[:, None] + self._splits, store.values[heaps, None]
        self._space, self._bound, self._used_at_review = space, store.bound, self._used
        self._next_review = max(store.done * 3 // 2, 256)

    def _step(self, stop: int, calm: int) -> None:
        store = self._store
        store.done, self._used, self._marked, self._quiet, unstored = stepwise(
            *(store.array, self._mirror, self._digits, self._takes, self._splits, self._unequal, self._common),
            *(self._terms, self._used, self._seen, np.zeros(64, store.array.dtype), np.zeros(8, np.int64)),
            *(self._marked, store.done, stop, self._quiet, calm),
        )
        if unstored >= store.bound:
            store.admit(unstored)
        elif unstored >= 0:
            self._terms = np.concatenate([self._terms, zeros(len(self._terms) + 1024, np.int64)])

    def _guess(self, stop: int) -> bool:
        terms = self._terms[: self._used]
        if self._blocks is None or self._blocks.outgrown(terms):
            self._blocks = None
            self._blocks = Blocks(self._store, self._space, self._takes, self._splits, terms)
        elif len(terms) > self._blocks.arranged * 33 // 32 + 32:
            self._blocks.arrange(terms)
        return self._blocks.run((self._mirror, self._takes, self._splits, self._unequal), terms, self._seen, stop)
