"""The page says only what holds of its present state, and loses no work."""

import re
import subprocess
import sys

import browsing
import pytest
from browsing import PATIENCE, expect, playing, press, settled, spot, type_move, yours
from serving import serving

site, visit = browsing.site, browsing.visit

OWN_RULE = "a, b -> (a-1, b); (a, b-2)"


def run_out_of_time(page):
    """From now on the server answers so when it is asked for a chart, with no need for a real wait."""
    page.route("**/api/chart", lambda route: route.fulfill(json={"error": {"kind": "time", "text": ""}}))


def copied_program(page, tmp_path, cases):
    press(page, "Python code")
    (path := tmp_path / "program.py").write_text(page.locator("#code").text_content())
    done = subprocess.run([sys.executable, path], input=cases, capture_output=True, text=True, timeout=PATIENCE / 1000)
    return done.stdout.split()


@pytest.mark.parametrize("by_menu", [True, False])
@pytest.mark.parametrize("game", ["fibonacci", "nim"])
def test_an_own_rule_takes_nothing_over_from_the_catalogue(visit, game, by_menu):
    page = visit()
    page.select_option("#games", game)
    expect(page.locator("#start" if game == "fibonacci" else "#heaps")).not_to_have_value("")
    if by_menu:
        page.select_option("#games", "")
    page.fill("#rule", OWN_RULE if game == "fibonacci" else "n -> n-1; n-2")
    press(page, "Find the formula")
    expect(page.locator("#verdict")).to_have_text("✓ Proved")
    assert set(re.findall(r"\b[a-z]\b", page.inner_text("#formula"))) == set("ab" if game == "fibonacci" else "n")
    assert not re.search("start=|heaps=", page.url)


def test_after_an_error_or_a_timeout_no_panel_answers_for_the_game_before(visit):
    page = visit({"cell": "3,5"})
    cell = page.locator("#cell")
    expect(cell).to_contain_text("(3, 5) is P")
    page.fill("#rule", "a, b -> (a/2, b)")
    expect(page.locator("#fault mark")).to_have_text("/")
    expect(cell).to_have_text("There is no chart to point at.")
    page.fill("#rule", OWN_RULE)
    expect(cell).to_contain_text("(3, 5) is N")
    run_out_of_time(page)
    page.fill("#rule", "a, b -> (a-1, b); (a, b-1)")
    expect(page.locator("#chart-problem")).to_contain_text("The time budget ran out")
    page.hover("#chart")
    expect(cell).to_have_text("There is no chart to point at.")
    page.unroute("**/api/chart")
    press(page, "Try again")
    expect(cell).to_contain_text("(3, 5) is P")


@pytest.mark.parametrize("size", ["120", ""])
def test_table_code_covers_the_chart(visit, tmp_path, size):
    rule = "a, b -> (a-d, b) for d in divisors(b+2); (a, b-d) for d in divisors(a+3) if d % 4 != 2"
    page = visit({"rule": rule, "size": size, "cell": "120,119"})
    expect(page.locator("#cell h2")).to_contain_text("(120, 119) is")
    assert copied_program(page, tmp_path, "120 119\n") == re.findall("is (.):", page.inner_text("#cell h2"))
    expect(page.locator("#caveat")).to_contain_text("a ≤ 120, b ≤ 120")


def test_code_for_misere_kayles_answers_far_beyond_the_chart(visit, tmp_path):
    page = visit({"game": "kayles", "misere": "1"})
    assert copied_program(page, tmp_path, "60\n20\n10000\n") == ["N", "P", "N"]
    expect(page.locator("#caveat")).to_have_count(0)


@pytest.mark.parametrize(
    ("line", "legal"), [("0-0-0", 0), ("1-4-5_1-4-4_0-0-0", 2), ("3-4-5", 0), ("x", 0), ("4.4", 0)]
)
def test_a_link_is_played_only_as_far_as_it_is_legal(visit, line, legal):
    page = visit({"game": "nim", "view": "play", "line": line})
    expect(page.locator("#play-problem")).to_contain_text(f"Move {legal + 1} in this link is not legal")
    yours(page, legal)


def test_a_typed_rule_is_still_there_after_another_game(visit):
    page = visit()
    page.fill("#rule", "n -> n-k for k in 1..m")
    page.get_by_label("m =").fill("4")
    page.select_option("#games", "kayles")
    page.reload()
    page.select_option("#games", "")
    expect(page.locator("#rule")).to_have_value("n -> n-k for k in 1..m")
    expect(page.get_by_label("m =")).to_have_value("4")
    page.select_option("#games", "nim")
    page.fill("#rule", OWN_RULE)
    page.select_option("#games", label="n -> n-k for k in 1..m")
    expect(page.get_by_label("m =")).to_have_value("4")
    page.select_option("#games", label=OWN_RULE)
    expect(page.locator("#rule")).to_have_value(OWN_RULE)


