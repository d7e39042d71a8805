"""The page's views of lists, words and shapes, and its pictures of laws."""

import browsing
import pytest
from browsing import FLIPS, expect, press, settled, yours

site, visit = browsing.site, browsing.visit


def test_a_list_has_its_losers_by_length_a_law_for_every_length_and_code(visit):
    page = visit()
    page.select_option("#games", "example 0")
    expect(page.locator("#lengths section").nth(2).locator(".chip")).to_have_text(
        [f"({a}, {b})" for a in range(4) for b in range(4) if a % 3 == b % 3]
    )
    press(page, "Find the formula")
    expect(page.locator("#formula")).to_have_text("xor(*[n % 3 for n in h]) == 0")
    expect(page.locator("#law")).to_contain_text("proved for every length and size")
    press(page, "C++ code")
    expect(page.locator("#code")).to_contain_text("vector")
    page.fill("#at", "4 2 10^20")
    expect(page.locator("#cell h2")).to_contain_text("is N")
    press(page, "(1, 1)")
    expect(page.locator("#cell h2")).to_contain_text("(1, 1) is P")
    press(page, "Play here")
    yours(page, 0)
    expect(page.locator(".heap b")).to_have_text(["h[0] = 1", "h[1] = 1"])


def test_a_list_still_has_a_chart_at_a_fixed_length(visit):
    page = visit({"game": "staircase"})
    press(page, "Fixed length")
    settled(page)
    expect(page.locator("#legend")).to_contain_text("h[2] = 3")
    press(page, "Every length")
    expect(page.locator("#lengths h2").first).to_contain_text("Length 0")
    expect(visit({"game": "staircase", "cell": "2,0"}).locator("#cell h2")).to_contain_text("(2, 0, 3) is P")


def test_a_word_has_its_losers_by_length_and_a_law(visit):
    page = visit({"rule": FLIPS})
    expect(page.locator("#lengths section").nth(3).locator(".chip")).to_have_text(
        ['"+-+"', '"+--"', '"-+-"', '"--+"', '"---"']
    )
    page.fill("#at", "++++-")
    expect(page.locator("#cell .winning")).to_have_text(['★ "+--+-": P'])
    page.select_option("#games", "example 2")
    press(page, "Find the formula")
    expect(page.locator("#formula")).to_have_text("inversions(s) % 2 == 0")
    expect(page.locator("#verdict")).to_have_text("✓ Proved")


@pytest.mark.parametrize(
    ("fields", "cells", "winning"),
    [
        ({"game": "queens", "on": "3x3"}, 9, ["1,1"]),
        ({"game": "cram", "on": "1x4"}, 4, ["0,1 0,2"]),
        ({"game": "node-kayles", "on": "a b\nb c"}, 3, ["b"]),
        ({"game": "hackenbush", "on": "ground trunk\ntrunk left\ntrunk right\nright twig"}, 5, ["trunk"]),
    ],
)
def test_a_shape_is_drawn_with_its_winning_moves(visit, fields, cells, winning):
    page = visit(fields)
    expect(page.locator("#cell .winning")).to_have_text([f"★ {move}: P" for move in winning])
    expect(page.locator("#shape .place")).to_have_count(cells)
    expect(page.locator("#shape .star")).to_have_count(len(winning))


def test_a_board_is_edited_by_clicks_and_has_a_search_as_its_code(visit):
    page = visit({"game": "cram", "on": "3x3"})
    page.click('[data-cell="1,1"]')
    expect(page.locator("#at")).to_have_value("111/101/111")
    expect(page.locator("#cell h2")).to_contain_text("is P")
    press(page, "Python code")
    expect(page.locator("#caveat")).to_contain_text("the program searches")
    page.fill("#on", "3 by 3")
    expect(page.locator("#fault")).to_contain_text("a grid is its rows and columns")
    expect(page.locator("#shape .place")).to_have_count(0)


def test_a_proved_law_has_its_automaton(visit):
    page = visit({"game": "bash", "p.m": "2", "law": "formula"})
    picture = page.locator("#automaton svg:visible")
    expect(picture.locator(".state")).to_have_count(3)
    expect(picture.locator(".state.accepts")).to_have_text(["0"])
    expect(picture.locator(".reads")).to_have_count(6)


def test_the_misere_quotient_of_kayles(visit):
    page = visit({"game": "kayles"})
    press(page, "Misère quotient")
    expect(page.locator("#verdict")).to_have_text("✓ Proved")
    expect(page.locator("#law")).to_contain_text("order 40")
    expect(page.locator("#law")).to_contain_text("In misère play")
    expect(page.locator("#losingElements .chip")).to_have_count(9)
    losing = "(all) => all.flatMap((cell, heap) => (cell.matches('.losing') ? [heap] : []))"
    assert page.locator("#heapElements td").evaluate_all(losing) == [1, 4, 9, 12, 20]
