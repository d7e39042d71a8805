"""A game given as a Python function. It is called for the moves, unless it is read and the numbers are large."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from typing import Any

from nimber.model.budget import current
from nimber.model.errors import InputError
from nimber.model.game import Candidate, Parameters, Part, Parts, Ruleset, part_text, value_text
from nimber.model.phrases import joined, phrase, told
from nimber.rules.evaluator import NEGATIVE, TreeGame
from nimber.rules.function_calls import Caller, Metered, depth, frozen, unwatched
from nimber.rules.python.outer import uncached
from nimber.rules.python.reader import Reading, read_function
from nimber.rules.python.signature import Signature, signature_of
from nimber.rules.snapshot import Snapshot
from nimber.rules.steadiness import Steadiness, Unsteady, asked_twice
from nimber.rules.streams import streams_now
from nimber.rules.targets import read_target
from nimber.rules.tree import Rule

_LARGE = 1 << 12


class FunctionGame(Ruleset):
    """`called` says which arguments are the coordinates, and whether they are passed together as one state.

    A function that is read, and takes a string last, is a game on words. Its `letters` say what laws are about:
    the function itself is still called with any value.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        params: Parameters,
        *,
        misere: bool = False,
        signed: bool = False,
        hint: str = "",
        called: Signature | None = None,
    ) -> None:
        """`hint` holds letters that its words are known to have, beside those in its source."""
        self.function, self.misere, self.signed = function, misere, signed
        self.name = getattr(function, "__name__", type(function).__name__)
        self.called = called = called or signature_of(function, self.name, params, on_words=bool(hint))
        self.names, self.rest, self.parameters = called.names, called.rest, called.parameters
        self.state, self.trailing = called.state, called.trailing
        given = {**called.defaults, **params}
        self.params = Snapshot({name: given[name] for name in self.parameters if name in given})
        self.unset = tuple(name for name in self.parameters if name not in given)
        self.set_coordinates = tuple(name for name in called.names if name in params)
        """Those that were given a value as if they were parameters."""
        self._keep_defaults(given)
        self._streams = streams_now()
        self._reading, self._why = self._read(), ""
        self._tree: TreeGame | None = None
        if self.rest is None and called.state is None:
            self.letters = _letters(self._reading.rule, hint)
        if self.letters is not None:
            self.names, self.rest = self.names[:-1], self.names[-1]
        self._build_tree()
        # What is read has no need of its cache, in which other code may have changed a list.
        runs: Any = function if self._tree is None else uncached(function)
        watches = called.stands_for_lists or (called.state is not None and called.is_guess and self._tree is None)
        self._caller = Caller(runs, self.name, called, dict(self.params), watches=watches)
        self._work: object = None
        self._steadiness: Steadiness | None = None

    def _keep_defaults(self, given: Parameters) -> None:
        """A default that is an iterator is used up now, and the function may be needed again."""
        for name, default in (defaults := getattr(self.function, "__kwdefaults__", None) or {}).items():
            if isinstance(default, Iterator) and default is given.get(name):
                defaults[name] = self.params[name]

    def __getstate__(self) -> dict[str, Any]:
        """A copy reads the function again."""
        options = {"misere": self.misere, "signed": self.signed, "hint": self.letters or "", "called": self.called}
        return {"function": self.function, "params": dict(self.params), **options, "oracles": self.oracles}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.oracles = state.pop("oracles")
        FunctionGame.__init__(self, **state)

    def _read(self) -> Reading:
        sets = [name for name, value in self.params.items() if isinstance(value, set | frozenset)]
        return read_function(self.function, self.called, sets, signed=self.signed)

    def _build_tree(self) -> None:
        rule, self._tree, self._why = self._reading.rule, None, self._reading.why
        if rule is None:
            return
        if rule.letters is not None and self.letters is not None and set(rule.letters) <= set(self.letters):
            rule = rule._replace(letters=self.letters)
        elif rule.letters is not None or self.letters is not None:
            word = rule.rest or self.rest
            self._why = phrase(
                "its source does not show all the letters of {word}: give them, as in --start '{start}'",
                word=word,
                start=f'{word} of "ab" -> {word}',
            )
            return
        try:
            self._tree = TreeGame(rule, self.name, self.params, misere=self.misere, signed=self.signed)
        except InputError as error:  # A parameter is not made of integers.
            self._why = told(error)

    @property
    def tree(self) -> TreeGame | None:
        """The same game as a rule tree, or None if the function is opaque."""
        if self._reading.stale():
            self._reading = self._read()
            self._build_tree()
        return self._tree

    @property
    def opacity(self) -> str:
        if self.tree is not None:
            return ""
        return phrase("the function {name} is opaque, since {why}", name=self.name, why=self._why)

    def with_params(self, params: Parameters) -> FunctionGame:
        return self.changed(params, self.called, self.letters or "")

    def changed(self, params: Parameters, called: Signature, hint: str = "") -> FunctionGame:
        """The same function with more parameters, or called in another way."""
        options = {"misere": self.misere, "signed": self.signed}
        return FunctionGame(self.function, {**self.params, **params}, hint=hint, called=called, **options)

    def require_numbers(self) -> None:
        name = self.called.argument
        if self.called.kind is str and self.letters is None:
            reason = phrase("{name} is a word, and {opacity}", name=name, opacity=self.opacity)
            if "--start" not in self.opacity:
                advice = phrase("Name the words, as in --start '{start}'", start=f'{name} of "ab" -> {name}')
                reason = joined(". ", (reason, advice))
            raise InputError(reason)
        if self.called.kind in (set, frozenset):
            reason = phrase(
                "{name} is a set, and tables and laws are of numbers, lists and words: make it a sorted tuple",
                name=name,
            )
            raise InputError(reason)

    def fault(self, part: Part) -> str | None:
        if not self.signed and any(isinstance(value, int) and value < 0 for value in part):
            return NEGATIVE
        return None

    def wraps_its_targets(self, state: tuple[Any, ...]) -> bool | None:
        """Whether, given this tuple, the function gives each new state as the one coordinate of a part.

        None if it gives no target there.
        """
        if self.state is not None and self.tree is not None:
            return False
        caller = Caller(self.function, self.name, self.called.holding(None), dict(self.params))
        may_leave_tuples = self.called.kind is None and len(state) != 1

        def is_wrapped(part: Any) -> bool:
            return isinstance(part, tuple) and len(part) == 1 and (may_leave_tuples or depth(part) > depth(state))

        def verdicts() -> Iterator[tuple[Any, bool]]:
            for target in caller.yielded((state,), Metered(self._streams.quiet)):
                is_sum_of_wrapped = isinstance(target, list) and all(map(is_wrapped, target))
                if target != []:
                    yield (
                        frozen(target),
                        is_sum_of_wrapped or is_wrapped(target) or not isinstance(target, tuple | list),
                    )

        try:
            found, _ = asked_twice(verdicts, caller.text((state,)), lambda pair: value_text(pair[0]))
        except Unsteady:
            raise
        except (InputError, TypeError):  # The search will name the fault.
            return None
        return all(verdict for _, verdict in found) if found else None

    def _asked(self, part: Part, streams: AbstractContextManager[None]) -> Iterator[Parts]:
        is_state, is_set = self.called.state is not None, self.called.kind in (set, frozenset)
        for target in self._caller.yielded(part, streams):
            try:
                if is_state:
                    target = self._as_states(part, target)
                elif self.called.stands_for_lists:
                    target = unwatched(target)
                elif is_set and type(target) is set:
                    target = frozenset(target)
                elif hasattr(target, "_fields") and self.one_coordinate and type(target) is type(part[0]):
                    target = (target,)  # A named tuple as the state.
                parts = read_target(self, target, integers=False)
            except ValueError as error:
                reason = phrase("at the position {position}: {reason}", position=part_text(part), reason=error)
                raise InputError(joined(". ", filter(None, (reason, self._if_too_short(target))))) from None
            yield parts

    def _if_too_short(self, target: Any) -> str:
        length = len(target) if isinstance(target, tuple) else 1
        if self.called.argument or isinstance(target, list) or not 0 < length < len(self.called.names):
            return ""
        return self.called.with_star_before(self.called.names[length:])

    def _as_states(self, part: Part, target: Any) -> Any:
        """A list is a sum only if its items are states themselves."""
        if not isinstance(target, tuple | list):
            reason = phrase(
                "the target {target} is not a tuple or a list, as {name} is",
                target=value_text(target),
                name=self.called.argument,
            )
            raise ValueError(reason)
        if not isinstance(target, list):
            is_sum = False
        elif self._tree is not None:
            is_sum = self._reading.sums
        else:
            is_sum = bool(part) and depth(target) > depth(part) and all(isinstance(x, tuple | list) for x in target)
        return list(map(frozen, target)) if is_sum else frozen(target)

    def _begin_work(self) -> None:
        """Between two pieces of work, the user may change what the function depends on."""
        self.require_parameters()
        if (work := current().work) is not self._work or work is None:
            self._work = work
            self._steadiness = Steadiness(self._sampled, self._caller.text) if self.tree is None else None

    def _sampled(self, part: Part) -> Iterator[Parts]:
        return self._asked(part, Metered(self._streams.quiet) if _is_large(part) else self._streams.quiet)

    def _rule_at(self, part: Part) -> TreeGame | None:
        """The rule, where it must stand in: it gives one target at a time, and the function may first list them all."""
        if self._tree is None or not _is_large(part):
            return None
        numbers = part if self.letters is None else part[:-1]
        is_word = self.letters is None or (isinstance(part[-1], str) and not part[-1].strip(self.letters))
        return self._tree if is_word and all(type(value) is int for value in numbers) else None

    def _targets(self, part: Part) -> Iterator[Parts]:
        budget, targets = current(), self._asked(part, self._streams.usual)
        for parts in targets if self._steadiness is None else self._steadiness.watched(part, targets):
            budget.tick()
            yield parts

    def moves(self, part: Part) -> Iterator[Parts]:
        self._begin_work()
        if (rule := self._rule_at(part)) is not None:
            return rule.moves(part)
        return (parts for parts in self._targets(part) if not any(map(self.fault, parts)))

    def candidates(self, part: Part) -> Iterator[Candidate]:
        self._begin_work()
        if (rule := self._rule_at(part)) is not None:
            return (Candidate(each.result, None, {}, each.dropped) for each in rule.candidates(part))
        faults = ((parts, next(filter(None, map(self.fault, parts)), None)) for parts in self._targets(part))
        return (Candidate(parts, None, {}, fault) for parts, fault in faults)


def _is_large(part: Part) -> bool:
    return any(type(value) is int and not -_LARGE < value < _LARGE for value in part)


def _letters(rule: Rule | None, hint: str) -> str | None:
    """One letter in the source is only what the function looks for: it says nothing of the others."""
    if rule is None or rule.letters is None or (not hint and len(rule.letters) < 2):
        return None
    letters = "".join(dict.fromkeys(hint + rule.letters))
    if not letters.isprintable() or re.search(r"""[\s"'\\]""", letters):
        return None
    return letters
