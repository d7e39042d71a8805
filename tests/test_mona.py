"""A second checker for the automaton proofs of the core games."""

import os
import shutil

import pytest
from mona import reproves
from support import FIBONACCI, WYTHOFF

import nimber
from nimber.proof.automaton import Automaton

pytestmark = pytest.mark.skipif(shutil.which("mona") is None and not os.environ.get("CI"), reason="needs MONA")

GAMES = [("kiki", None), ("n -> n-k for k in 1..3", None), ("nim", 3), (WYTHOFF, None), (FIBONACCI, None)]


@pytest.mark.parametrize(("spec", "heaps"), GAMES)
def test_mona_agrees_with_the_checker(spec, heaps, tmp_path):
    proof = nimber.discover(spec, heaps=heaps)._finding.proof
    statement, law = proof.statement, proof.automaton
    assert reproves(statement.rule, law, tmp_path)
    flipped = law.accepting.copy()
    flipped[flipped.nonzero()[0][-1]] = False
    assert not reproves(statement.rule, Automaton(law.numeration, law.tracks, law.table, flipped), tmp_path)
