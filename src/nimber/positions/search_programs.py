"""The program that holds the moves of a rule: for a memoised search, or to try a law after each of them."""

from __future__ import annotations

from collections.abc import Sequence

from nimber.export.lists import cpp as list_cpp
from nimber.export.lists import python as list_python
from nimber.export.lists.plan import Function, Signature, list_law_lines, list_warning
from nimber.export.search import cpp, python
from nimber.export.search.head import search_header
from nimber.export.search.openings import heaps_of, opening_of
from nimber.export.search.plan import SearchPlan, search_plan
from nimber.export.text import formula_lines, warning
from nimber.laws.law import Checked, ProvedLaw, Unknown
from nimber.laws.lists import UnknownList
from nimber.model.budget import Budget
from nimber.model.errors import InputError, UndecidedError
from nimber.model.phrases import joined, phrase
from nimber.positions.requests import Exported, Request, or_search
from nimber.proof.list_statement import ListStatement
from nimber.proof.statement import Statement
from nimber.rules.binding import sequence_names
from nimber.rules.evaluator import TreeGame, tree_of
from nimber.rules.family import Family
from nimber.rules.list_family import ListFamily
from nimber.rules.tree import Expr, Rule
from nimber.solver.finding import find_law
from nimber.solver.list_laws import find_list_law

_TARGETS = {"cpp": (list_cpp.can_write, cpp.program), "python": (list_python.can_write, python.program)}
TRIES_EACH_MOVE = phrase("the program finds its moves by trying them one by one, so its time grows with their number")


def _opening(request: Request) -> Rule:
    """What a line or a part of a case holds, and where it opens."""
    game, heaps = request.game, request.heaps
    if (contest := request.contest) is not None:
        is_short = contest.binding.rest is None and len(contest.binding.coordinates) < len(game.rules.names)
        return opening_of(game.rules, game.start or (game.opening if is_short else None), None)
    opening = opening_of(game.rules, game.start, game.arity)
    if heaps is None:
        return opening
    if len(opening.names) != 1 or opening.rest is not None:
        raise InputError(
            phrase("--heaps needs a game of one coordinate, not ({names})", names=", ".join(opening.bound))
        )
    game.family(heaps)
    return heaps_of(opening, game.rules, heaps)


def _planned(request: Request, *, draws: bool) -> tuple[TreeGame, SearchPlan]:
    if (tree := tree_of(request.game.rules)) is None:
        reason = request.game.rules.opacity
        if request.say.needs_moves:
            raise InputError(phrase("an opaque Python function cannot print its moves: {reason}", reason=reason))
        raise InputError(phrase("an opaque Python function cannot be exported as a search: {reason}", reason=reason))
    if tree.on is not None and tree.shape is None:
        tree.require_parameters()
    if request.grundy:
        tree.require_grundy()
    lists = frozenset(name for name in tree.unset if request.contest and request.field(name).count is not None)
    for name in tree.unset:
        if name in sequence_names(tree.rule) and name not in lists:
            raise InputError(
                phrase(
                    "the parameter {name} is a sequence: set it with -p {name}=1,3,4, or read it from the field "
                    "{name}[k] of --input",
                    name=name,
                )
            )

    def can_test(signature: Signature, test: Expr) -> bool:
        can_write = _TARGETS[request.target][0]
        return request.dialogue is not None and signature.is_quick(test) and can_write(signature, test)

    adds = tree.algebra.has_grundy and not draws
    replies = request.say.needs_moves or draws or (request.reads_sums and not adds)
    many = replies and (request.reads_sums or (request.grundy and request.contest is None))
    grundy = request.grundy or (request.reads_sums and adds)
    plan = search_plan(tree, _opening(request), lists, can_test, grundy=grundy, draws=draws, many=many)
    return tree, plan._replace(replying=request.replying(plan.algebra, has_draws=draws) if replies else None)


def _written(request: Request, tree: TreeGame, plan: SearchPlan, law: Sequence[str] = ()) -> str:
    header = search_header(tree, request.game.start, plan, request.target, request.dialogue, law)
    return _TARGETS[request.target][1](plan, header, request.dialogue)


def search_program(request: Request) -> Exported:
    draws = request.say.draw is not None
    if draws and request.grundy:
        raise InputError(
            phrase("a game with draws has no Grundy values: leave out either those, or the answer for a draw")
        )
    with Budget(None, request.memory):
        return Exported(_written(request, *_planned(request, draws=draws)), request.target, "unknown", None, None, None)


def moves_by_law(request: Request) -> Exported:
    """The law must be one of the game's own positions, for a move may leave the openings."""
    with Budget(None, request.memory):
        tree, plan = _planned(request, draws=False)
    if plan.whole:
        raise InputError(or_search(phrase("moves lead to sums whose parts do not add by xor, so no law decides them")))
    rules = request.game.rules
    with Budget(request.timeout, request.memory):
        finding = (
            find_law(Statement(Family(rules), grundy=plan.values))
            if rules.rest is None
            else find_list_law(ListStatement(ListFamily(rules), grundy=plan.values))
        )
    if isinstance(finding, Unknown | UnknownList) or finding.shown is None:
        why = finding.note if isinstance(finding, Unknown | UnknownList) else phrase("it has no formula")
        failure = phrase("no law was found for the positions after a move: {reason}", reason=why)
        raise UndecidedError(or_search(failure))
    law = Function("grundy" if plan.values else "is_p", finding.shown.tree, is_test=not plan.values)
    if isinstance(finding, ProvedLaw | Checked):
        about, doubt = formula_lines(finding), warning(finding)
    else:
        about, doubt = list_law_lines(finding), list_warning(finding)
        plan = plan._replace(entry=plan.entry._replace(least=finding.least))
    with Budget(None, request.memory):
        code = _written(request, tree, plan._replace(law=law), about)
    doubts = joined("; ", filter(None, [doubt, TRIES_EACH_MOVE]))
    return Exported(code, request.target, finding.verdict, finding.shown.text, None, doubts)
