"""A position or a rule that is too large for a fast method is declined by it, and never ends in a traceback."""

import pytest
from support import BruteForce, compiled_table

import nimber
from nimber.engines.table_oracle import TableOracle
from nimber.export import cpp, python
from nimber.export.plan import table_plan
from nimber.model.oracle import Declined
from nimber.rules.flat import flat_rule

COUNTDOWN = nimber.game("*h -> put(h, i, h[i]-1) for i in range(len(h))")


@pytest.mark.parametrize("cells", [65, 257, 20_001])
def test_more_cells_than_an_array_has_axes_are_declined(cells):
    with pytest.raises(Declined):
        TableOracle(COUNTDOWN._rules).outcome(((1, 1) + (0,) * (cells - 2),))


def test_as_many_cells_as_an_array_has_axes_are_filled():
    table = compiled_table(COUNTDOWN._rules, [2, 2] + [1] * 62, grundy=False)
    assert table.reshape(-1).tolist() == [0, 1, 1, 0]


def test_a_position_of_65_cells_is_solved():
    assert nimber.solve(COUNTDOWN(8, 8, 8, 7, *[0] * 61), timeout=None).outcome == "N"


def stacked(step, loops):
    return f"n -> x{loops} for x0 in (n-1,)" + "".join(f" for x{i + 1} in ({step % i},)" for i in range(loops))


FLAT = {
    "guards": "n -> n-1; n-2 if all(n != 3*j for j in range(100))",
    "guards on a range": "n -> n-k for k in 1..n if all(n - k != 3*j + 1 for j in range(100))",
    "calls": "n -> n - gcd(n+1, *range(2, 240, 2))",
    "signs": stacked("~" * 30 + "x%d", 4),
    "a chain of and": "n -> n - 1 - (" + " and ".join(f"n + {j}" for j in range(400)) + " and 1)",
}
DEEP = {"calls": "n -> n - gcd(n+1, *range(2, 3000, 2))", "sums": stacked("x%d" + " + 1" * 100 + " - 100", 9)}


@pytest.mark.parametrize(
    ("rule", "is_flat"),
    [pytest.param(rule, kind is FLAT, id=name) for kind in (FLAT, DEEP) for name, rule in kind.items()],
)
def test_long_and_deep_rules(rule, is_flat):
    game = nimber.game(rule)
    wanted = [BruteForce(game).outcome(((n,),)) == "P" for n in range(12)]
    assert (flat_rule(game._rules) is not None) == is_flat
    assert (nimber.table(game, 11).values == 0).tolist() == wanted
    if is_flat:
        assert (compiled_table(game._rules, [12], grundy=False) == 0).tolist() == wanted
        plan = table_plan(game._family(), [12], grundy=False)
        exec(python.program(plan, [], function_only=True), scope := {})
        assert list(map(scope["is_p"], range(12))) == wanted
        assert "is_p" in cpp.program(plan, [], function_only=True)
