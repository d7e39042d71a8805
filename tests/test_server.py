"""The page's server: its answers, its guards and its workers."""

import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import HTTPConnection

import numpy as np
import psutil
import pytest
from serving import serving
from support import WYTHOFF

import nimber
from nimber.web import worker
from nimber.web.catalogue import catalogue

pytest.importorskip("starlette", reason="needs the extra web")
pytest.importorskip("uvicorn", reason="needs the extra web")

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals")
ENDLESS = "n -> n-1 for k in 1..10**30 if is_prime(4*k)"


@pytest.fixture(scope="module")
def server():
    with serving("--timeout", "3", "--lang", "zh") as served:
        yield served


def answer(question, **fields):
    """What a worker replies, without the server."""
    return json.loads(json.dumps(worker.answer(question, fields, 60, None)))


def words(parts):
    return " + ".join(map(" ".join, parts))


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.parametrize("misere", ["", "1"])
@pytest.mark.parametrize(
    "rule", [WYTHOFF, "kiki", "a, b where a != 3 -> (a-k, b) for k in 1..a if (k+b) % 3; (a, b-2); wins if a == 7"]
)
def test_a_large_chart_is_the_table(rule, misere):
    expected = nimber.table(nimber.game(rule, misere=bool(misere)), 50).values
    assert answer("chart", game=rule, size="50", misere=misere)["values"] == expected.reshape(-1).tolist()


def test_further_coordinates_are_held():
    chart = answer("chart", game="nim", heaps="3", size="7", grundy="1", **{"slice.2": "5"})
    assert chart["values"] == [a ^ b ^ 5 for a in range(8) for b in range(8)]
    moves = answer("cell", game="nim", heaps="3", size="7", cell="1,0", **{"slice.2": "2"})["moves"]
    assert [(words(move["to"]), move["cell"], move.get("value")) for move in moves] == [
        ("0 + 0 + 2", [0, 0], None),
        ("1 + 0 + 1", None, 0),
        ("1 + 0 + 0", None, 1),
    ]


def test_the_steps_are_the_marking_rounds():
    chart = answer("chart", game="kiki", size="5", steps="1", lang="zh")
    rounds = nimber.chart("kiki", 5, steps=True).rounds
    assert np.array_equal(np.reshape(chart["steps"], (6, 6))[1:, 1:], rounds[1:, 1:])
    assert len(chart["captions"]) == rounds.max() + 1 and "必胜点" in chart["captions"][1]
    cyclic = answer("chart", game="n -> n-1; n if n == 2", size="3", steps="1")
    assert cyclic["steps"] == [0, 1, 2, 2] and "draw" in cyclic["captions"][2]


@pytest.mark.parametrize("listing", catalogue(), ids=lambda listing: listing["name"])
def test_every_game_has_a_chart_and_a_first_move(listing):
    fields = {"game": listing["name"], "size": "5", **listing["fields"]}
    chart = answer("chart", **fields)
    assert max(chart["values"]) == 1
    place = np.unravel_index(chart["values"].index(1), [6] * min(len(chart["max"]), 2))
    moves = answer("cell", cell=",".join(map(str, place)), **fields)["moves"]
    values = np.reshape(chart["values"], [6] * len(place))
    assert 0 in [move["value"] if move["cell"] is None else values[tuple(move["cell"])] for move in moves]
    at = answer("opening", **fields)["at"]
    best, turn = answer("reply", at=words(at), **fields), answer("turn", at=words(at), **fields)
    assert (best["outcome"], turn["ending"]) == ("N", None)
    assert best["to"] in [at[: move["part"]] + move["result"] + at[move["part"] + 1 :] for move in turn["moves"]]


def test_a_game_that_is_searched_whole_gets_a_smaller_chart():
    chart = answer("chart", game="kayles", misere="1")
    assert [n for n, value in enumerate(chart["values"][:22]) if value == 0] == [
        n for n in (1, 4, 9, 12, 20) if n <= chart["max"][0]
    ]


def test_errors_name_their_field_and_column():
    assert answer("shape", game="n ->\n n/2")["error"].items() >= {"field": "game", "line": 2, "column": 3}.items()
    assert answer("shape", game="nim", start="n -> (n,")["error"]["field"] == "start"
    wrong = answer("shape", game="bash", **{"p.m": "x"})
    assert (wrong["parameters"], wrong["error"]["field"]) == (["m"], "p.m")
    assert answer("chart", game="bash")["error"].items() >= {"kind": "unset", "name": "m"}.items()
    assert "no move from 9 to 1" in answer("move", game="{1,2}", at="9", to="1")["error"]["text"]


def test_a_parameter_with_no_value_stays_symbolic():
    law = answer("formula", game="bash")
    assert (law["verdict"], law["formula"]) == ("proved", "n % (m + 1) == 0")


