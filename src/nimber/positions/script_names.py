"""Which of a script's global names the code that is not run would have changed, and which a function needs."""

from __future__ import annotations

import ast
import dis
import warnings
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from nimber.model.phrases import phrase
from nimber.rules.python.definitions import mentioned, stored
from nimber.rules.python.source import codes_in

_CHANGING = frozenset(
    (
        "append",
        "extend",
        "insert",
        "add",
        "update",
        "pop",
        "remove",
        "discard",
        "clear",
        "sort",
        "reverse",
        "setdefault",
        "appendleft",
        "extendleft",
        "popleft",
        "fill",
    )
)


class Change(NamedTuple):
    name: str
    line: int
    is_rebound: bool
    """Or else its value is changed in place."""


def as_parameter(name: str, value: object) -> str:
    """Advice for a global that has no value. What it holds for now shows whether it is a list."""
    example = "1,3,4" if isinstance(value, list | tuple | set) else "3"
    return phrase("make {name} an argument after a *, to be set by -p {name}={example}", name=name, example=example)


class Names:
    def __init__(self, module: ast.Module) -> None:
        self._definitions: dict[str, ast.stmt] = {}
        for node in module.body:
            match node:
                case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Assign([ast.Name(name)], ast.Lambda()):
                    self._definitions[name] = node
        self._globals = {name: _globals_of(node) for name, node in self._definitions.items()}
        self._made_from: dict[str, set[str]] = {}
        """The definitions in a value such as `partial(moves, m=3)` or `Board()`."""
        for node in module.body:
            match node:
                case ast.Assign([ast.Name(name)], value):
                    self._made_from[name] = _loaded(value) & self._definitions.keys()
        self._changing_methods = _CHANGING.union(*map(_methods_that_change_self, self._definitions.values()))
        self._passed_over: list[ast.stmt] = []
        self._unknown: set[str] = set()
        """Those that a statement which was passed over may have set or changed."""

    def pass_over(self, statement: ast.stmt) -> None:
        self._passed_over.append(statement)
        self._unknown |= self._changed_by(statement)

    def depends_on_input(self, statement: ast.stmt) -> bool:
        """Whether running `statement` may use such a name. Defining a function does not run it."""
        return bool(self._unknown) and not self._unknown.isdisjoint(self._reached(_run_at_once(statement)))

    def from_input(self, function: str) -> tuple[str, int] | None:
        """A name that `function` needs and that the input would have set, with the line that does so."""
        needed = self._reached({function})
        for statement in self._passed_over:
            if names := needed & self._changed_by(statement, apart_from=needed):
                return min(names), statement.lineno
        return None

    def changes_for(self, function: str, statements: Iterable[ast.stmt]) -> Iterator[Change]:
        """What `statements` may do to the names that `function` needs."""
        needed = self._needed_by(function)
        for statement in statements:
            rebound = self._rebound_by(statement, apart_from=needed)
            for name in sorted(needed & self._changed_by(statement, apart_from=needed)):
                yield Change(name, statement.lineno, name in rebound)

    def is_kept_by(self, function: str, name: str) -> bool:
        """Whether `function` changes `name` itself, as it would a cache or a counter."""
        called = self._needed_by(function) & self._definitions.keys()
        return any(name in self._changed_in(each) | _declared(self._definitions[each]) for each in called)

    def _needed_by(self, function: str) -> set[str]:
        return self._reached({function, *self._made_from.get(function, ())})

    def _reached(self, names: Iterable[str]) -> set[str]:
        """These names, and the global names of every function that they lead to."""
        found, pending = set(), list(names)
        while pending:
            if (name := pending.pop()) not in found:
                found.add(name)
                pending += self._globals.get(name, ())
        return found

    def _changed_by(self, statement: ast.stmt, apart_from: Iterable[str] = ()) -> set[str]:
        """What it may set or change, itself or through the functions that it may call, `apart_from` some."""
        names = self._rebound_by(statement, apart_from) | self._changed_in_place(statement)
        return names.union(*map(self._changed_in, self._called_by(statement) - set(apart_from)))

    def _rebound_by(self, statement: ast.stmt, apart_from: Iterable[str]) -> set[str]:
        names = stored([statement], or_changed=False) | _declared(statement)
        match statement:
            case ast.ClassDef(name):
                names.add(name)
            case ast.Import(aliases) | ast.ImportFrom(_, aliases):
                names.update(alias.asname or alias.name.partition(".")[0] for alias in aliases)
        return names.union(*(_declared(self._definitions[x]) for x in self._called_by(statement) - set(apart_from)))

    def _called_by(self, statement: ast.stmt) -> set[str]:
        return self._reached(_run_at_once(statement)) & self._definitions.keys()

    def _changed_in(self, function: str) -> set[str]:
        return self._changed_in_place(self._definitions[function]) & self._globals[function]

    def _changed_in_place(self, code: ast.AST) -> set[str]:
        lent: list[ast.expr] = []
        for node in ast.walk(code):
            match node:
                case ast.Call(ast.Name(name), arguments, keywords):
                    lent += self._changed_arguments(name, arguments, keywords)
        return _edited(code, self._changing_methods).union(filter(None, map(_root, lent)))

    def _changed_arguments(self, name: str, arguments: list[ast.expr], keywords: list[ast.keyword]) -> list[ast.expr]:
        if not isinstance(function := self._definitions.get(name), ast.FunctionDef):
            return arguments[:1] if name in ("heappush", "insort") else []
        given = dict(zip((each.arg for each in function.args.args), arguments, strict=False))
        given |= {keyword.arg: keyword.value for keyword in keywords if keyword.arg}
        changed = stored(function.body)
        return [value for own, value in given.items() if own in changed]