def test_a_rule_outlasts_back_and_edges_outlast_another_game(visit):
    page = visit({"game": "nim"})
    page.fill("#rule", OWN_RULE)
    page.evaluate("history.back()")
    expect(page.locator("#games")).to_have_value("nim")
    page.select_option("#games", "node-kayles")
    page.fill("#on", "x y\ny z")
    page.select_option("#games", "")
    expect(page.locator("#rule")).to_have_value(OWN_RULE)
    page.select_option("#games", "node-kayles")
    expect(page.locator("#on")).to_have_value("x y\ny z")


def test_back_keeps_the_language(visit):
    page = playing(visit, "nim", "3 4 5")
    type_move(page, "1 4 5")
    yours(page, 2)
    press(page, "中文")
    page.evaluate("history.back()")
    expect(page.locator("#status")).to_have_text("轮到你了。")
    page.wait_for_url(re.compile("lang=zh"))


def test_back_undoes_a_move_a_view_and_a_game(visit):
    page = visit()
    page.fill("#rule", OWN_RULE)
    page.select_option("#games", "nim")
    press(page, "Play")
    yours(page, 0)
    type_move(page, "1 4 5")
    yours(page, 2)
    page.evaluate("history.back()")
    yours(page, 0)
    page.evaluate("history.back()")
    expect(page.locator("#chart")).to_be_visible()
    page.evaluate("history.back()")
    expect(page.locator("#rule")).to_have_value(OWN_RULE)
    page.evaluate("history.go(3)")
    yours(page, 2)


def test_a_move_is_in_the_address_at_once(visit):
    page = playing(visit, "nim", "3 4 5")
    address = page.locator("#moves .chip").first.evaluate("(chip) => (chip.click(), location.hash)")
    assert "line=2-4-5" in address
    page.reload()
    expect(page.locator("#history li").first).to_have_text("You → 2 + 4 + 5")


def test_an_address_keeps_its_cell_and_its_size(visit):
    fields = {"game": "officers", "misere": "1"}
    first = visit(fields)
    settled(first)
    size = int(first.input_value("#size"))
    first.reload()
    settled(first)
    expect(first.locator("#size")).to_have_value(str(size))
    expect(visit(fields | {"cell": size + 1}).locator("#cell h2")).to_contain_text(f"{size + 1} is")


@pytest.mark.parametrize("width", [1280, 390])
def test_the_buttons_stay_where_they_are(visit, width):
    page = visit({"game": "nim", "view": "play", "from": "13 14 15"}, viewport={"width": width, "height": 900})
    yours(page, 0)
    places = "(buttons) => buttons.map((each) => [each.offsetLeft, each.offsetTop, each.offsetWidth])"
    at_first = page.locator("#tools button").evaluate_all(places)
    for played in (2, 4, 6):
        page.dblclick("#hint")
        expect(page.locator("#confirm")).to_contain_text("Move to")
        assert page.locator("#tools button").evaluate_all(places) == at_first
        yours(page, played - 2)
        page.click("#confirm")
        yours(page, played)
    page.click("#undo")
    yours(page, 4)
    assert page.locator("#tools button").evaluate_all(places) == at_first


def test_text_typed_in_the_engines_turn_stays(visit):
    page, held = playing(visit, "nim", "3 4 5"), []
    page.route("**/api/reply", lambda route: held.append(route))
    with page.expect_request("**/api/reply"):
        type_move(page, "2 4 5")
    expect(page.locator("#to")).to_have_value("")
    type_move(page, "1: take 1")
    expect(page.locator("#status")).to_have_text("nimber is thinking…")
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    yours(page, 2)
    expect(page.locator("#to")).to_have_value("1: take 1")


def test_step_by_step_can_be_turned_off_after_a_timeout(visit):
    page = visit()
    settled(page)
    run_out_of_time(page)
    press(page, "Step by step")
    expect(page.locator("#chart-problem")).to_contain_text("The time budget ran out")
    expect(page.locator("#marking")).to_have_attribute("aria-pressed", "true")
    press(page, "Step by step")
    expect(page.locator("#chart-problem")).to_be_empty()
    settled(page)
    page.locator("#chart").hover(position=spot(page, "#chart", 1, 2))
    expect(page.locator("#cell h2")).to_contain_text("(1, 2) is P")


def test_a_wrong_start_is_still_explained_after_a_look_at_the_chart(visit):
    page = visit({"view": "play", "from": "3"})
    expect(page.locator("#play-problem")).to_contain_text("takes 2 numbers")
    press(page, "Chart")
    settled(page)
    press(page, "Play")
    expect(page.locator("#play-problem")).to_contain_text("takes 2 numbers")


def test_the_game_goes_on_when_the_server_is_back(visit):
    with serving("--timeout", "120") as served:
        page = visit({"game": "nim", "view": "play"}, served.address)
        yours(page, 0)
    page.locator("#moves .chip").first.click()
    expect(page.locator("#offline")).to_contain_text("The server does not answer")
    press(page, "Try again")
    with serving("--timeout", "120", "--port", served.port):
        yours(page, 2)
        expect(page.locator("#offline")).to_be_hidden()