def test_no_file_is_opened(tmp_path):
    marker = tmp_path / "ran"
    (tmp_path / "game.py").write_text(f"open({str(marker)!r}, 'w')\ndef moves(n):\n    yield n - 1\n")
    (tmp_path / "game.rule").write_text("n -> n-1")
    (tmp_path / "bare").write_text("n -> n-1")
    for name in ("game.py:moves", "game.rule", "bare"):
        assert answer("chart", game=str(tmp_path / name))["error"]["kind"] == "input"
        assert answer("turn", game="nim", at=f"1 + {tmp_path / name} 2")["error"]["kind"] == "input"
    assert not marker.exists()


def test_the_page_is_served_with_a_strict_policy(server):
    status, headers, body = server.request("GET", "/")
    assert status == 200 and b"<title>nimber</title>" in body
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert server.request("GET", "/main.js")[1]["Content-Type"].startswith("text/javascript")
    assert {server.request("GET", path)[0] for path in ("/../server.py", "/..%2fserver.py", "/server.py")} == {404}
    assert json.loads(server.request("GET", "/api/games")[2])["language"] == "zh"


def test_it_listens_on_loopback_only(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert [each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN] == ["127.0.0.1"]


def test_other_sites_are_turned_away(server):
    def status(**headers):
        return server.request("POST", "/api/shape", '{"game": "nim"}', **headers)[0]

    local = f"localhost:{server.port}"
    assert status(Host=local, Origin=f"http://{local}") == 200
    assert status(Host="other.example") == status(Host="localhost.other.example") == 403
    assert status(Origin="http://other.example") == status(Origin="null") == status(Origin="http://127.0.0.1:1") == 403
    assert status(**{"Content-Type": "text/plain"}) == 415
    assert server.request("GET", "/", Host="other.example")[0] == 403


def test_malformed_requests_are_refused(server):
    for body in ("", "{", "[]", '{"game": 3}', "[" * 50_000, b"\xff"):
        assert server.request("POST", "/api/chart", body)[0] == 400
    assert server.request("POST", "/api/load", "{}")[0] == 404
    assert server.request("POST", "/api/chart", json.dumps({"game": "n" * 140_000}))[0] == 413


def test_twenty_requests_at_once_all_get_a_reply(server):
    games = [ENDLESS, "nim", "n -> n+1; n+2", "wythoff"] * 5
    with ThreadPoolExecutor(len(games)) as pool:
        replies = list(pool.map(lambda game: server.ask("chart", game=game, size="5"), games))
    for game, reply in zip(games, replies, strict=True):
        if "->" not in game:
            assert reply["values"][:2] == [0, 1]
        elif "error" in reply:
            assert reply["error"]["kind"] in ("time", "busy")
        else:
            assert -2 in reply["values"]
    assert server.ask("chart", game="nim", size="2")["values"] == [0, 1, 1]


@posix
def test_workers_that_hang_or_die_are_replaced():
    with serving("--timeout", "1") as served:
        served.ask("shape", game="nim")
        hung = served.workers()
        for each in hung:
            each.suspend()
        assert served.ask("shape", game="nim")["error"]["kind"] == "time"
        assert any(map(is_gone, hung))
        for each in (killed := served.workers()):
            each.kill()
        until(lambda: not any(each.is_running() for each in killed))
        until(lambda: served.ask("chart", game="nim", size="1").get("values") == [0, 1])


def test_a_request_that_is_dropped_stops_its_work():
    with serving("--timeout", "1000") as served:
        served.ask("shape", game="nim")
        body = json.dumps({"game": ENDLESS, "at": "5"})
        workers = served.workers()
        with closing(HTTPConnection("127.0.0.1", served.port)) as connection:
            connection.request("POST", "/api/turn", body, {"Content-Type": "application/json"})
            time.sleep(0.3)
        until(lambda: any(map(is_gone, workers)))
        assert "error" not in served.ask("shape", game="nim")


def test_the_memory_budget_binds():
    with serving("--memory", "5M") as served:
        assert served.ask("chart", game="nim", heaps="4", size="499", **{"slice.2": "400"})["error"]["kind"] == "memory"


@posix
@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_no_worker_outlives_the_server(ending):
    with serving() as served, ThreadPoolExecutor(1) as pool:
        served.ask("shape", game="nim")
        pending = pool.submit(served.ask, "chart", game=ENDLESS)
        time.sleep(0.3)
        workers = served.workers()
        served.process.send_signal(getattr(signal, ending))
        assert served.process.wait(30) == (130 if ending == "SIGINT" else -getattr(signal, ending))
        until(lambda: workers and all(map(is_gone, workers)))
        assert pending.exception() or pending.result()["error"]["kind"] == "stopped"


def test_a_busy_port_is_named(server):
    command = [sys.executable, "-m", "nimber", "serve", "--port", str(server.port)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert done.returncode == 2 and f"port {server.port} is in use" in done.stderr


def test_a_missing_extra_names_its_command():
    program = "import sys; sys.modules['uvicorn'] = None; from nimber.cli.main import main; main(['serve'])"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=60)
    assert done.returncode == 2 and 'pip install ".[web]"' in done.stderr
