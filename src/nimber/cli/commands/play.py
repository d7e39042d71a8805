from __future__ import annotations

import sys
from contextlib import suppress
from typing import Any

import click

from nimber.cli import options
from nimber.cli.dashes import PositionCommand
from nimber.cli.language import language, worded
from nimber.cli.output import show
from nimber.cli.usage import option
from nimber.formats.files import text_blocks
from nimber.model.budget import Budget
from nimber.model.errors import NimberError
from nimber.model.game import part_text
from nimber.model.messages import Wording
from nimber.model.phrases import phrase, told
from nimber.play import coins
from nimber.play.introduction import introduction
from nimber.play.match import ending, legal_moves, reply
from nimber.play.sums import NO_PARTS
from nimber.play.typed import has_shapes, letters_of, read_move
from nimber.positions.solution import solution_of
from nimber.positions.sums import Sum, part_words

_STONES, _ROWS, _LISTED = 40, 12, 20
_WORDS = {
    "hint": ("hint", "h", "提示"),
    "why": ("why", "w", "为什么"),
    "moves": ("moves", "m", "走法"),
    "undo": ("undo", "u", "悔棋"),
    "help": ("help", "?", "帮助"),
    "quit": ("quit", "q", "exit", "退出"),
}

say = Wording(
    "play",
    normal=("Who cannot move loses.", "无法行动者输。"),
    misere=("Who cannot move wins.", "无法行动者赢。"),
    help=(
        "Type the position after your move, or change one part: `2: 5`, or `2: take 3`.\n"
        "Other words: hint, why, moves, undo, help, quit.",
        "输入你走完之后的局面；或只改一部分，如“2: 5”或“2: 取 3”。\n其他命令：提示、为什么、走法、悔棋、帮助、退出。",
    ),
    help_words=(
        'Type the position after your move, or change one part: `2: WORD`. The empty word is "".\n'
        "Other words: hint, why, moves, undo, help, quit.",
        '输入你走完之后的局面；或只改一部分，如“2: 字符串”。空串写作 ""。\n'
        "其他命令：提示、为什么、走法、悔棋、帮助、退出。",
    ),
    help_coins=(
        "Type the coins that show heads after your move, or () for none.\n"
        "Other words: hint, why, moves, undo, help, quit.",
        "输入你走完之后正面朝上的硬币；一枚都没有就输入 ()。\n其他命令：提示、为什么、走法、悔棋、帮助、退出。",
    ),
    help_shapes=(
        "Type the position after your move; or the cells that change, as VERTEX=0 or ROW,COLUMN=0;\n"
        "or the values of the rule's loops. In a sum, put the part's number first, as in `2: MOVE`.\n"
        "Other words: hint, why, moves, undo, help, quit.",
        "输入你走完之后的局面；或只写改变的格子，如“顶点=0”或“行,列=0”；或写出规则中各循环变量的值。\n"
        "有多个部分时先写序号，如“2: 走法”。\n其他命令：提示、为什么、走法、悔棋、帮助、退出。",
    ),
    position=("Position: {position}", "当前局面：{position}"),
    prompt=("Your move> ", "轮到你> "),
    engine=("nimber moves to {position}.", "nimber 走到 {position}。"),
    unsure=(
        "nimber cannot solve this position in time, so it only plays a legal move.",
        "nimber 来不及求解，只是走了合法的一步。",
    ),
    hint_N=("You can win: move to {position}.", "你能赢：走到 {position}。"),
    hint_P=("This is a P-position, so you lose to best play. Try {position}.", "这是必败点。可以试试 {position}。"),
    hint_D=("You can keep a draw: move to {position}.", "你可以保持平局：走到 {position}。"),
    hint_None=("nimber cannot solve this position in time.", "nimber 来不及求解这个局面。"),
    nothing_to_undo=("There is no move of yours to take back.", "没有可以悔的棋。"),
    won=("You win.", "你赢了。"),
    lost=("nimber wins.", "nimber 赢了。"),
)


def tell(key: str, **values: object) -> None:
    show(say(key, **values).text(language()))


