"""Play on the page: what is refused and why, what is marked, and phones and keys."""

import re

import browsing
import pytest
from browsing import FLIPS, PHONE, expect, overflow, playing, press, settled, type_move, yours

site, visit = browsing.site, browsing.visit


def click_all(page, *selectors):
    for selector in selectors:
        page.click(selector)


def cell(name):
    return f'[data-cell="{name}"]'


@pytest.mark.parametrize("pins", [(0, 6), (0, 2), (4, 6), (1, 6)])
def test_kayles_refuses_pins_that_stand_apart(visit, pins):
    page = playing(visit, "kayles", "7")
    click_all(page, *(f"#stone-0-0-{pin}" for pin in pins), "#confirm")
    expect(page.locator("#play-problem")).to_have_text("The stones that you take must stand next to each other.")
    yours(page, 0)


@pytest.mark.parametrize(
    ("game", "start", "stones", "move"),
    [
        ("chomp", "5 5 5", ["0-1-1"], "(5, 1, 1)"),
        ("*h -> sort(*put(h, i, h[i]-k)) for i in range(len(h)) for k in 1..3", "2 3 4", ["0-2-1"], "(1, 2, 3)"),
        ("n -> [i, j, n-2-i-j] for i in 0..n for j in 0..n-2-i", "7", ["0-0-0", "0-0-6"], "0 + 0 + 5"),
    ],
)
def test_stones_mean_the_move_that_a_player_would_expect(visit, game, start, stones, move):
    page = playing(visit, game, start)
    click_all(page, *(f"#stone-{stone}" for stone in stones))
    expect(page.locator("#confirm")).to_have_text(f"Move to {move}")


def test_coins_are_a_row_and_two_tails_end_the_game(visit):
    page = playing(visit, "mock-turtles", "1 2")
    expect(page.locator(".coin b")).to_have_text(["H", "H"])
    click_all(page, "#coin-1", "#coin-2")
    expect(page.locator(".coin b")).to_have_text(["T", "T"])
    page.click("#confirm")
    expect(page.locator("#status")).to_have_text("You win!")
    press(page, "New game")
    yours(page, 0)
    type_move(page, "1 1")
    expect(page.locator("#status")).to_have_text("You win!")


def test_a_wrong_turn_of_coins_is_explained(visit):
    page = playing(visit, "mock-turtles", "2 6")
    click_all(page, "#coin-3", "#confirm")
    expect(page.locator("#play-problem")).to_contain_text("coin 3 shows tails")
    click_all(page, "#coin-1", "#coin-4", "#coin-6", "#confirm")
    expect(page.locator("#play-problem")).to_contain_text(
        "You turned 4 coins; a move that ends at coin 6 turns at most 3"
    )


def test_an_own_rule_can_be_played_with_coins(visit):
    page = playing(visit, "n where n >= 1 -> []; [n-1, n-2]; [n-1]", "3 4")
    press(page, "Coins")
    expect(page.locator(".coin b")).to_have_text(["T", "T", "H", "H"])


def test_the_stones_that_may_be_taken_are_shown_and_too_many_are_explained(visit):
    page = playing(visit, "fibonacci", "18 2")
    expect(page.locator("button.stone:not(.locked)[id^=stone-0-0]")).to_have_count(2)
    click_all(page, "#stone-0-0-10", "#confirm")
    expect(page.locator("#play-problem")).to_have_text("You took 8; you may take at most 2.")
    press(page, "中文")
    expect(page.locator("#play-problem")).to_have_text("你取了 8 个；最多只能取 2 个。")
    other = playing(visit, "n -> n-k*k for k in 1..3", "12")
    assert other.locator(".stone.spot").evaluate_all("(all) => all.map((each) => each.id)") == [
        f"stone-0-0-{left}" for left in (3, 8, 11)
    ]


def test_a_player_is_never_shown_a_where_clause(visit):
    page = playing(visit, "welter", "1 3 5")
    type_move(page, "1 3 3")
    expect(page.locator("#play-problem")).to_contain_text("h[1] and h[2] must differ")
    expect(page.locator("#play-problem")).not_to_contain_text(re.compile(r"where|all\("))


