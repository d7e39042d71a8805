"""Results, and the errors and warnings about positions and exports, in Chinese."""

import pytest

import nimber
from nimber.api.game import setup_in
from nimber.model.phrases import told, translated
from nimber.positions.loading import build_from_file


def test_an_answer_names_the_player_to_move():
    nim = nimber.game("nim")
    assert nimber.solve(nim(1, 1)).text("zh").startswith("nim 1 1 是必败点 P：轮到走的一方必败。")
    assert nimber.solve(nim(1, 2)).text("zh").startswith("nim 1 2 是必胜点 N：轮到走的一方必胜。")


def test_a_note_is_chinese_in_text_and_english_in_json():
    found = nimber.period("n -> n-k*k for k in 1..isqrt(n)", 50)
    assert found.text("zh") == "结论：未知。算到 50 未见周期：可用 --max 扩大范围。"
    assert found.to_json("zh")["note"] == "--max gives more"


@pytest.mark.parametrize(
    ("ask", "chinese"),
    [
        (lambda: nimber.game("wythoff")(1, 2, 3), "wythoff 需要 2 个数（a, b），但给出了 3 个：1 2 3"),
        (lambda: nimber.game("wythoff")(), "wythoff 需要 2 个数（a, b），但一个也没有给出"),
        (lambda: nimber.export("nim", mod=3), "--mod 只用于计数程序：请加上 --count"),
        (
            lambda: nimber.export("*h on grid -> put(h, 0, 0) if h[0]"),
            "棋盘上的游戏没有规律。加上 --search，程序会改为搜索每个局面",
        ),
    ],
)
def test_an_error_of_several_pieces_is_wholly_chinese(ask, chinese):
    with pytest.raises(nimber.InputError) as caught:
        ask()
    assert translated(told(caught.value), "zh") == chinese


def test_the_warning_about_a_script_takes_a_language(tmp_path, capsys):
    script = tmp_path / "game.py"
    script.write_text('K = 3\ndef moves(n):\n    yield n - K\nif __name__ == "__main__":\n    K = 5\n')
    build_from_file(str(script), {}, setup_in, language="zh")
    assert capsys.readouterr().err.startswith("警告：moves 使用的 K 是")
