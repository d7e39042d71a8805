"""A short run of the fuzzer, and what its long runs found."""

import json
import re
import subprocess
import sys
import warnings
from hashlib import sha256
from pathlib import Path

import pytest
from support import run

import nimber
from nimber.formats import stored
from nimber.formats.checkpoint import read_checkpoint


def test_every_reader_survives_a_sample():
    command = [sys.executable, Path(__file__).parent.parent / "fuzz" / "run.py", "--count", "4000", "--limit", "60"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    assert int(re.search(r"all: .* inputs, ([0-9,]+) accepted", done.stdout)[1].replace(",", "")) > 500


@pytest.mark.parametrize("target", ["3[0]", "(k for k in 1..n)[0]", "(1, 2)[(n, n)]", "[1][[0]]"])
def test_a_bad_index_is_an_error_with_no_warning_from_python(target):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        with pytest.raises(nimber.InputError, match="at the position 2"):
            nimber.solve(nimber.game(f"n -> {target}")(2))
    assert not caught


@pytest.mark.parametrize(
    ("game", "line"), [("fibonacci", "2 " * 100_001), ("wythoff", "1 2 + " * 30_000 + "0 0")], ids=["openings", "sum"]
)
def test_a_long_line_of_many_parts_is_answered(game, line):
    assert run("solve", game, "--batch", "-", input=line).stdout == "P\n"


@pytest.mark.parametrize("shape", [[0, 2**70], [0, 2**39, 2**39], [0] * 70])
def test_an_empty_checkpoint_of_an_impossible_shape(shape, tmp_path):
    header = stored.sealed("checkpoint", 1, {"dtype": "<i2", "shape": shape, "sha256": sha256().hexdigest()})
    (path := tmp_path / "run").write_text(json.dumps(header) + "\n")
    with pytest.raises(nimber.InputError, match="damaged"):
        read_checkpoint(path)


def test_a_number_has_few_operators():
    assert "limit" in run("solve", "nim", "10^199999" + "+10^199999" * 10_000).stderr
    assert "limit" in run("table", "nim", "--max", "10^9999..10^9999+9999999").stderr