class Match:
    """A game in progress. `history` holds each position in which the player was to move."""

    def __init__(self, position: Sum, budget: dict[str, Any]) -> None:
        self._has_coins = coins.plays_coins(position)
        self.position, self.history, self._budget = self._settled(position), list[Sum](), budget
        self._lines = (line for block in text_blocks("-") for line in block.splitlines())

    def _settled(self, position: Sum) -> Sum:
        """Where coins are turned, a head that is turned again is gone."""
        return coins.heads(position) if self._has_coins else position

    def draw(self) -> None:
        parts = self.position.parts
        show("")
        tell("position", position=self.position.text())
        if self._has_coins:
            for line in coins.drawn(self.position):
                show(line)
            return
        if len(parts) > _ROWS:
            return
        games = self.position.games
        texts = [
            part_words(game, part) if game.rules.letters or game.rules.shape else part_text(part)
            for game, part in zip(games, parts, strict=True)
        ]
        width = max(map(len, texts), default=0)
        for index, (part, text) in enumerate(zip(parts, texts, strict=True), 1):
            heap = part[0] if len(part) == 1 and isinstance(part[0], int) and 0 <= part[0] <= _STONES else None
            heap = None if games[index - 1].rules.shape else heap
            if heap is not None or len(parts) > 1:
                show(f"  {index}: {text:>{width}}  {'o' * (heap or 0)}".rstrip())
            for line in Sum(games[index - 1], (part,)).drawn(labelled=True):
                show(line)

    def engine_moves(self) -> None:
        found = reply(self.position, **self._budget)
        if not found.sure:
            tell("unsure")
        self.position = self._settled(found.move)
        tell("engine", position=self.position.text())

    def player_moves(self) -> bool:
        """False if the player leaves."""
        self.draw()
        while True:
            show(say("prompt").text(language()), end="")
            sys.stdout.flush()
            typed = next(self._lines, None)
            line = "quit" if typed is None else typed.strip()
            if not sys.stdin.isatty():
                show(line)
            word = next((word for word, forms in _WORDS.items() if line.lower() in forms), None)
            has_words = bool(letters_of(self.position)) or has_shapes(self.position)
            if word is not None and has_words and typed is not None:
                with suppress(NimberError):  # A move to the word `q`, or at that vertex, comes before the command.
                    self._move(line)
                    return True
            if word == "quit":
                return False
            looks_like_numbers = any(map(str.isdigit, line)) or line.endswith(("()", "[]", ":", *NO_PARTS))
            try:
                if word is None and line and (has_words or looks_like_numbers):
                    self._move(line)
                    return True
                self._answer(word or "help")
            except NimberError as error:
                show(worded(told(error)))

    def _move(self, line: str) -> None:
        with Budget(**self._budget):
            after = (coins.read_turning if self._has_coins else read_move)(self.position, line)
        self.history.append(self.position)
        self.position = after

    def help(self) -> None:
        if self._has_coins:
            tell("help_coins")
        elif has_shapes(self.position):
            tell("help_shapes")
        else:
            tell("help_words" if letters_of(self.position) else "help")

    def _answer(self, word: str) -> None:
        if word == "hint":
            found = reply(self.position, **self._budget)
            tell(f"hint_{found.outcome}", position=self._settled(found.move).text())
        elif word == "why":
            with Budget(**self._budget):
                show(solution_of(self.position, explain=True).text(language()))
        elif word == "moves":
            with Budget(**self._budget):
                moves, more = legal_moves(self.position, _LISTED)
                listed = [self._settled(self.position.after(move)).text() for move in moves]
            show("\n".join(f"  {worded(text)}" for text in ([*listed, "..."] if more else listed)))
        elif word == "undo" and self.history:
            self.position = self.history.pop()
            self.draw()
        elif word == "undo":
            tell("nothing_to_undo")
        else:
            self.help()


@click.command("play", cls=PositionCommand)
@options.takes_game
@click.argument("position", nargs=-1)
@option("--first", type=click.Choice(("you", "nimber"), False), default="you", help=phrase("Who starts (default you)."))
@options.budget()
def command(request: options.Request, position: tuple[str, ...], first: str, **budget: Any) -> None:
    """Play against a perfect player.

    \b
      nimber play nim 3 4 5
      nimber play wythoff 8 12 + kayles 7 --first nimber
      nimber play cram --on 3x4
    """
    match, yours = Match(request.position(position), budget), first == "you"
    for line in introduction(match.position):
        show(worded(line))
    tell("misere" if request.game.misere else "normal")
    match.help()
    opening = match.position
    while True:
        with Budget(**budget):
            outcome = ending(match.position)
        if outcome is not None:
            if match.position is opening:
                match.draw()
            tell("won" if (outcome == "N") == yours else "lost")
            return
        if not yours:
            match.engine_moves()
        elif not match.player_moves():
            return
        yours = not yours
