"""Holding a formula against a table, which is all that `checked` means."""

from __future__ import annotations

import numpy as np

from nimber.engines.boxes import BoxFiller
from nimber.engines.vector import on_box
from nimber.model.budget import current
from nimber.model.game import P_CELL
from nimber.proof.automaton import Array
from nimber.proof.shapes import splitting_code
from nimber.proof.statement import Statement
from nimber.rules.tree import Expr


def filler_for(statement: Statement) -> BoxFiller:
    return BoxFiller(statement.family, grundy=statement.grundy, code=splitting_code(statement.game))


def mistakes(formula: Expr, statement: Statement, table: Array) -> tuple[Array, Array]:
    """The positions of `table` where `formula` is wrong, and those where it raises an error."""
    current().tick(table.size // 16)
    values, failed = on_box(formula, statement.names, table.shape)
    wrong = values != table if statement.grundy else (values != 0) != (table == P_CELL)
    return wrong & ~failed & (table >= 0), failed & (table >= 0)


def fits(formula: Expr, statement: Statement, table: Array) -> bool:
    return not any(found.any() for found in mistakes(formula, statement, table))


def first_cell(cells: Array) -> tuple[int, ...] | None:
    """The marked cell whose largest coordinate is least; among those, the first in dictionary order."""
    found = np.argwhere(cells)
    return tuple(found[found.max(axis=1).argmin()].tolist()) if len(found) else None
