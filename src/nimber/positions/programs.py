"""The program that answers for a game: by its law, a table or a search, and in a judge's input format."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from nimber.export import cpp, python
from nimber.export.dialogue.plan import Contest, Dialogue
from nimber.export.lists import cpp as list_cpp
from nimber.export.lists import python as list_python
from nimber.export.lists.plan import list_header, list_plan, list_warning
from nimber.export.plan import PlayReturns, refuse_cycles
from nimber.export.text import entry_line, game_lines
from nimber.formats.say import Say, parse_say
from nimber.laws.lists import ListLaw, UnknownList
from nimber.model.budget import Budget
from nimber.model.errors import InputError, UndecidedError
from nimber.model.phrases import joined, phrase
from nimber.model.shape import kind_word
from nimber.positions.arguments import Limits, read_limits
from nimber.positions.naming import variant
from nimber.positions.plans import Chooser
from nimber.positions.requests import Exported, Request, contest_for, or_search, respelled, without_defaults
from nimber.positions.setup import Setup
from nimber.proof.list_statement import ListStatement
from nimber.proof.statement import Statement
from nimber.rules.evaluator import tree_of
from nimber.rules.family import Family
from nimber.rules.lifting import on_a_list
from nimber.rules.list_family import ListFamily
from nimber.rules.printer import rule_text
from nimber.solver.finding import may_have_a_periodic_quotient
from nimber.solver.list_laws import find_list_law
from nimber.solver.supplied import supplied_quotient
from nimber.solver.tables import box_for

PROGRAMS = {"python": python.program, "cpp": cpp.program}
_THEOREMS = ("mona", "walnut", "dot", "latex")
TARGETS = (*PROGRAMS, *_THEOREMS)
_LIST_TARGETS = {"python": list_python, "cpp": list_cpp}
_PROBED_SIDE = 2000


def _fitted(request: Request) -> Request:
    """With the game whose positions the cases are: a list of fixed length, or the catalogue's opening."""
    game, contest = request.game, request.contest
    if contest is None:
        return request
    binding = contest.binding
    if binding.rest is None:
        is_short = game.start is None and len(binding.coordinates) < len(game.rules.names)
        return request._replace(game=variant(game, {}, start=game.opening)) if is_short else request
    count = request.field(binding.rest).count
    if game.lists is not None and (not isinstance(count, int) or game.start or binding.letters or binding.heaps):
        return request
    if not isinstance(count, int):
        raise InputError(
            phrase(
                "the list {name} needs a fixed length, as in {name}[3], since a law has a fixed number of coordinates",
                name=binding.rest,
            )
        )
    arity = len(game.header.names) + count * max(len(binding.items), 1)
    return request._replace(game=variant(game, {}, arity=arity))


def _list_law(family: ListFamily, *, grundy: bool) -> ListLaw:
    finding = find_list_law(ListStatement(family, grundy=grundy))
    if isinstance(finding, UnknownList):
        raise UndecidedError(or_search(phrase("no law was found: {note}", note=finding.note)))
    return finding


def list_program(law: ListLaw, target: str, dialogue: Dialogue | None) -> Exported:
    """With no `dialogue`, only the function is written."""
    language = _LIST_TARGETS[target]
    plan = list_plan(law, language.can_write, function_only=dialogue is None)
    code = language.program(plan, list_header(law, plan, dialogue), dialogue)
    return Exported(code, target, law.verdict, law.shown.text, None, list_warning(law))


def _of_any_length(request: Request, family: ListFamily) -> Exported:
    if request.max is not None or request.heaps is not None:
        has_arity = family.letters is None and family.start is None
        remedy = phrase("fix their count with --arity K") if has_arity else phrase("name a fixed few in --start")
        flag = "--heaps" if request.max is None else "--max"
        raise InputError(
            phrase(
                "{flag} needs a fixed few numbers, and {name} has any length: leave it out, or {remedy}",
                flag=flag,
                name=family.rest,
                remedy=remedy,
            )
        )
    if request.reads_sums and not family.game.algebra.has_grundy:
        raise InputError(or_search(phrase("these parts do not add by xor, so no law of one part decides their sum")))
    if request.say.needs_moves:
        from nimber.positions.search_programs import moves_by_law

        return moves_by_law(request)
    with Budget(request.timeout, request.memory):
        law = _list_law(family, grundy=request.grundy or request.reads_sums)
    with Budget(None, request.memory):
        return list_program(law, request.target, request.dialogue)


def _as_one_list(request: Request, contest: Contest) -> Request | None:
    """For heaps that do not add by xor, and of which no quotient can be had. Their whole list may have a law."""
    game, binding, tree = request.game, contest.binding, tree_of(request.game.rules)
    if request.max is not None or game.start is not None or binding.coordinates != (binding.heaps,) or tree is None:
        return None
    if not tree.unset and (may_have_a_periodic_quotient(game.rules) or supplied_quotient(game.rules) is not None):
        return None
    if request.grundy or (rule := on_a_list(tree.written)) is None:
        return None
    contest = contest._replace(binding=binding._replace(coordinates=(), rest=binding.heaps, heaps=None))
    return request._replace(game=respelled(game, rule_text(rule)), dialogue=Dialogue(request.say, contest))


