"""Files as earlier releases wrote them. Never rewrite a sample: a new format gets a new one.

The sample of survey results is tested in test_survey.py.
"""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import nimber
from nimber.formats.checkpoint import read_checkpoint

STORED = Path(__file__).parent / "stored"
TABLE = nimber.game("a, b -> (a-k, b) for k in 1..m; (a-1, b-1)", params={"m": 2}, misere=True)


@pytest.mark.parametrize("path", sorted(STORED.glob("law-*.json")), ids=lambda path: path.name)
def test_a_law_file_is_proved_again(path):
    law, written = nimber.verify(path), json.loads(path.read_text())
    assert (law.verdict, law.formula) == (written["verdict"], written["formula"])


@pytest.mark.parametrize(
    ("name", "game", "numbers"),
    [("automaton", "wythoff", (165580140, 267914295)), ("period-outcomes", "dawson", (34 * 10**20 + 4,))],
)
def test_a_stored_law_answers_for_its_game(name, game, numbers):
    law = nimber.verify(STORED / f"law-v1-{name}.json")
    assert law.outcome(*numbers) == nimber.solve(nimber.game(game, law=law)(*numbers)).outcome == "P"


@pytest.mark.parametrize(
    ("name", "game", "grundy", "top"), [("heaps", "officers", True, 199), ("table", TABLE, False, 9)]
)
def test_a_checkpoint_holds_its_values_and_goes_on(name, game, grundy, top, tmp_path):
    path = shutil.copy(STORED / f"checkpoint-v1-{name}.bin", tmp_path)
    assert np.array_equal(read_checkpoint(path)[1], nimber.table(game, top, grundy=grundy).values)
    resumed = nimber.table(game, 2 * top, grundy=grundy, checkpoint=path)
    assert np.array_equal(resumed.values, nimber.table(game, 2 * top, grundy=grundy).values)


def test_a_false_law_that_a_release_wrote_is_refused():
    """It let the parameter k replace the k of `--start`, and so proved that every opening loses."""
    with pytest.raises(nimber.RefutedError, match="does not follow"):
        nimber.verify(STORED / "false-law-v1-name-clash.json")
