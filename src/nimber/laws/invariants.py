"""Finding the invariant of a sweep: every frame that its steps can reach, or a few more. It is not trusted."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from functools import partial

from nimber.laws.widening import Widening
from nimber.laws.witnesses import Reached, witness
from nimber.model.budget import current, within
from nimber.model.phrases import phrase
from nimber.proof.automaton import Automaton
from nimber.proof.list_checker import SweepClaim, within_the_method
from nimber.proof.list_statement import ListStatement, Point
from nimber.proof.obligations import Obligation, Obligations
from nimber.proof.prover import Unproved
from nimber.proof.sweeps.constraints import State
from nimber.proof.sweeps.plans import Plan
from nimber.proof.sweeps.sweep import Region, Sweep
from nimber.rules.tree import Expr

_EXACT_ROUNDS, _MOST_ROUNDS, _WITNESS = 6, 40, 1.0
_NO_PATTERN = phrase("a count, a sum or a place matters exactly, and no invariant was found for it")


class NotShown(Unproved):
    """A sweep reaches an end, so it is not shown that `what`. At the `witness`, if there is one, it may be false."""

    def __init__(self, what: str, witness: Point | None = None) -> None:
        super().__init__(phrase("it was not shown that {what}", what=what))
        self.what, self.witness = what, witness


class Invariants:
    """`found` holds them in the order that the checker will ask for them."""

    def __init__(self, statement: ListStatement) -> None:
        self._statement = statement
        self.found: list[Region] = []

    def settle(self, obligations: Iterable[Obligation]) -> None:
        """Raises `Unproved` at the first that fails, and then keeps none of theirs."""
        count = len(self.found)
        try:
            for what, question in obligations:
                self.of(self._statement.sweep(question), what)
        except BaseException:
            del self.found[count:]
            raise

    def of(self, sweep: Sweep, what: str | None = None) -> Region:
        """With `what`, it gives up at the first frame that ends a list."""
        current().report(phrase("proving"))
        region: dict[State, Automaton] = {}
        pending: dict[State, None] = {}
        rounds: Counter[State] = Counter()
        history, widening, is_exact = list[Reached](), Widening(sweep), True

        def add(found: Iterable[tuple[State, Automaton]], source: State | None) -> None:
            for state, frames in found:
                wider = sweep.sets.either(region[state], frames) if state in region else frames
                if wider is not region.get(state):
                    region[state], pending[state] = wider, None
                    history.append(Reached(state, frames, source))

        add(sweep.starts(), None)
        while pending:
            del pending[state := next(iter(pending))]
            if what is not None and not sweep.ends({state: region[state]}).empty:
                if not is_exact:
                    raise Unproved(_NO_PATTERN)
                raise NotShown(what, within(_WITNESS, partial(witness, self._statement, sweep, history, state)))
            rounds[state] += 1
            if rounds[state] > _MOST_ROUNDS:
                raise Unproved(_NO_PATTERN)
            if rounds[state] > _EXACT_ROUNDS and any(widening.counts):
                is_exact = False
                add([(state, widening.of(state, region[state]))], None)
            add(sweep.successors(state, region[state]), state)
        self.found.append(region)
        return region


def claim_by_plan(statement: ListStatement, formula: Expr, plan: Plan) -> SweepClaim:
    """With the invariants that follow from the plan. Raises `Unproved`."""
    invariants = Invariants(statement)
    with within_the_method():
        invariants.settle(Obligations(statement, formula, plan).every(invariants.of))
    return SweepClaim(formula, plan, tuple(invariants.found))