def _of_a_few_numbers(request: Request) -> Exported:
    game, heaps, contest, grundy = request.game, request.heaps, request.contest, request.grundy
    takes_any_count = request.reads_sums
    if contest is not None and contest.binding.heaps is not None:
        count = request.field(contest.binding.heaps).count
        if game.rules.algebra.has_grundy:
            grundy = True
        elif isinstance(count, int) and len(contest.binding.coordinates) == 1 and not request.has_rows_of_heaps:
            heaps, takes_any_count = count, False
        elif (lifted := _as_one_list(request, contest)) is not None:
            assert lifted.game.lists is not None
            try:
                return _of_any_length(lifted, lifted.game.lists)
            except UndecidedError as error:
                raise UndecidedError(
                    phrase("{error}, and with --max N it holds a quotient of the heaps up to N", error=error)
                ) from None
    family = game.family(heaps)
    box = None if request.max is None else box_for(family, read_limits(request.max))
    chooser = Chooser(Statement(family, grundy=grundy), box, request.target, request.timeout, request.memory)
    if takes_any_count and not grundy:
        choice = chooser.for_a_list()
    else:
        choice = chooser.for_positions(only_one=contest is not None)
    head = [*game_lines(family.game, family.opening), *choice.about]
    if request.dialogue is not None:
        head.append(entry_line(family, request.dialogue, takes_sums=choice.plan.takes_sums))
    with Budget(None, request.memory):
        code = PROGRAMS[request.target](choice.plan, head, request.dialogue)
    limits = list(choice.plan.limits) or None
    return Exported(code, request.target, choice.verdict, choice.formula, limits, choice.warning)


def _has_cycles(request: Request) -> bool:
    """Whether one is found among the small positions of a fixed few numbers."""
    with suppress(InputError), Budget(None, request.memory):
        family: Family = request.game.family()
        try:
            refuse_cycles(family, [_PROBED_SIDE] * (len(family.names) + len(family.game.unset)))
        except PlayReturns:
            return True
    return False


def _program(request: Request, *, search: bool) -> Exported:
    if search and request.max is not None:
        raise InputError(phrase("--max asks for a table, and --search for a search, which needs no limit: keep one"))
    if search or (request.say.draw is not None and _has_cycles(request)):
        from nimber.positions.search_programs import search_program

        return search_program(request)
    if request.game.rules.on is not None:
        kind = kind_word(request.game.rules.on)
        raise InputError(or_search(phrase("a game on a {kind} has no law", kind=kind)))
    request.require_numbers()
    fitted = _fitted(request)
    if fitted.game.lists is not None:
        return _of_any_length(fitted, fitted.game.lists)
    if request.say.needs_moves:
        from nimber.positions.move_programs import move_program

        return move_program(fitted, PROGRAMS[request.target])
    return _of_a_few_numbers(fitted)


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
    count: bool = False,
    **counted: Any,
) -> Exported:
    """`counted` has the options of `count`, each with None or False unless it is given."""
    if not isinstance(target, str) or target not in TARGETS:
        programs, others = joined(" or ", PROGRAMS), joined(", ", _THEOREMS)
        raise InputError(
            phrase(
                "the target is {programs}, or one of {others}; not {target!r}",
                programs=programs,
                others=others,
                target=target,
            )
        )
    if not count:
        _refuse(counted, phrase("is for a program that counts: add --count"))
    if target in _THEOREMS:
        from nimber.positions.theorems import stated

        options = {"input": input, "say": say, "max": max, "function-only": function_only}
        reason = phrase("is for programs, and --target {target} writes none: leave it out", target=target)
        _refuse(options | {"search": search, "count": count}, reason)
        text, verdict, formula, doubt = stated(game, target, grundy=grundy, heaps=heaps, timeout=timeout, memory=memory)
        return Exported(text, target, verdict, formula, None, doubt)
    if not all(text is None or isinstance(text, str) for text in (input, say)):
        raise InputError(phrase('input and say are text, as in input="T: n m", say="First,Second"'))
    if function_only and (input is not None or say is not None):
        raise InputError(phrase("--function-only leaves out the input and output that --input and --say describe"))
    if game.rules.signed:
        raise InputError(phrase("a game with --signed cannot be exported: programs read coordinates from 0"))
    game = game if input is None else without_defaults(game, input)
    if count:
        from nimber.positions.count_programs import count_program

        reason = phrase("does not go with --count, which needs a proved law")
        _refuse({"grundy": grundy, "search": search, "max": max}, reason)
        dialogue = None if function_only else Dialogue(parse_say("{count}" if say is None else say))
        request = Request(game, target, dialogue, False, heaps, None, timeout, memory)
        return count_program(request, input, PROGRAMS[target], **counted)
    words = Say() if say is None else parse_say(say)
    if "grundy" in words.blanks:
        game.rules.require_grundy()
    contest = None if input is None else contest_for(game, input, heaps)
    dialogue = None if function_only else Dialogue(words, contest)
    request = Request(game, target, dialogue, grundy or "grundy" in words.blanks, heaps, max, timeout, memory)
    return _program(request, search=search)


def _refuse(options: dict[str, Any], reason: str) -> None:
    for option, value in options.items():
        if value is not None and value is not False:
            raise InputError(joined(" ", (f"--{option}", reason)))
