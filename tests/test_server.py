"""The page's server: its answers, its guards and its workers."""

import json
import os
import signal
import subprocess
import sys
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import closing
from http.client import HTTPConnection
from itertools import count

import numpy as np
import psutil
import pytest
from processes import PATIENCE, gone, listening, until
from serving import serving
from support import WYTHOFF

import nimber
from nimber.model import budget
from nimber.web import worker
from nimber.web.catalogue import catalogue

pytest.importorskip("starlette", reason="needs the extra web")
pytest.importorskip("uvicorn", reason="needs the extra web")

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals")
ENDLESS = "n -> n-1 for k in 1..10**30 if is_prime(4*k)"


@pytest.fixture(scope="module")
def server():
    with serving("--timeout", "600", "--lang", "zh") as served:
        yield served


def answer(question, **fields):
    """What a worker replies, without the server."""
    return json.loads(json.dumps(worker.answer(question, fields, 240, None)))


def words(parts):
    return " + ".join(map(" ".join, parts))


def working(served):
    """A condition that holds once one of the workers, which are all at rest now, has worked for a moment."""
    until(lambda: all(each.status() == psutil.STATUS_SLEEPING for each in served.workers()))
    before = {each: each.cpu_times().user for each in served.workers()}
    return lambda: any(each.cpu_times().user > spent + 0.3 for each, spent in before.items())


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


def test_the_size_of_a_chart_does_not_depend_on_the_clock(monkeypatch):
    sizes = []
    for step in (0, 1e-3):  # What passes each time that the clock is read.
        monkeypatch.setattr(budget, "monotonic", count(0, step).__next__)
        sizes.append(worker.answer("chart", {"game": "officers", "misere": "1"}, 10**6, None)["max"])
    assert sizes[0] == sizes[1] < [59]


def test_errors_name_their_field_and_column():
    assert answer("shape", game="n ->\n n/2")["error"].items() >= {"field": "game", "line": 2, "column": 3}.items()
    assert answer("shape", game="nim", start="n -> (n,")["error"]["field"] == "start"
    wrong = answer("shape", game="bash", **{"p.m": "x"})
    assert (wrong["parameters"], wrong["error"]["field"]) == (["m"], "p.m")
    assert answer("chart", game="bash")["error"].items() >= {"kind": "unset", "name": "m"}.items()
    assert "You took 8; you may take at most 2." in answer("move", game="{1,2}", at="9", to="1")["error"]["text"]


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
    assert listening(psutil.Process(server.process.pid)) == ["127.0.0.1"]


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
    games = ["nim", "wythoff"] * 10
    with ThreadPoolExecutor(len(games)) as pool:
        replies = list(pool.map(lambda game: server.ask("chart", game=game, size="5"), games))
    assert [reply["values"][:2] for reply in replies] == [[0, 1]] * 20


def test_endless_questions_give_way_to_others():
    with ThreadPoolExecutor(5) as pool, serving("--timeout", "600") as served:
        endless = [pool.submit(served.ask, "chart", game=ENDLESS, size="5") for _ in range(5)]
        first = wait(endless, PATIENCE, FIRST_COMPLETED).done
        assert {each.result()["error"]["kind"] for each in first} == {"busy"}
        assert served.ask("chart", game="nim", size="2")["values"] == [0, 1, 1]


@pytest.mark.parametrize("game", [ENDLESS, "n -> n+1; n+2"])
def test_an_endless_chart_ends_with_its_budget(game):
    reply = worker.answer("chart", {"game": game, "size": "5"}, 0.3, None)
    assert reply["error"]["kind"] == "time" if "error" in reply else -2 in reply["values"]


@posix
def test_workers_that_hang_or_die_are_replaced():
    with serving("--timeout", "1") as served:
        served.ask("shape", game="nim")
        hung = served.workers()
        for each in hung:
            each.suspend()
        assert served.ask("shape", game="nim")["error"]["kind"] == "time"
        assert any(map(gone, hung))
        for each in (killed := served.workers()):
            each.kill()
        until(lambda: not any(each.is_running() for each in killed))
        until(lambda: served.ask("chart", game="nim", size="1").get("values") == [0, 1])


def test_a_request_that_is_dropped_stops_its_work():
    with serving("--timeout", "1000") as served:
        served.ask("shape", game="nim")
        body = json.dumps({"game": ENDLESS, "at": "5"})
        under_way, workers = working(served), served.workers()
        with closing(HTTPConnection("127.0.0.1", served.port, timeout=PATIENCE)) as connection:
            connection.request("POST", "/api/turn", body, {"Content-Type": "application/json"})
            until(under_way)
        until(lambda: any(map(gone, workers)))
        assert "error" not in served.ask("shape", game="nim")


def test_the_memory_budget_binds():
    with serving("--memory", "5M", "--timeout", "600") as served:
        assert served.ask("chart", game="nim", heaps="4", size="499", **{"slice.2": "400"})["error"]["kind"] == "memory"


@posix
@pytest.mark.parametrize("ending", ["SIGINT", pytest.param("SIGTERM", marks=pytest.mark.sweep), "SIGKILL"])
def test_no_worker_outlives_the_server(ending):
    with ThreadPoolExecutor(1) as pool, serving("--timeout", "1000") as served:
        served.ask("shape", game="nim")
        under_way = working(served)
        pending = pool.submit(served.ask, "chart", game=ENDLESS)
        until(under_way)
        workers = served.workers()
        served.process.send_signal(getattr(signal, ending))
        assert served.process.wait(PATIENCE) == (130 if ending == "SIGINT" else -getattr(signal, ending))
        until(lambda: workers and all(map(gone, workers)))
        assert pending.exception(PATIENCE) or pending.result()["error"]["kind"] == "stopped"


def test_a_busy_port_is_named(server):
    command = [sys.executable, "-m", "nimber", "serve", "--port", str(server.port)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 2 and f"port {server.port} is in use" in done.stderr


def test_a_missing_extra_names_its_command():
    program = "import sys; sys.modules['uvicorn'] = None; from nimber.cli.main import main; main(['serve'])"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 2 and 'pip install ".[web]"' in done.stderr
