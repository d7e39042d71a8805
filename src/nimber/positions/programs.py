"""The program that answers for a game: by its law, a table or a search, and in a judge's input format."""

from __future__ import annotations

from typing import NamedTuple

from nimber.export import cpp, python
from nimber.export.contest import Contest
from nimber.export.lists import cpp as list_cpp
from nimber.export.lists import python as list_python
from nimber.export.lists.plan import Dialogue, list_header, list_plan, list_warning
from nimber.export.text import header
from nimber.formats.schema import Binding, Schema, parse_say, parse_schema
from nimber.laws.lists import ListLaw, UnknownList
from nimber.model.budget import Budget
from nimber.model.errors import InputError, UndecidedError
from nimber.positions.arguments import Limits, read_limits
from nimber.positions.naming import variant
from nimber.positions.plans import Chooser
from nimber.positions.setup import Setup
from nimber.positions.variants import binding_for
from nimber.proof.list_statement import ListStatement
from nimber.proof.statement import Statement
from nimber.rules.list_family import ListFamily
from nimber.solver.list_laws import find_list_law
from nimber.solver.tables import box_for

_PROGRAMS = {"python": python.program, "cpp": cpp.program}
_THEOREMS = ("mona", "walnut", "dot", "latex")
TARGETS = (*_PROGRAMS, *_THEOREMS)
_LIST_TARGETS = {"python": list_python, "cpp": list_cpp}
_OR_SEARCH = "With --search, the program searches each position instead"


class Exported(NamedTuple):
    """What `nimber export --json` prints. A table has the verdict of the law it stands in for, and a `max`.

    A quotient with a `max` has the verdict "partial". A search looks for no law, so its verdict is "unknown".
    """

    code: str
    target: str
    verdict: str
    formula: str | None
    max: list[int] | None
    warning: str | None


def _binding(game: Setup, schema: Schema, heaps: int | None, *, takes_lists: bool = False) -> Binding:
    """How the cases of `schema` give the arguments of a law, or with `takes_lists` of a search."""
    binding, rules = binding_for(game, schema), game.rules
    counts = {field.name: field.count for field in schema.fields}
    if heaps is not None:
        raise InputError('--input says how many heaps there are: write it like "h[3]", without --heaps')
    for name in binding.parameters:
        if name not in rules.unset:
            raise InputError(f"the parameter {name} has a value, and is a field of --input too: keep one")
        if counts[name] is not None and not takes_lists:
            raise InputError(f"the parameter {name} is a list, and a law leaves only numbers symbolic: use --search")
    return binding


def _fitted(game: Setup, schema: Schema, heaps: int | None) -> tuple[Setup, Contest, int | None]:
    """The game whose law answers for the cases of `schema`, and the number of heaps if it is part of that law."""
    binding, rules = _binding(game, schema, heaps), game.rules
    counts = {field.name: field.count for field in schema.fields}
    listed = binding.heaps or binding.rest
    if binding.rest is not None:
        if not isinstance(count := counts[binding.rest], int):
            raise InputError(
                f"the list {listed} needs a fixed length, as in {listed}[3], since a law has a fixed number of "
                "coordinates"
            )
        game = variant(game, {}, arity=len(rules.names) + count)
    elif listed is not None and not rules.algebra.has_grundy and isinstance(count := counts[listed], int):
        heaps = count
    elif listed is None and game.start is None and len(binding.coordinates) < len(rules.names):
        game = variant(game, {}, start=game.opening)
    order = [*binding.coordinates, *([] if listed is None else [listed]), *rules.unset]
    return game, Contest(schema, order, binding.heaps), heaps


def _list_contest(game: Setup, schema: Schema, heaps: int | None) -> Contest | None:
    """None where the format fixes the length of the rule's own list, which then has a law of that many numbers."""
    binding = _binding(game, schema, heaps)
    assert binding.rest is not None
    count = next(field.count for field in schema.fields if field.name == binding.rest)
    if isinstance(count, int) and game.start is None and binding.letters is None:
        return None
    return Contest(binding.marked(schema), [*binding.coordinates, binding.rest, *game.rules.unset], None)


