"""The program that counts the positions in a box, from a proved law."""

from __future__ import annotations

from typing import Any

from nimber.export.counts.automata import Counted
from nimber.export.counts.formulas import counting_formula
from nimber.export.dialogue.plan import Contest
from nimber.export.plan import COUNT, Function, Plan
from nimber.export.text import automaton_text, formula_lines, game_lines
from nimber.formats.binding import bind
from nimber.formats.schema import Schema, every_field, parse_schema
from nimber.laws.counting import Question, region
from nimber.laws.law import ProvedLaw
from nimber.model import limits
from nimber.model.budget import Budget
from nimber.model.errors import InputError, LimitError, UndecidedError
from nimber.model.game import OUTCOMES
from nimber.model.oracle import Declined
from nimber.model.phrases import joined, phrase, told
from nimber.positions.arguments import read_limits, rule_text_of, whole
from nimber.positions.requests import Exported, Request, Writer
from nimber.proof.automaton import Automaton, TooLarge
from nimber.proof.numeration import BINARY
from nimber.proof.statement import Statement
from nimber.proof.translate import Unsupported
from nimber.rules.family import Family
from nimber.rules.flat import flat_expr
from nimber.rules.printer import expr_text
from nimber.rules.scalars import scalar
from nimber.rules.tree import TRUE, Expr, Name, Num, Op, fresh_name
from nimber.solver.counting.counter import question_for
from nimber.solver.finding import proved_law

_Ends = tuple[list[Expr], list[Expr]]
"""The least value of each coordinate, and the greatest."""


def _bounding_fields(schema: Schema, family: Family) -> list[str]:
    fields = [field for field in every_field(schema.fields) if not field.fields]
    skipped = {*family.game.parameters, *(field.count for field in every_field(schema.fields))} - set(family.names)
    return [field.name for field in fields if field.name not in skipped and not field.name.startswith("_")]


def _ends(fields: list[str], question: Question, *, has_min: bool) -> _Ends:
    names = question.family.names
    least: list[Expr] = list(map(Num, question.low))
    if sorted(fields) == sorted(names):
        return least, list(map(Name, names))
    if len(fields) == 1:
        return least, [Name(fields[0])] * len(names)
    if len(fields) != 2 or (len(names) > 1 and set(fields) & set(names)):
        raise InputError(
            phrase(
                "--input gives a count its box by one number for the greatest coordinate, by two for the least "
                "and the greatest, or by one that is named after each coordinate ({names}): write _ to ignore a "
                "number",
                names=", ".join(names),
            )
        )
    if has_min:
        raise InputError(
            phrase(
                "the least coordinate is set by --min, and by the field {field} of --input: keep one", field=fields[0]
            )
        )
    return [Name(fields[0])] * len(names), [Name(fields[1])] * len(names)


def _contest(text: str, schema: Schema, fields: list[str], family: Family) -> Contest:
    game = family.game
    binding = bind(schema, fields, None, game.parameters)
    if binding.heaps is not None:
        raise InputError(
            phrase('--input gives a count numbers, and no list or sum: write many queries like "q; (l r)[each q]"')
        )
    for name in sorted(set(binding.parameters) ^ set(game.unset)):
        if name in game.unset:
            raise InputError(phrase("the parameter {name} has no value: name a field of the input after it", name=name))
        raise InputError(phrase("the parameter {name} is set twice: keep one", name=name))
    return Contest(text, schema, binding, game.unset)


def _as_a_formula(law: ProvedLaw, question: Question, ends: _Ends) -> Expr | None:
    """For one coordinate."""
    statement = law.statement
    if len(statement.family.names) != 1 or law.shown is None or not statement.has_written_parts:
        return None
    loses, where = flat_expr(law.shown.tree), TRUE if question.where is None else flat_expr(question.where)
    if loses is None or where is None:
        return None
    chosen = question.chosen_test(loses)
    return counting_formula(scalar("and", statement.where, where, chosen), statement.names[0], ends[0][0], ends[1][0])


