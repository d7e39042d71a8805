"""The statements of a function as clauses: one for each way to reach a `yield` or a `return`."""

from __future__ import annotations

import ast
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field

from nimber.model.phrases import phrase
from nimber.rules.python.breaks import Steps, without_break
from nimber.rules.python.calls import is_iterator, require_consumed
from nimber.rules.python.collecting import unwrapped
from nimber.rules.python.counters import counting
from nimber.rules.python.definitions import Definition, changed_list, mentioned, own_nodes, stored
from nimber.rules.python.expressions import Expressions, Scope
from nimber.rules.python.lists import changes, private_lists
from nimber.rules.python.opaque import Opaque, blaming
from nimber.rules.python.undoing import is_restored
from nimber.rules.ranks import rank, ranks_after
from nimber.rules.tree import (
    Clause,
    Comprehension,
    Expr,
    For,
    If,
    Name,
    Num,
    Op,
    Step,
    free_names,
    fresh_name,
    op,
    walk,
)

MAX_CLAUSES = 256

Targets = Callable[[ast.Call, Scope], list[Clause] | None]
"""The clauses for what a call of another of the user's functions gives; None for any other call."""


@dataclass
class _Turn:
    """The steps that lead to each end of a turn of a loop."""

    ends: list[Steps] = field(default_factory=list)
    breaks: list[Steps] = field(default_factory=list)