def _declared(code: ast.AST) -> set[str]:
    """The globals that the functions in `code` assign."""
    names: set[str] = set()
    for function in ast.walk(code):
        if isinstance(function, ast.FunctionDef):
            declared = {name for node in ast.walk(function) if isinstance(node, ast.Global) for name in node.names}
            names |= declared & stored(function.body, or_changed=False)
    return names


def _methods_that_change_self(definition: ast.stmt) -> Iterator[str]:
    for method in definition.body if isinstance(definition, ast.ClassDef) else ():
        if isinstance(method, ast.FunctionDef) and _edited(method, _CHANGING) & {"self", "cls"}:
            yield method.name


def _edited(code: ast.AST, methods: Collection[str]) -> set[str]:
    """The names whose items or attributes `code` sets, or on which it calls one of `methods`."""
    changed: list[ast.expr] = []
    for node in ast.walk(code):
        match node:
            case ast.Subscript(whole, _, ast.Store() | ast.Del()) | ast.Attribute(whole, _, ast.Store()):
                changed.append(whole)
            case ast.Call(ast.Attribute(whole, method)) if method in methods:
                changed.append(whole)
    return set(filter(None, map(_root, changed)))


def _root(node: ast.expr) -> str | None:
    """The name in `a`, `a[i][j]` or `a.b`."""
    if isinstance(node, ast.Subscript | ast.Attribute):
        return _root(node.value)
    return node.id if isinstance(node, ast.Name) else None


def _loaded(*nodes: ast.AST) -> set[str]:
    """Less the variables of their comprehensions."""
    inside = [each for node in nodes for each in ast.walk(node)]
    looped = stored(each.target for each in inside if isinstance(each, ast.comprehension))
    names = {each.id for each in inside if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Load)}
    return (names | mentioned(*(each.target for each in inside if isinstance(each, ast.AugAssign)))) - looped


def _run_at_once(statement: ast.stmt) -> set[str]:
    match statement:
        case ast.FunctionDef():
            return _loaded(statement.args, *statement.decorator_list)
        case ast.ClassDef():
            return _loaded(*statement.bases).union(*map(_run_at_once, statement.body))
        case ast.Assign(_, ast.Lambda()):
            return set()
    return _loaded(statement)


def _globals_of(definition: ast.stmt) -> set[str]:
    """The compiler knows which names are a nested function's own, or a comprehension's."""
    with warnings.catch_warnings(action="ignore"):
        code = compile(ast.Module([definition], []), "", "exec", dont_inherit=True)
    steps = (step for each in codes_in(code) for step in dis.get_instructions(each))
    return {step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
