"""A rule as the function `expand` of the walk."""

from __future__ import annotations

from collections.abc import Sequence

from nimber.engines.memo.calls import Calls
from nimber.engines.memo.expressions import Expressions
from nimber.engines.memo.kinds import (
    NOTHING,
    NUMBER,
    WORD,
    Kind,
    Unsupported,
    Value,
    is_sequence,
    is_word,
    item_of,
    number,
    numbers,
    places_of,
)
from nimber.engines.memo.state import FIRST_NUMBER
from nimber.engines.memo.writer import Scope, Writer, indented
from nimber.rules.evaluator import TreeGame
from nimber.rules.strides import strided
from nimber.rules.tree import Clause, Comprehension, Expr, Op, expressions, is_star, op, quoted_words
from nimber.rules.unchanged import unchanged


class CompiledRule:
    """Raises `Unsupported`. `fixed` has the names of the header that no move changes, and keys leave out."""

    def __init__(self, game: TreeGame) -> None:
        clauses = tuple(Clause(clause.target, game.clipped_steps(clause)) for clause in game.rule.clauses)
        rule = self._rule = strided(game.rule._replace(clauses=clauses))
        self._game, self.fixed = game, unchanged(rule)
        self.splits = False
        """Whether a move may leave more than one part."""
        self.writer = Writer((game.letters or "") + "".join(quoted_words(expressions(rule))))
        self._code = Expressions(self.writer, Calls(game.shape))
        kinds = [NUMBER] * len(rule.names) + [Kind("tuple", NUMBER) if game.letters is None else WORD]
        self._scope = {name: Value(self.writer.fresh(), kind) for name, kind in zip(rule.bound, kinds, strict=False)}
        self._add_part = self.writer.function(self._part_lines(), self._scope).partition("(")[0]
        lines = self._unpacking()
        for clause in rule.clauses:
            loops = self._code.loops(clause.steps, self._scope)
            move = [
                "begin_move(state)",
                *self._target(clause.target, loops.scope),
                "if end_move(state):",
                " return True",
            ]
            lines += loops.around(move, frees=True)
        self.source = "\n".join(
            [*self.writer.functions, "def expand(state, key):", *indented([*lines, "return False"])]
        )

    def _unpacking(self) -> list[str]:
        lines = []
        for field, name in enumerate(self._rule.names, FIRST_NUMBER):
            value = f"state.fixed[{field}]" if name in self.fixed else f"read_field(state, key, {field})"
            lines.append(f"{self._scope[name].code} = {value}")
        if (rest := self._rule.rest) is not None:
            value = "state.fixed[ITEM]" if rest in self.fixed else "read_items(state, key)"
            lines.append(f"{self._scope[rest].code} = {value}")
        return lines

    def _part_lines(self) -> list[str]:
        """The body of the function that is given one part of a target."""
        rule, game, scope = self._rule, self._game, self._scope
        fields = {
            field: scope[name].code for field, name in enumerate(rule.names, FIRST_NUMBER) if name not in self.fixed
        }
        rest = None if rule.rest is None or rule.rest in self.fixed else scope[rule.rest].code
        lines = [f"all_bits = {0 if rest is None else f'item_bits(state, {rest})'}"]
        if rest is not None and game.shape is not None:
            lines.append(f"of_length({rest}, {game.shape.size}, {game.shape.size})")
        if rest is not None and game.letters is not None:
            for letter in sorted(set(self.writer.letters) - set(game.letters)):
                lines += [
                    f"if find_item(state, {rest}, {self.writer.constant(letter).code}, 0) >= 0:",
                    " raise RuleFails",
                ]
        # A key holds no sign, so a negative coordinate that is allowed is left to the evaluator.
        dropped = [" state.is_dropped = True", " return"]
        lines += [
            f"if {' | '.join(['all_bits', *fields.values()])} < 0:",
            *([" raise RuleFails"] if game.signed else dropped),
        ]
        if rule.where is not None:
            lines += [f"if not {self._code.test(rule.where, scope)}:", *dropped]
        for place, goal in enumerate(rule.goals):
            lines += [
                f"if {self._code.test(goal.test, scope)}:",
                f" state.goal = min(state.goal, {2 * place + (not goal.wins)})",
                " return",
            ]
        lines.append("key = new_part(state)")
        lines += [f"write_field(state, key, {field}, {value})" for field, value in fields.items()]
        return lines if rest is None else [*lines, f"write_items(state, key, {rest}, all_bits)"]

    def _target(self, target: Expr, scope: Scope) -> list[str]:
        match target:
            case Op("if", (test, then, otherwise)):
                first, second = self._target(then, scope), self._target(otherwise, scope)
                return [f"if {self._code.test(test, scope)}:", *indented(first), "else:", *indented(second)]
            case Op("[]", parts) if not any(map(is_star, parts)):
                self.splits |= len(parts) > 1
                return ["pass", *(line for part in parts for line in self._part(part, scope, in_sum=True))]
            case Comprehension(part, steps, is_list=True):
                self.splits, loops = True, self._code.loops(steps, scope)
                return loops.around(self._part(part, loops.scope, in_sum=True), frees=False)
            case Op("()"):
                return self._part(target, scope, in_sum=False)
        value = self._code.value(target, scope)
        if value.kind.form != "list":
            return self._whole_part(value, in_sum=False)
        self.splits = True
        listed, place = self.writer.fresh(), self.writer.fresh()
        each = self._whole_part(Value(f"cell(state, {listed}, {place})", item_of(value.kind)), in_sum=True)
        return [f"{listed} = {value.code}", f"for {place} in range(length({listed})):", *indented(each)]

    def _part(self, part: Expr, scope: Scope, *, in_sum: bool) -> list[str]:
        """Where its form shows the leading numbers, the rest is not copied to put them in front."""
        rule, code, count = self._rule, self._code, len(self._rule.names)
        if (
            isinstance(part, Op)
            and part.op == "()"
            and len(part.args) >= count
            and not any(map(is_star, part.args[:count]))
        ):
            leading, rest = [code.number(item, scope) for item in part.args[:count]], part.args[count:]
            if rule.rest is None and not rest:
                return self._added(leading)
            if rule.rest is not None and rule.letters is None:
                spread = rest[0].args[0] if len(rest) == 1 and isinstance(rest[0], Op) and is_star(rest[0]) else None
                return self._added([*leading, numbers(code.value(spread or op("()", *rest), scope))])
        return self._whole_part(code.value(part, scope), in_sum=in_sum)

    def _whole_part(self, part: Value, *, in_sum: bool) -> list[str]:
        rule, count = self._rule, len(self._rule.names)
        if part.kind == NOTHING:
            return ["raise RuleFails"]  # It is an item of an empty sequence.
        if rule.letters is not None and is_word(part.kind) and not count:
            return self._added([part.code])
        if not is_sequence(part.kind) and rule.letters is None and count <= 1:
            return self._lone_number(part.code, in_sum=in_sum)
        if part.kind.form != "tuple":
            raise Unsupported
        whole, is_list = self.writer.fresh(), rule.rest is not None and rule.letters is None
        size = count + (rule.letters is not None)
        kinds = [item_of(part.kind)] * (count + 1) if is_list else places_of(part.kind, size)
        if rule.letters is not None and not is_word(kinds[-1]):
            raise Unsupported
        for kind in kinds[: count + is_list]:
            number(Value(whole, kind))
        values = [f"cell(state, {whole}, {place})" for place in range(size)]
        values += [f"stretch({whole}, {count}, length({whole}))"] if is_list else []
        return [f"{whole} = of_length({part.code}, {size}, {'MOST' if is_list else size})", *self._added(values)]

    def _lone_number(self, value: str, *, in_sum: bool) -> list[str]:
        rule = self._rule
        if rule.rest is None:
            return self._added([value])
        if in_sum:
            raise Unsupported
        if rule.names:
            return self._added([value, "0"])
        item, start = self.writer.fresh(), self.writer.fresh()
        return [
            f"{item} = {value}",
            f"{start} = state.top",
            f"append(state, {item})",
            *self._added([f"since(state, {start})"]),
        ]

    def _added(self, values: Sequence[str]) -> list[str]:
        return [f"{self._add_part}(state, {', '.join(values)})"]