class Statements:
    """`steps` are the loops and guards around a statement, and `scope` the names that have values there."""

    def __init__(
        self,
        function: Definition,
        body: Sequence[ast.stmt],
        expressions: Expressions,
        targets: Targets,
        ranks: dict[str, int],
        shared: Collection[str],
        *,
        any_order: bool = True,
    ) -> None:
        """`expressions.lists` are the arguments that are new lists, and gains the lists that `body` changes.

        `shared` arguments may be lists that others hold too. With `any_order`, the clauses may give the items in
        another order than Python does, and with other repeats.
        """
        self._function, self._expressions, self._targets = function, expressions, targets
        self._read, self._ranks, self._shared, self._any_order = expressions.read, ranks, shared, any_order
        self._changed = private_lists(body, function.bound_to, expressions.lists)
        lent = {name for name in function.arguments - expressions.lists if not _is_first_assigned(name, body)}
        for node in own_nodes(body):
            if (name := changed_list(node)) and (name in lent or name not in function.locals):
                reason = phrase("may change {name}, which is not a new list of the function's own", name=name)
                raise Opaque(reason, node)
        expressions.lists = (expressions.lists - stored(body, or_changed=False)) | self._changed
        self._blocks = 0

    def block(
        self, body: Sequence[ast.stmt], steps: Steps, scope: Scope, turn: _Turn | None = None
    ) -> Iterator[Clause]:
        self._blocks += 1
        if self._blocks > 4 * MAX_CLAUSES:
            raise Opaque(phrase("has too many branches"))
        for index, node in enumerate(body):
            with blaming(node):
                match node:
                    case ast.Expr(ast.Yield(value)) if value is not None:
                        yield self._clause(self._read(value, scope), steps)
                    case ast.Expr(ast.YieldFrom(value)):
                        yield from self._collection(value, steps, scope)
                    case ast.Continue():
                        break
                    case ast.Break() if turn is not None:
                        turn.breaks.append(steps)
                        break
                    case ast.Return(value):
                        if turn is not None:
                            raise Opaque(phrase("returns from inside a loop"))
                        if value is not None and not (isinstance(value, ast.Constant) and value.value is None):
                            yield from self._collection(value, steps, scope)
                        return
                    case ast.For(target, values, inner, []):
                        yield from self._for(target, values, inner, steps, scope)
                        scope -= stored([target])
                    case ast.While(test, inner, []):
                        before, loop = counting(test, inner, steps, self._expressions, scope)
                        is_just_set = index and isinstance(body[index - 1], ast.Assign)
                        needed = steps[:-1] if is_just_set and _only_starts(steps[-1], loop) else steps
                        yield from self._loop([loop], inner[:-1], needed + before, scope)
                        scope -= set(loop.names)
                    case ast.If(test, then, otherwise):
                        guard = self._read(test, scope)
                        require_consumed(guard)
                        jumps = any(isinstance(n, ast.Return | ast.Continue | ast.Break) for n in own_nodes([node]))
                        forks = jumps or bool(stored([node]))
                        after, its_turn = (body[index + 1 :], turn) if forks else ([], None)
                        for holds, branch in ((guard, then), (op("not", guard), otherwise)):
                            yield from self.block([*branch, *after], (*steps, If(holds)), scope, its_turn)
                        if forks:
                            return
                    case _:
                        steps, scope = self.assigned(node, steps, scope)
        if turn is not None:
            turn.ends.append(steps)

    def assigned(self, node: ast.stmt, steps: Steps, scope: Scope) -> tuple[Steps, Scope]:
        """The steps and the scope after a statement that only gives names their values."""
        match node:
            case ast.Assign() | ast.AugAssign() | ast.Delete() | ast.Expr() if any(map(changed_list, ast.walk(node))):
                ranks, taken = ranks_after(steps, self._ranks), self._expressions.taken
                lets = tuple(changes(node, lambda each: self._read(each, scope), self._changed, ranks, taken))
                require_consumed(Num(0), *lets)
                return steps + lets, scope
            case ast.Assign([target], value) | ast.AnnAssign(target, _, value) if value is not None:
                return self._assign(target, self._read(value, scope), steps, scope)
            case ast.AugAssign(ast.Name(name) as target, operator, value):
                total = self._read(ast.BinOp(ast.Name(name), operator, value), scope)
                adds_a_number = isinstance(operator, ast.Add) and isinstance(value, ast.Constant)
                is_sequence = rank(total, ranks_after(steps, self._ranks)) > 0 and not adds_a_number
                if is_sequence and name in self._maybe_lists(steps):
                    reason = phrase("may change the list {name} in place, and so under its other names too", name=name)
                    raise Opaque(reason)
                return self._assign(target, total, steps, scope)
            case ast.Delete(targets) if all(isinstance(target, ast.Name) for target in targets):
                return steps, scope - stored(targets)
            case ast.Assign([ast.Subscript(), *_]) | ast.AugAssign(ast.Subscript()):
                raise Opaque(phrase("changes a list inside another value"))
            case ast.Expr(ast.Call(callee)):
                raise Opaque(phrase("calls {name} for its effect", name=ast.unparse(callee)))
            case ast.For() | ast.While():
                raise Opaque(phrase("is a loop of a kind that rules lack"))
        raise Opaque(phrase("is a statement of a kind that rules lack"))

    def _assign(self, target: ast.expr, value: Expr, steps: Steps, scope: Scope) -> tuple[Steps, Scope]:
        if is_iterator(value):
            raise Opaque(phrase("keeps an iterator, which its first loop would use up"))
        require_consumed(value)
        loop = self._expressions.loop(target, op("()", value))._replace(is_let=bool(self._changed))
        return (*steps, loop), scope.union(loop.names)

    def _maybe_lists(self, steps: Steps) -> set[str]:
        names = {*self._shared, *self._expressions.lists}
        for step in steps:
            if isinstance(step, For) and (_has_list(step.values) or names & free_names(step.values)):
                names.update(step.names)
        return names

    @staticmethod
    def _clause(target: Expr, steps: Steps) -> Clause:
        require_consumed(target, *steps)
        return Clause(target, steps)

    # Loops

    def _for(
        self, target: ast.expr, values: ast.expr, body: Sequence[ast.stmt], steps: Steps, scope: Scope
    ) -> Iterator[Clause]:
        may_break = any(isinstance(node, ast.Break) for node in own_nodes(body))
        clauses = None
        if isinstance(values, ast.Call) and self._any_order and not may_break:
            clauses = self._targets(values, scope)
        if clauses is None:
            sequences = [self._read(values, scope)]
        else:  # The order of the turns cannot matter, so each way to an item has its own loop.
            sequences = [Comprehension(item, way, is_list=True) if way else op("()", item) for item, way in clauses]
        for items in sequences:
            may_be_lazy = clauses is not None or any(
                isinstance(n, Comprehension) and not n.is_list for n in walk(items)
            )
            if may_be_lazy and (seen := stored([target]) & free_names(items)):
                raise Opaque(phrase("changes {name} while a generator may still look at it", name=min(seen)))
            yield from self._loop(self._expressions.loops(target, items), body, steps, scope)

    def _loop(self, loops: Sequence[For], body: Sequence[ast.stmt], steps: Steps, scope: Scope) -> Iterator[Clause]:
        require_consumed(Num(0), *loops)
        looped = {name for loop in loops for name in loop.names}
        carried = stored(body) & (scope - looped)
        if assigned := carried & stored(body, or_changed=False):
            raise _carrying(min(assigned), body)
        turn, start = _Turn(), len(steps) + len(loops)
        clauses = list(self.block(body, (*steps, *loops), scope | looped, turn))
        for name in sorted(carried):
            if not all(is_restored(name, end, start) for end in turn.ends):
                raise _carrying(name, body)
        if turn.breaks:
            require_consumed(op("tuple", loops[0].values))
            breaks, others = [each[start:] for each in turn.breaks], [each.steps[start:] for each in clauses]
            head = without_break(loops, breaks, others, self._expressions.taken, self._expressions.parameters)
            self._expressions.taken.update(name for step in head if isinstance(step, For) for name in step.names)
            clauses = [Clause(each.target, (*steps, *head, *each.steps[start:])) for each in clauses]
        yield from clauses

    # Collections of targets

    def _collection(self, node: ast.expr, steps: Steps, scope: Scope) -> Iterator[Clause]:
        """The clauses for a collection of targets."""
        if self._any_order and unwrapped(node, self._function) is not node:
            yield from self._collection(unwrapped(node, self._function), steps, scope)
            return
        match node:
            case ast.List(items) | ast.Tuple(items) if not any(isinstance(i, ast.Starred) for i in items):
                yield from (self._clause(self._read(item, scope), steps) for item in items)
            case ast.Set(items) if self._any_order:
                yield from self._collection(ast.List(items), steps, scope)
            case ast.SetComp(item, loops) if self._any_order:
                yield from self._collection(ast.ListComp(item, loops), steps, scope)
            case ast.Call(callee, [], []) if any(self._function.bound_to(callee, scope) is x for x in (list, set)):
                pass
            case ast.BinOp(left, ast.Add(), right) if isinstance(right, ast.List | ast.ListComp):
                yield from self._collection(left, steps, scope)
                yield from self._collection(right, steps, scope)
            case ast.BinOp(left, ast.BitOr(), right) if self._any_order and isinstance(right, ast.Set | ast.SetComp):
                yield from self._collection(left, steps, scope)
                yield from self._collection(right, steps, scope)
            case ast.IfExp(test, then, otherwise):
                guard = self._read(test, scope)
                yield from self._collection(then, (*steps, If(guard)), scope)
                yield from self._collection(otherwise, (*steps, If(op("not", guard))), scope)
            case ast.Call() if self._any_order and (clauses := self._targets(node, scope)) is not None:
                yield from (self._clause(clause.target, steps + clause.steps) for clause in clauses)
            case _:
                values = self._read(node, scope)
                if isinstance(values, Comprehension):
                    yield self._clause(values.item, steps + values.steps)
                else:
                    name = fresh_name("target_", self._expressions.taken)
                    yield self._clause(Name(name), (*steps, For((name,), values)))


def _is_first_assigned(name: str, body: Sequence[ast.stmt]) -> bool:
    """As in `h = list(h)`, before any other use."""
    match next((node for node in body if name in mentioned(node)), None):
        case ast.Assign([ast.Name(target)]):
            return target == name
    return False


def _has_list(values: Expr) -> bool:
    return any(isinstance(n, Comprehension) or (isinstance(n, Op) and n.op in ("[]", "sorted")) for n in walk(values))


def _only_starts(step: Step, loop: For) -> bool:
    """Whether `step` gives the counter of a `while` its first value, which `loop` has no need of."""
    return isinstance(step, For) and step.names == loop.names and loop.names[0] not in free_names(loop.values)


def _carrying(name: str, body: Sequence[ast.stmt]) -> Opaque:
    simple = (node for node in own_nodes(body) if isinstance(node, ast.stmt) and not hasattr(node, "body"))
    culprit = next((node for node in simple if name in stored([node])), None)
    return Opaque(phrase("carries {name} from one turn of a loop to the next", name=name), culprit)
