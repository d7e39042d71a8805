"""The page as a whole: its main ways through."""

import re
from math import isqrt

import browsing
import pytest
from browsing import DARK_CELLS, expect, press, settled, spot
from support import WYTHOFF

site, visit = browsing.site, browsing.visit

SCRIPT = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"


def test_wythoff_from_its_rule_to_its_rays_its_formula_and_its_code(visit):
    page = visit({"game": "nim"})
    page.locator("#rule").fill(WYTHOFF[:-20])
    page.locator("#rule").press_sequentially(WYTHOFF[-20:])
    page.locator("#size").press("ControlOrMeta+a")
    page.keyboard.type("200")
    settled(page)
    lower = [(k + isqrt(5 * k * k)) // 2 for k in range(200)]
    ray = {(a, a + k) for k, a in enumerate(lower) if a + k <= 200}
    assert set(map(tuple, page.locator("#chart canvas").first.evaluate(DARK_CELLS))) == ray | {(b, a) for a, b in ray}
    press(page, "Find the formula")
    expect(page.locator("#verdict")).to_have_text("✓ Proved")
    expect(page.locator("#formula")).to_have_text("min(a, b) == floor_phi(abs(a - b))")
    press(page, "C++ code")
    expect(page.locator("#code")).to_contain_text("int main")
    press(page, "Misère")
    expect(page.locator("#law")).to_be_empty()
    expect(page.locator("#grundy")).to_be_disabled()


def test_an_error_is_marked_at_its_column(visit):
    page = visit()
    page.locator("#rule").fill("n -> n/2")
    expect(page.locator("#fault mark")).to_have_text("/")
    expect(page.locator("#fault")).to_contain_text("Column 7")
    page.locator("#rule").fill("n -> n-k for k in 1..m")
    expect(page.locator("#chart-problem")).to_contain_text("Give m a value")
    page.get_by_label("m =").fill("3")
    expect(page.locator("#chart-problem")).to_be_empty()
    expect(page.locator("#fault")).to_be_empty()


def test_a_cell_shows_its_moves_by_mouse_and_by_keys(visit):
    page = visit()
    settled(page)
    page.locator("#chart").hover(position=spot(page, "#chart", 9, 12))
    expect(page.locator("#cell .winning")).to_have_text(["★ (4, 7): P"])
    page.keyboard.press("ArrowUp")
    expect(page.locator("#cell h2")).to_contain_text("(9, 13) is N")
    page.keyboard.press("Escape")
    for key in ("Up", "Up", "Up", "Right"):
        page.keyboard.press(f"Arrow{key}")
    expect(page.locator("#cell h2")).to_contain_text("(1, 2) is P")
    expect(page.locator("#cell .chip")).to_have_count(4)
    press(page, "Grundy")
    expect(page.locator("#cell")).to_contain_text("mex{1, 2} = 0")


def test_the_rounds_step_and_the_address_keeps_the_state(visit):
    page = visit()
    page.locator("#games").select_option("kiki")
    press(page, "Step by step")
    expect(page.locator("#caption")).to_contain_text("Round 0")
    press(page, "Next round")
    press(page, "中文")
    page.wait_for_url(re.compile("lang=zh"))
    page.reload()
    expect(page.locator("#caption")).to_have_text("第 1 轮：能走到必败点的是必胜点 N。")
    expect(page.locator("#games")).to_have_value("kiki")


def test_a_game_of_stones_is_won_by_following_the_hints(visit):
    page = visit({"game": "nim", "view": "play", "from": "1 2 2"})
    status = page.locator("#status")
    expect(status).to_have_text("Your move.")
    press(page, "Why?")
    expect(page.locator("#advice")).to_contain_text("xor")
    page.locator("#stone-1-0-1").click()
    press(page, "Move to 1 + 1 + 2")
    expect(status).to_have_text("nimber moved to 1 + 1 + 0. Your move.")
    press(page, "Undo")
    expect(status).to_have_text("Your move.")
    while status.inner_text() != "You win!":
        played = page.locator("#history li").count()
        press(page, "Hint")
        expect(page.locator("#hinted")).to_contain_text("You can win")
        page.locator("#confirm").click()
        page.locator("#history li").nth(played).wait_for()
        expect(status).to_contain_text(re.compile("Your move|win"))


def test_a_word_is_played_by_typing_and_the_address_keeps_it(visit):
    rule = 's of "-._" -> [s[:i], s[i+1:]] for i in range(len(s)) if s[i] == "."'
    page = visit({"rule": rule, "view": "play", "from": "._.-."})
    expect(page.locator("#moves .chip")).to_have_count(3)
    page.fill("#to", "._ -.")
    page.press("#to", "Enter")
    expect(page.locator("#history li")).to_have_count(2)
    page.reload()
    expect(page.locator("#history li").first).to_contain_text('"._" + "-."')
    page.click("#hint")
    page.click("#moves .chip")
    expect(page.locator("#status")).to_have_class(re.compile("won"))


def test_a_game_on_the_board_is_lost_to_the_engine(visit):
    page = visit({"view": "play", "look": "board", "from": "1 4"})
    expect(page.locator("#status")).to_have_text("Your move.")
    press(page, "nimber starts")
    expect(page.locator("#status")).to_contain_text("moved to (1, 2)")
    page.locator("#board").click(position=spot(page, "#board", 0, 0))
    expect(page.locator("#play-problem")).to_contain_text("the amounts must be equal")
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Enter")
    expect(page.locator("#status")).to_have_text("nimber wins.")
    expect(page.locator("#history li")).to_have_text(["nimber → (1, 2)", "You → (0, 1)", "nimber → (0, 0)"])


@pytest.mark.parametrize(("game", "move"), [("kayles", "3 + 5"), ("grundy", "3 + 6"), ("fibonacci", "(3, 12)")])
def test_a_click_on_a_stone_means_the_move_that_the_rule_has(visit, game, move):
    page = visit({"game": game, "view": "play", "from": "9"})
    page.locator("#stone-0-0-3").click()
    expect(page.locator("#confirm")).to_have_text(f"Move to {move}")


def test_a_chinese_phone_gets_a_chinese_page_that_fits(visit, site):
    page = visit(locale="zh-CN", viewport={"width": 340, "height": 700}, has_touch=True)
    settled(page)
    chart = page.locator("#chart")
    touch = chart.tap if site[0].browser_type.name == "chromium" else chart.click  # Firefox cannot be sent a tap.
    touch(position=spot(page, "#chart", 3, 5))
    expect(page.locator("#cell h2")).to_have_text("(3, 5) 是必败点 P（奇异局势）")
    overflow = "document.documentElement.scrollWidth - innerWidth"
    assert page.evaluate(overflow) <= 0
    press(page, "从这里对弈")
    expect(page.locator("#status")).to_have_text("轮到你了。")
    assert page.evaluate(overflow) <= 0


def test_markup_stays_text(visit):
    page = visit({"game": SCRIPT, "lang": SCRIPT, "cell": SCRIPT, "step": SCRIPT, "law": SCRIPT})
    expect(page.locator("#rule")).to_have_value(SCRIPT)
    expect(page.locator("#fault")).to_contain_text("<script>")
    page.locator("#rule").fill(f"n -> n-1 # {SCRIPT}")
    expect(page.locator("#fault")).to_be_empty()
    other = visit({"game": "nim", "view": "play", "line": "<script>", "first": "engine"})
    expect(other.locator("#history li")).to_have_count(1)
    other.fill("#from", SCRIPT)
    expect(other.locator("#play-problem")).to_contain_text("<script>")
    named = visit({"game": "node-kayles", "on": '"<b>x</b>" "<img src=x>"', "view": "play"})
    expect(named.locator("#moves")).to_contain_text("<b>x</b>")
    expect(named.locator("#table")).to_contain_text("<img src=")
    for each in (page, other, named):
        assert each.evaluate("[window.ran, document.querySelectorAll('main script, main img').length]") == [None, 0]
