import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from support import run

import nimber
from nimber.formats.checkpoint import read_checkpoint, write_checkpoint

GAMES = [
    ("0.6", {}, 300), ("wythoff", {}, 20), ("{1,3,4}", {}, 50), ("fibonacci", {"start": "n -> (n, n-1)"}, 30),
    ("a, b -> (a-1, b); (b, a-2) if a > b", {}, 12),
]  # fmt: skip


@pytest.mark.parametrize("grundy", [False, True])
@pytest.mark.parametrize(("text", "options", "top"), GAMES)
def test_a_larger_table_goes_on_from_a_smaller_one(text, options, top, grundy, tmp_path):
    game, path = nimber.game(text, **options), tmp_path / "run.ckpt"
    for size in (top // 2, top, 3):
        values = nimber.table(game, size, grundy=grundy, checkpoint=path).values
        assert np.array_equal(values, nimber.table(game, size, grundy=grundy).values)
    assert min(read_checkpoint(path)[1].shape) > top


def test_the_same_rule_in_other_print_is_the_same_game(tmp_path):
    nimber.table("nim", 9, checkpoint=(path := tmp_path / "run.ckpt"))
    header, values = read_checkpoint(path)
    about = {key: header[key] for key in ("game", "start", "options", "grundy")}
    write_checkpoint(path, about | {"rule": "n->(n-k) for k in 1..n", "hash": "another"}, values)
    assert nimber.table("nim", 3, checkpoint=path).values.tolist() == [0, 1, 1, 1]


def test_stored_values_are_used_and_shared_with_period(tmp_path):
    path = tmp_path / "run.ckpt"
    nimber.period("0.6", 99, checkpoint=path)
    header, values = read_checkpoint(path)
    write_checkpoint(path, {key: header[key] for key in ("game", "hash", "grundy")}, values * 0 + 9)
    assert nimber.table("officers", 50, grundy=True, checkpoint=path).values[50] == 9


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data[:-1], "damaged"),
        (lambda data: data[:-1] + b"\x63", "damaged"),
        (lambda data: data.replace(b'"shape": [1', b'"shape": [2'), "damaged"),
        (lambda data: data.replace(b'"version": 1', b'"version": 9'), "upgrade"),
        (lambda data: b"my notes\n", "not a checkpoint"),
        (lambda data: b"", "not a checkpoint"),
    ],
)
def test_a_damaged_file_is_refused_and_left_alone(damage, cause, tmp_path):
    nimber.table("0.6", 99, grundy=True, checkpoint=(path := tmp_path / "run.ckpt"))
    path.write_bytes(before := damage(path.read_bytes()))
    result = run("period", "0.6", "--max", 200, "--checkpoint", path)
    assert (result.exit_code, path.read_bytes()) == (2, before)
    assert cause in result.stderr


@pytest.mark.parametrize(
    "other", [["bash", "-p", "m=4"], ["bash", "-p", "m=3", "--misere"], ["nim"], ["bash", "-p", "m=3", "--grundy"]]
)
def test_the_file_of_another_game_is_refused_and_left_alone(other, tmp_path):
    run("table", "bash", "-p", "m=3", "--max", 9, "--checkpoint", path := tmp_path / "run.ckpt")
    before = path.read_bytes()
    assert (run("table", *other, "--max", 20, "--checkpoint", path).exit_code, path.read_bytes()) == (2, before)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("stop", ["SIGKILL", "SIGINT"])
def test_a_run_that_is_killed_goes_on_to_the_same_values(stop, tmp_path):
    path = tmp_path / "run.ckpt"
    command = [sys.executable, "-m", "nimber", "period", "0.007", "--checkpoint", path]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not (path.exists() and len(read_checkpoint(path)[1])):
            time.sleep(0.1)
        process.send_signal(getattr(signal, stop))
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == (130 if stop == "SIGINT" else -9)
    top = len(read_checkpoint(path)[1]) + 500
    resumed = nimber.table("0.007", top, grundy=True, checkpoint=path).values
    assert np.array_equal(resumed, nimber.table("0.007", top, grundy=True).values)