@pytest.mark.parametrize(
    ("fields", "caption"),
    [
        ({"step": "0"}, "Round 0: P, for the player to move has no move, and so loses."),
        ({"step": "0", "misere": "1"}, "Round 0: N, for the player to move has no move, which wins in misère play."),
        ({"game": "fibonacci", "start": "n -> (5*n, 1)", "size": "2", "step": "1"}, "Rounds 1 to 3 mark only"),
    ],
)
def test_the_rounds_are_explained(visit, fields, caption):
    expect(visit(fields).locator("#caption")).to_contain_text(caption)


def test_misere_play_and_the_games_are_described_in_plain_sight(visit):
    page = visit()
    press(page, "Misère")
    expect(page.locator("#convention")).to_contain_text("who cannot move wins")
    expect(page.locator("#games option[value=kiki]")).to_contain_text("A token on an n x m board")


def test_the_chart_of_kayles_shows_its_period(visit):
    page = visit({"game": "kayles", "grundy": "1"})
    expect(page.locator("#period")).to_contain_text("From 71 on, the Grundy values have the period 12")
    assert int(page.input_value("#size")) >= 71 + 2 * 12
    expect(page.locator("#row")).to_have_attribute("placeholder", "12")


def test_a_long_list_of_moves_says_what_it_hides(visit):
    page = visit({"cell": "19,20"})
    expect(page.locator("#cell .chip")).to_have_count(7)
    press(page, "+51 more")
    expect(page.locator("#cell .chip")).to_have_count(58)
    assert page.locator("#cell .chips").evaluate("(list) => list.scrollHeight - list.clientHeight") == 0


def test_errors_and_reasons_are_in_chinese(visit):
    page = visit({"lang": "zh", "rule": "n -> n/2"})
    english = re.compile(r"[a-z]{3,} [a-z]{2,}")
    expect(page.locator("#fault p")).to_contain_text(re.compile("第 7 列：.*[\u4e00-\u9fff]"))
    page.fill("#rule", "n -> n-d for d in divisors(n) if d < n")
    press(page, "寻找公式")
    expect(page.locator("#verdict")).to_have_text("已验证，未证明")
    expect(page.locator("#law .lines")).not_to_contain_text(english)
    press(page, "对弈")
    page.fill("#from", "1.5")
    expect(page.locator("#play-problem")).to_contain_text(re.compile("[\u4e00-\u9fff]"))
    expect(page.locator("#play-problem")).not_to_contain_text(english)


def test_advice_follows_the_language_and_names_who_is_to_move(visit):
    page = playing(visit, "nim", "3 4 5")
    press(page, "Hint")
    expect(page.locator("#hinted")).to_have_text("You can win: move to 1 + 4 + 5.")
    press(page, "中文")
    expect(page.locator("#hinted")).to_have_text("你能赢：走到 1 + 4 + 5。")
    press(page, "为什么？")
    expect(page.locator("#advice")).to_contain_text("轮到走的一方必胜。现在轮到走的一方是你。")
    press(page, "English")
    expect(page.locator("#advice h2")).to_contain_text("the player to move wins")


def test_on_a_phone_a_finished_game_shows_its_winner(visit):
    page = visit({"game": "kayles", "view": "play", "from": "1 1 1 1 1 1 1 1 1"}, **PHONE)
    for played in range(0, 10, 2):
        yours(page, played)
        page.locator("#moves .chip").first.click()
    expect(page.locator("#status")).to_have_class(re.compile("won|lost"))
    expect(page.locator("#status")).to_be_in_viewport(ratio=1)
    expect(page.locator("#table .part:visible")).to_have_count(1)
    assert page.locator("#history").evaluate("(list) => list.scrollHeight - list.clientHeight") == 0