def _automaton(law: ProvedLaw, question: Question) -> Automaton:
    statement, losing = law.statement, law.proof.automaton
    if losing is None:
        if law.shown is None or (formula := flat_expr(law.shown.tree)) is None:
            raise Declined(phrase("the proved law has no automaton to count on"))
        losing = statement.sets(BINARY).law_of(formula, grundy=False)
    chosen = question.chosen_set(losing)
    automaton = (chosen & region(question, statement, losing.numeration)).arranged(statement.tracks)
    if automaton.table.size > limits.EXPORTED_VALUES:
        raise LimitError(
            phrase(
                "the automaton of these positions has {size:,} transitions, and a program lists at most {most:,}",
                size=automaton.table.size,
                most=limits.EXPORTED_VALUES,
            )
        )
    return automaton


def _body(law: ProvedLaw, question: Question, ends: _Ends, modulus: int | None) -> tuple[Expr, Counted | None]:
    if (formula := _as_a_formula(law, question, ends)) is not None:
        return formula if modulus is None else scalar("%", formula, modulus), None
    fixed = list(map(Name, law.statement.parameters))
    return Op("count_between", (*ends[0], *fixed, *ends[1], *fixed)), Counted(_automaton(law, question), modulus)


def _box_line(question: Question, ends: _Ends, modulus: int | None) -> str:
    sides = zip(ends[0], question.family.names, ends[1], strict=True)
    box = ", ".join(f"{name} from {expr_text(low)} to the input's {expr_text(high)}" for low, name, high in sides)
    where = "" if question.where is None else f", where {expr_text(question.where)}"
    return f"Counts: the {question.outcome}-positions with {box}{where}{f', modulo {modulus}' if modulus else ''}"


def count_program(request: Request, input: str | None, write: Writer, **asked: Any) -> Exported:
    """`asked` has `min`, `where`, `outcome`, `sorted` and `mod`, as `count` takes them."""
    family, say, dialogue = request.game.family(request.heaps), request.say, request.dialogue
    if dialogue is not None and (say.win != say.lose or say.draw or say.blanks - {"case"} != {"count"}):
        raise InputError(
            phrase(
                '--say gives a count one answer, with {{count}} and perhaps {{case}}: like "Case {{case}}: {{count}}"'
            )
        )
    if (outcome := asked["outcome"] or "P") not in OUTCOMES:
        raise InputError(phrase("the outcome is P, N or D, not {outcome!r}", outcome=outcome))
    modulus = None if asked["mod"] is None else whole("mod", asked["mod"], 1)
    least = read_limits(0 if asked["min"] is None else asked["min"])
    question = question_for(family, least, least, rule_text_of("where", asked["where"]), None, outcome, None)
    question = question.only_sorted() if asked["sorted"] else question
    schema = None if input is None else parse_schema(input)
    fields = [fresh_name("most", family.game.parameters)] if schema is None else _bounding_fields(schema, family)
    ends = _ends(fields, question, has_min=asked["min"] is not None)
    if dialogue is not None and input is not None and schema is not None:
        dialogue = dialogue._replace(contest=_contest(input, schema, fields, family))
    try:
        with Budget(request.timeout, request.memory):
            law = proved_law(Statement(family, grundy=False))
        with Budget(request.timeout, request.memory):
            body, core = _body(law, question, ends, modulus)
    except Declined as refusal:
        cause = joined("; ", refusal.args) or told(refusal.__cause__ or refusal)
        raise UndecidedError(phrase("a program counts only from a proved law, and {cause}", cause=cause)) from None
    except (Unsupported, TooLarge):
        if asked["where"] is None:
            reason = phrase("the law is proved, but neither a formula nor an automaton can count on it")
        else:
            reason = phrase(
                "the law is proved, but neither a formula nor an automaton can count on it with this --where"
            )
        raise UndecidedError(reason) from None
    names = (*fields, *family.game.unset)
    plan = Plan(Function(COUNT, names, body, is_test=False), None, len(fields), core)
    wording = automaton_text(core.automaton) if core is not None and law.shown is None else None
    head = [*game_lines(family.game, family.opening), *formula_lines(law, wording), _box_line(question, ends, modulus)]
    head += [] if dialogue is None else [dialogue.line(list(names))]
    with Budget(None, request.memory):
        code = write(plan, head, dialogue, None)
    return Exported(code, request.target, law.verdict, None if law.shown is None else law.shown.text, None, None)
