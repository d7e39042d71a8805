"""A law of lists or words in words, and the small positions where there is none."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from nimber.arith.decimal import to_decimal
from nimber.formats.text import clipped
from nimber.laws.lists import ListFinding, ProvedList, Tested, UnknownList, WholeLength
from nimber.laws.wording import say as law_say
from nimber.model.messages import Message, Wording
from nimber.model.phrases import joined, phrase
from nimber.proof.certify import ByPieces, ListProof
from nimber.proof.list_statement import ListStatement, Point
from nimber.rules.printer import expr_text
from nimber.rules.tree import literal

_LENGTHS_SHOWN, _LINE = 9, 84
_VALUE_SHOWN, _RULE_SHOWN = 100, 160

say = Wording(
    "lists",
    pieces=(
        "It is a sum over pieces: {english} has the Grundy value {value}.",
        "这是若干独立部分的和：{chinese}，其 SG 函数值为 {value}。",
    ),
    pieces_long=(
        "It is a sum over pieces: {english} has the Grundy value that the formula lists for it.",
        "这是若干独立部分的和：{chinese}，其 SG 函数值列在公式中。",
    ),
    pieces_zero=("The position is P when their xor is 0.", "它们的异或和为 0 时必败。"),
    pieces_value=("The position's value is their xor.", "局面的值是它们的异或和。"),
    pieces_misere=(
        "These are the values of normal play. As in misère Nim, the position is P when their xor is 0 and one of them "
        "is above 1, or when it is 1 and none is.",
        "这些是正常规则下的值。与反 Nim 一样：有值大于 1 时异或和为 0 必败，否则异或和为 1 必败。",
    ),
    pieces_goals=(
        "That holds where no goal is reached or one move away. The values leave out every move that throws the game.",
        "以上针对既未到达终局、也不能一步到达终局的局面。计算 SG 函数值时不计必然送掉对局的走法。",
    ),
    listed=(
        "No pattern was found in these values, so they are listed, and the law says nothing where n passes {largest}.",
        "这些值没有找到规律，只能逐个列出；n 超过 {largest} 时公式不适用。",
    ),
    automaton=(
        "It is an automaton of {states} states. It starts in state 0 and reads {symbols}, and its last state gives "
        "the outcome.",
        "这是一个有 {states} 个状态的自动机：从状态 0 开始读入 {symbols}，最后的状态给出胜负。",
    ),
    automaton_value=(
        "It is an automaton of {states} states. It starts in state 0 and reads {symbols}, and its last state gives "
        "the value.",
        "这是一个有 {states} 个状态的自动机：从状态 0 开始读入 {symbols}，最后的状态给出 SG 函数值。",
    ),
    by_sweeps=(
        "Verdict: proved for every length and size, by invariants along the {subject}.",
        "结论：已证明，对任意长度和规模成立（沿序列的不变量）。",
    ),
    by_pieces=(
        "Verdict: proved for every length and size, as a sum of heaps of the game {heap}",
        "结论：已证明，对任意长度和规模成立：它是若干独立堆的和，单堆游戏为 {heap}",
    ),
    checked=("Verdict: checked at many lengths, but not proved{why}.", "结论：已在多种长度上验证，但未证明{why}。"),
    lengths=(
        "  It is proved for every size at these lengths: {lengths}.",
        "  长度为 {lengths} 时，已证明对任意规模成立。",
    ),
    searched=(
        "  It agrees with search at {positions} positions, of length up to {length}{numbers}.",
        "  与穷举搜索一致的局面：{positions} 个，长度至多 {length}{numbers}。",
    ),
    local=(
        "  It agrees with its own answers one move on at {positions} more, of length up to {length}{numbers}.",
        "  另有 {positions} 个局面满足递推定义（与它对后继局面的判断一致），长度至多 {length}{numbers}。",
    ),
    no_local=(
        "  It could not be tested beyond these: moves lead to positions that it does not describe, or are too many.",
        "  无法在更大的局面上检验：后继局面不在公式的范围内，或者走法太多。",
    ),
    from_one=(
        "Symbolic: {names} (any whole number from 1 that the rule allows)",
        "符号参数：{names}（规则允许的任意正整数）",
    ),
    small=("The smallest P-positions, as {names}:", "最小的必败点（{names}）："),
    small_sorted=(
        "The smallest P-positions, as {names}. The order of the items does not seem to matter:",
        "最小的必败点（{names}），各数的顺序似乎无关：",
    ),
    small_values=("The smallest positions, as {names}, and their values:", "最小的局面（{names}）及其值："),
    up_to=("  length {length}, numbers up to {top}: {positions}", "  长度 {length}，数值至多 {top}：{positions}"),
    of_letters=("  length {length}, letters {letters}: {positions}", "  长度 {length}，字母 {letters}：{positions}"),
    length=("  length {length}: {positions}", "  长度 {length}：{positions}"),
)


def pieces_reading(words: Sequence[str], value: str, *, misere: bool, grundy: bool) -> tuple[Message, ...]:
    """`words` say what a piece is, in English and in Chinese."""
    ending = "pieces_misere" if misere else "pieces_value" if grundy else "pieces_zero"
    if len(value) > _VALUE_SHOWN:
        return say("pieces_long", english=words[0], chinese=words[1]), say(ending)
    return say("pieces", english=words[0], chinese=words[1], value=value), say(ending)


def automaton_reading(states: int, symbols: str, *, grundy: bool) -> tuple[Message, ...]:
    return (say("automaton_value" if grundy else "automaton", states=states, symbols=symbols),)


def proved_line(proof: ListProof) -> Message:
    if not isinstance(proof.evidence, ByPieces):
        return say("by_sweeps", subject="word" if proof.statement.is_word else "list")
    return say("by_pieces", heap=clipped(proof.evidence.heap.statement.game.name, _RULE_SHOWN))


def tested_lines(statement: ListStatement, tested: Tested, note: str, lengths: Sequence[int]) -> list[Message]:
    lines = [say("checked", why=note and joined(": ", ("", note)))]
    if lengths:
        lines.append(say("lengths", lengths=", ".join(map(str, lengths))))
    for key, reach in zip(("searched", "local"), tested, strict=True):
        has_numbers = not statement.is_word or bool(statement.numbers)
        numbers = phrase(" and with numbers up to {largest:,}", largest=reach.largest) if has_numbers else ""
        values = {"positions": f"{reach.positions:,}", "length": reach.length}
        lines.append(say(key, numbers=numbers, **values) if reach.positions else say("no_local"))
    return lines


def symbolic_lines(statement: ListStatement, least: int) -> list[Message]:
    names = ", ".join(statement.parameters)
    return [say("from_one", names=names) if least else law_say("symbolic", names=names)] if names else []


def point_text(statement: ListStatement, point: Point) -> str:
    """A list is in brackets, and a word is as it is typed.

    With numbers beside it, the whole is in brackets, and a `;` sets them off.
    """
    count = len(statement.parameters)
    leading, items = point[count : len(statement.numbers)], statement.items(point)
    own = (items or '""') if statement.is_word else " ".join(map(str, items))
    if statement.is_word and not statement.numbers:
        return str(own)
    before, after = (" ".join(map(str, numbers)) for numbers in (leading, point[:count]))
    return f"({before + '; ' if before else ''}{own}{'; ' + after if after else ''})"


def named_point_text(statement: ListStatement, point: Point) -> str:
    """As in `t = 0, h = (1, 2)`."""
    items, width = statement.items(point), len(statement.parameters)
    numbers = [f"{name} = {to_decimal(value)}" for name, value in zip(statement.numbers, point, strict=False)]
    return ", ".join([*numbers[width:], f"{statement.family.rest} = {expr_text(literal(items))}", *numbers[:width]])


def _by_length(law: UnknownList) -> list[WholeLength]:
    width = len(law.statement.numbers)

    def is_shown(point: Point) -> bool:
        return not law.symmetric or list(point[width:]) == sorted(point[width:])

    lengths = law.small[:_LENGTHS_SHOWN]
    return [whole._replace(values=tuple(each for each in whole.values if is_shown(each[0]))) for whole in lengths]


def _fitted(texts: Sequence[str]) -> str:
    line = ""
    for text in texts:
        if len(line) + len(text) > _LINE:
            return line + "..."
        line += text + "  "
    return line.rstrip()


def _small_lines(law: UnknownList) -> list[Message]:
    statement = law.statement
    if not law.small:
        return []
    names = "; ".join(
        filter(None, (" ".join(statement.family.names), statement.family.rest, " ".join(statement.parameters)))
    )
    lines = [say("small_values" if statement.grundy else "small_sorted" if law.symmetric else "small", names=names)]
    letters = statement.family.letters or ""
    for length, top, values in _by_length(law):
        if statement.grundy:
            texts = [f"{point_text(statement, point)}={value}" for point, value in values]
        else:
            texts = [point_text(statement, point) for point, is_p in values if is_p]
        if statement.numbers or (length and not statement.is_word):
            key = "up_to"
        else:
            key = "of_letters" if length and top + 1 < len(letters) else "length"
        lines.append(say(key, length=length, top=top, letters=letters[: top + 1], positions=_fitted(texts) or "-"))
    return lines


def describe_list(law: ListFinding) -> list[Message]:
    if isinstance(law, UnknownList):
        return [law_say("unknown", note=law.note), *_small_lines(law)]
    statement = law.statement
    formula = law_say("values" if statement.grundy else "outcomes", formula=law.shown.text)
    if isinstance(law, ProvedList):
        verdict = [proved_line(law.proof)]
    else:
        verdict = tested_lines(statement, law.tested, law.note, law.lengths)
    return [formula, *law.reading, *symbolic_lines(statement, law.least), *verdict]


def tested_json(tested: Tested) -> dict[str, Any]:
    return {
        key: {"positions": reach.positions, "length": reach.length, "largest": str(reach.largest)}
        for key, reach in tested._asdict().items()
    }


def list_facts(law: ListFinding, language: str) -> dict[str, Any]:
    """The keys of `discover --json` that only lists and words have."""
    if not isinstance(law, UnknownList):
        facts = {"kind": law.kind, "reading": " ".join(message.text(language) for message in law.reading) or None}
        if isinstance(law, ProvedList):
            return facts | {"tested": None, "proved_lengths": None}
        return {**facts, "tested": tested_json(law.tested), "proved_lengths": list(law.lengths)}
    known = (each for whole in _by_length(law) for each in whole.values)
    typed = [(list(map(str, law.statement.typed(point))), value) for point, value in known]
    if law.statement.grundy:
        return {"positions": [position for position, _ in typed], "values": [value for _, value in typed]}
    return {"p_positions": [position for position, is_p in typed if is_p]}