@pytest.mark.parametrize("language", ["en", "zh"])
def test_no_view_scrolls_sideways_at_320(visit, language):
    page = visit(viewport={"width": 320, "height": 600})
    for fields, last in [
        ("cell=9,12&law=formula", "#automaton"),
        ("game=kayles&step=1&law=quotient", "#relations"),
        ("game=staircase&law=cpp", "#code"),
        ("game=staircase&arity=4", "#slices label"),
        ("game=node-kayles&on=3+2%0A1+2%0A2+3&head=1", "#cell .chip"),
        ("game=fibonacci&start=n+->+(n,n-1)&view=play&from=100", "#moves .chip"),
        ("game=turning-corners&view=play&from=9+9", "#moves .chip"),
        ("game=cram&on=3x12&view=play", "#moves .chip"),
    ]:
        page.evaluate("(hash) => { location.hash = hash }", f"{fields}&lang={language}")
        expect(page.locator(last).first).to_be_visible()
        assert overflow(page) <= 0, fields


def test_a_sum_is_typed_with_no_spaces(visit):
    page = playing(visit, "nim", "3+4+5")
    expect(page.locator(".heap b")).to_have_text(["3", "4", "5"])
    type_move(page, "1+4+5")
    expect(page.locator("#history li").first).to_have_text("You → 1 + 4 + 5")


def test_the_arrow_keys_need_no_click(visit):
    page = visit()
    settled(page)
    for key in ("Up", "Up", "Up", "Right"):
        page.keyboard.press(f"Arrow{key}")
    expect(page.locator("#cell h2")).to_contain_text("(1, 2) is P")
    board = playing(visit, "cram", on="2x2")
    for key in ("ArrowRight", "Enter", "ArrowDown", "Enter"):
        board.keyboard.press(key)
    expect(board.locator("#history li").first).to_have_text("You → 0,0 1,0")


def test_the_engines_move_and_a_hinted_cut_are_marked(visit):
    page = visit({"game": "kayles", "view": "play", "from": "1 + 7 + 1", "first": "engine"})
    yours(page, 1)
    expect(page.locator("#history li")).to_have_text(["nimber → 1 + 3 + 3 + 1"])
    expect(page.locator(".part.moved b")).to_have_text(["3", "3"])
    expect(page.locator(".stone.gone")).to_have_count(1)
    cut = playing(visit, "grundy", "9")
    press(cut, "Hint")
    expect(cut.locator("#confirm")).to_have_text("Move to 2 + 7")
    expect(cut.locator(".stone.cut")).to_have_id("stone-0-0-2")


def test_a_word_is_played_by_its_letters(visit):
    page = playing(visit, FLIPS, "++++-")
    page.click("#letter-0-4")
    expect(page.locator("#play-problem")).to_have_text("No move is made there.")
    click_all(page, "#letter-0-1", "#letter-0-2")
    expect(page.locator("#history li")).to_have_text(['You → "+--+-"'])
    expect(page.locator("#status")).to_have_text("You win!")


def test_cram_is_played_by_clicking_cells(visit):
    page = playing(visit, "cram", on="2x3")
    click_all(page, cell("0,0"), cell("1,2"))
    expect(page.locator("#play-problem")).not_to_be_empty()
    click_all(page, cell("0,1"), cell("1,1"))
    yours(page, 2)
    expect(page.locator(".place.moved")).to_have_count(2)
    page.click(cell("0,1"))
    expect(page.locator("#play-problem")).to_contain_text("that cell is not free")
    page.reload()
    yours(page, 2)
    click_all(page, ".place.open >> nth=0", "#confirm")
    expect(page.locator("#status")).to_have_text("You win!")


def test_a_token_on_a_graph_goes_where_one_clicks(visit):
    rule = "t, *h on graph -> (u, *put(h, t, 0)) for u in neighbours(t) if h[u] == 1"
    page = playing(visit, rule, on="home shop\nhome park\npark lake")
    page.click(cell("shop"))
    expect(page.locator("#status")).to_have_text("You win!")


def test_where_a_cell_has_several_moves_one_is_chosen(visit):
    rule = "*h on tree -> put(put(h, v, h[v]-k), parent(v), h[parent(v)]+k) for v in 1..len(h)-1 for k in 1..h[v]"
    page = playing(visit, rule, "0 3 0", on="0 1\n1 2")
    page.click(cell("1"))
    expect(page.locator("#which .chip")).to_have_text(["0=1 1=2", "0=2 1=1", "0=3 1=0"])
    page.locator("#which .chip").last.click()
    expect(page.locator("#status")).to_have_text("You win!")