def _list_law(family: ListFamily, *, grundy: bool, max: Limits | None, heaps: int | None) -> ListLaw:
    if max is not None or heaps is not None:
        has_arity = family.letters is None and family.start is None
        raise InputError(
            f"{'--heaps' if max is None else '--max'} needs a fixed few numbers, and {family.rest} has any length: "
            f"leave it out, or {'fix their count with --arity K' if has_arity else 'name a fixed few in --start'}"
        )
    finding = find_list_law(ListStatement(family, grundy=grundy))
    if isinstance(finding, UnknownList):
        raise UndecidedError(f"no law was found: {finding.note}. {_OR_SEARCH}")
    return finding


def list_program(law: ListLaw, target: str, dialogue: Dialogue | None, input: str | None = None) -> Exported:
    """With no `dialogue`, only the function is written. `input` is the text of its format."""
    language = _LIST_TARGETS[target]
    plan = list_plan(law, language.can_write, function_only=dialogue is None)
    code = language.program(plan, list_header(law, plan, dialogue, input), dialogue)
    return Exported(code, target, law.verdict, law.shown.text, None, list_warning(law))


def exported(
    game: Setup,
    *,
    target: str,
    grundy: bool,
    function_only: bool,
    max: Limits | None,
    heaps: int | None,
    input: str | None,
    say: str | None,
    timeout: float | None,
    memory: int | None,
    search: bool = False,
) -> Exported:
    if not isinstance(target, str) or target not in TARGETS:
        raise InputError(f"the target is {' or '.join(_PROGRAMS)}, or one of {', '.join(_THEOREMS)}; not {target!r}")
    if target in _THEOREMS:
        from nimber.positions.theorems import stated

        options = {"input": input, "say": say, "max": max, "function-only": function_only or None}
        for option, value in (options | {"search": search or None}).items():
            if value is not None:
                raise InputError(f"--{option} is for programs, and --target {target} writes none: leave it out")
        text, verdict, formula, doubt = stated(game, target, grundy=grundy, heaps=heaps, timeout=timeout, memory=memory)
        return Exported(text, target, verdict, formula, None, doubt)
    if not all(text is None or isinstance(text, str) for text in (input, say)):
        raise InputError('input and say are text, as in input="T: n m", say="First,Second"')
    if function_only and (input is not None or say is not None):
        raise InputError("--function-only leaves out the input and output that --input and --say describe")
    contest, words = None, ("N", "P") if say is None else parse_say(say)
    if game.rules.signed:
        raise InputError("a game with --signed cannot be exported: programs read coordinates from 0")
    schema = None if input is None else parse_schema(input)
    if search:
        if max is not None:
            raise InputError("--max asks for a table, and --search for a search, which needs no limit: keep one")
        from nimber.positions.searches import Format, search_program

        format = None if schema is None else Format(input, schema, _binding(game, schema, heaps, takes_lists=True))
        with Budget(None, memory):
            code = search_program(game, target, format, None if function_only else words, grundy=grundy, heaps=heaps)
        return Exported(code, target, "unknown", None, None, None)
    if game.rules.on is not None:
        raise InputError(f"a game on a {game.rules.on} has no law. {_OR_SEARCH}")
    if game.lists is not None and (schema is None or (contest := _list_contest(game, schema, heaps)) is not None):
        with Budget(timeout, memory):
            law = _list_law(game.lists, grundy=grundy, max=max, heaps=heaps)
        with Budget(None, memory):
            return list_program(law, target, None if function_only else Dialogue(words, contest), input)
    takes_any_count = False
    if schema is not None:
        game, contest, heaps = _fitted(game, schema, heaps)
        takes_any_count = contest.heaps is not None and heaps is None
        if game.rules.algebra.has_grundy:
            grundy = grundy or takes_any_count
        else:
            contest = contest._replace(heaps=None)
    family = game.family(heaps)
    box = None if max is None else box_for(family, read_limits(max))
    chooser = Chooser(Statement(family, grundy=grundy), box, target, timeout, memory)
    if takes_any_count and not grundy:
        choice = chooser.for_a_list()
    else:
        choice = chooser.for_positions(only_one=contest is not None)
    with Budget(None, memory):
        head = header(family, choice.plan, choice.about, function_only=function_only, input=input, words=words)
        code = _PROGRAMS[target](choice.plan, head, function_only=function_only, contest=contest, words=words)
    return Exported(code, target, choice.verdict, choice.formula, list(choice.plan.limits) or None, choice.warning)
