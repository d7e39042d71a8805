"""Notebooks and PNG pictures."""

from xml.etree import ElementTree

import numpy as np
import pytest
from examples import ROOT
from support import needs_module, run

import nimber

RED = (0xB3 / 255, 0x26 / 255, 0x1E / 255)


def test_the_example_notebook_runs_and_shows_pictures():
    nbclient, nbformat = needs_module("nbclient"), needs_module("nbformat")
    notebook = nbformat.read(ROOT / "docs/tour.ipynb", 4)
    nbclient.NotebookClient(notebook, timeout=120).execute()
    shown = [set(cell.outputs[0].data) - {"text/plain"} for cell in notebook.cells if cell.cell_type == "code"]
    html, svg = {"text/html"}, {"image/svg+xml"}
    assert shown == [html, html, html, svg, svg, html, set(), html]


def test_text_stays_text():
    game = nimber.game("n -> n-1  # <script>alert(1)</script>")
    for thing in (game, game(3), nimber.solve(game(3)), nimber.discover(game), nimber.table(game, 5)):
        tags = {element.tag.rpartition("}")[2] for element in ElementTree.fromstring(thing._repr_html_()).iter()}
        assert "script" not in tags
    assert "&lt;script&gt;" in game._repr_html_()


def test_what_a_notebook_gets_is_capped():
    position = nimber.game("nim")(*range(10**50, 10**50 + 3000))
    for thing in (position, nimber.solve(position, explain=True, all=True), nimber.table("wythoff", 300)):
        assert len(thing._repr_html_()) < 60_000
    assert "image/svg+xml" not in nimber.chart("kiki", 400)._repr_mimebundle_()


def test_a_game_that_has_no_chart_still_shows_itself():
    for game in (nimber.game("bash"), nimber.game("moore"), nimber.game("n -> n // 0")):
        assert "<svg" not in game._repr_html_()


def red_pixels(path):
    image = needs_module("matplotlib.image").imread(path)
    return np.abs(image[..., :3] - RED).max(axis=2) < 0.01


def test_sparse_p_positions_survive_in_a_chart_of_millions(tmp_path):
    needs_module("matplotlib")
    assert run("chart", "wythoff", "--max", 1500, "-o", tmp_path / "rays.png").exit_code == 0
    rows = red_pixels(tmp_path / "rays.png").any(axis=1)
    assert rows.mean() > 0.7


@pytest.mark.parametrize(
    "args",
    [
        ["chart", "wythoff", "--max", 40, "--grundy"], ["chart", "{1,3,4}", "--max", 500], ["period", "0.77"],
        ["chart", "kiki", "--max", 3, "--steps"], ["chart", "nim", "--heaps", 3, "--max", 2],
        ["chart", "n -> n-1  # $\\oops{$ 中", "--max", 30, "--grundy"], ["period", "{1,2}", "--misere"],
    ],
)  # fmt: skip
def test_each_kind_of_picture(args, tmp_path):
    needs_module("matplotlib")
    assert run(*args, "-o", tmp_path / "picture.png").exit_code == 0
    assert red_pixels(tmp_path / "picture.png").any()


def test_a_missing_extra_names_its_command(monkeypatch, tmp_path):
    monkeypatch.setattr("nimber.views.plots.find_spec", lambda _: None)
    result = run("chart", "wythoff", "-o", tmp_path / "chart.png")
    assert (result.exit_code, 'pip install ".[plot]"' in result.stderr) == (2, True)
