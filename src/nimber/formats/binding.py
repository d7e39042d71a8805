"""Which fields of an input format make the positions of a game, and which set its parameters.

A field is named after a coordinate or a parameter, in any order. A name that starts with `_` is ignored.

    k; h[k]               a list is the parameter that it is named after, or else the heaps of a sum, or the `*h`
    k; a[k]; b[k]         parallel lists are named after coordinates, and make a sum of k parts
    k; (a b)[k]           so does a group of numbers, or of words. For a `*h`, both give its items row by row
    k q; (h[k])[q]        each round of a group that holds a list, or just one number, is a position of its own
    (a b)[each q]         `each` and `sum` say outright which is meant
    r c; (h[c])[sum r]    the heaps of all the rounds are one sum

>>> from nimber.formats.schema import parse_schema
>>> binding = bind(parse_schema("T: k m; h[k]=1..1e9"), ("n",), parameters=("m",))
>>> binding.parts({"k": 2, "m": 3, "h": [4, 5]}), binding.params({"k": 2, "m": 3, "h": [4, 5]})
(((4,), (5,)), {'m': 3})
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from itertools import chain, repeat
from typing import NamedTuple

from nimber.formats.schema import Case, Field, Schema, every_field
from nimber.model.errors import InputError
from nimber.model.game import Part, Parts, header_text
from nimber.model.phrases import joined, phrase


class Binding(NamedTuple):
    """A part is the fields `coordinates`, and then the list `rest`, or with `letters` that word.

    A position is one part, unless `heaps` names a list or a group: it then has a part for each item or round, and a
    coordinate that is a list gives each part one of its items. With `items`, the list of a part is made of those
    fields in turn, which are the parallel lists that start with `rest`, or the numbers of the group `rest`.

    A case is one position, unless `queries` names a group, each of whose rounds is one.
    """

    coordinates: tuple[str, ...]
    rest: str | None
    heaps: str | None
    parameters: tuple[str, ...]
    letters: str | None = None
    queries: str | None = None
    items: tuple[str, ...] = ()

    def marked(self, schema: Schema) -> Schema:
        """`schema`, in which the field of the word has its letters."""

        def marked(field: Field) -> Field:
            letters = self.letters if field.name == self.rest else field.letters
            return field._replace(letters=letters, fields=tuple(map(marked, field.fields)))

        return schema._replace(fields=tuple(map(marked, schema.fields)))

    def positions(self, case: Case) -> list[Case]:
        """Each has the fields of its round, and those of the header."""
        return [case] if self.queries is None else [case | query for query in case[self.queries]]

    def parts(self, position: Case) -> Parts:
        if self.heaps is None:
            return (self._part(position),)
        if self.heaps in self.coordinates:
            return self._parts(position)
        return tuple(part for row in position[self.heaps] for part in self._parts(position | row))

    def _parts(self, case: Case) -> Parts:
        values = [case[name] for name in self.coordinates]
        if not any(isinstance(value, list) for value in values):
            return (self._part(case),)
        return tuple(zip(*(value if isinstance(value, list) else repeat(value) for value in values), strict=False))

    def _part(self, case: Case) -> Part:
        numbers = tuple(case[name] for name in self.coordinates)
        if self.rest is None:
            return numbers
        if self.letters is not None:
            return (*numbers, case[self.rest])
        return (*numbers, *(self._interleaved(case, self.rest) if self.items else case[self.rest]))

    def _interleaved(self, case: Case, rest: str) -> Iterator[int]:
        if rest in self.items:
            return chain.from_iterable(zip(*(case[name] for name in self.items), strict=True))
        return (row[name] for row in case[rest] for name in self.items)

    def params(self, case: Case) -> dict[str, int | tuple[int, ...]]:
        return {name: tuple(case[name]) if isinstance(case[name], list) else case[name] for name in self.parameters}


def bind(
    schema: Schema,
    names: Sequence[str],
    rest: str | None = None,
    parameters: Sequence[str] = (),
    *,
    fewest: int | None = None,
    letters: str | None = None,
) -> Binding:
    """How a case gives positions of a game with the coordinates `names` (then `*rest`) and `parameters`.

    If the game has an opening that needs only its first coordinates, `fewest` says how many. With `letters`, `rest`
    is a word. Whether each parameter ends up with exactly one value is for the caller to check.
    """
    hidden = (*names, rest)  # A name of --start hides a parameter.
    return _Binder(schema, names, rest, [name for name in parameters if name not in hidden], fewest, letters).binding()


class _Binder:
    def __init__(
        self,
        schema: Schema,
        names: Sequence[str],
        rest: str | None,
        parameters: Sequence[str],
        fewest: int | None,
        letters: str | None,
    ) -> None:
        self._schema, self._names, self._rest, self._parameters = schema, tuple(names), rest, parameters
        self._fewest, self._letters = fewest, letters
        self._word = None if letters is None else rest
        self._signature = header_text(names, rest, letters)
        self._fields = list(every_field(schema.fields))
        self._counts = {field.count for field in self._fields}
        self._bounds = {bound for field in self._fields for bound in (field.low, field.high)}

    def binding(self) -> Binding:
        for name in self._parameters:
            if name in self._counts:
                raise InputError(
                    phrase(
                        "--input: {name} is the length of a list and a parameter of the game: rename the length",
                        name=name,
                    )
                )
        if self._word is not None:
            self._check_word()
        fields, queries = self._of_a_position()
        given = tuple(name for name in self._parameters if any(field.name == name for field in fields))
        fields = [field for field in fields if field.name not in given]
        groups = [field for field in fields if field.fields]
        if len(groups) > 1 or any(map(self._holds_positions, groups)):
            raise InputError(phrase("--input: a position has at most one group, whose rounds are its parts"))
        in_rounds = {field.name for group in (*groups, *queries) for field in group.fields}
        binding = self._with_group(fields, groups[0], in_rounds) if groups else self._plain(fields, in_rounds)
        return binding._replace(parameters=given, queries=queries[0].name if queries else None)

    def _is_used(self, field: Field) -> bool:
        if field.fields:
            return any(self._is_used(inner) and not self._only_measures(inner) for inner in field.fields)
        return self._is_the_games(field) or not field.name.startswith("_")

    def _is_the_games(self, field: Field) -> bool:
        return field.name in (*self._names, self._rest, *self._parameters)

    def _only_measures(self, field: Field) -> bool:
        return (field.name in self._counts or field.name in self._bounds) and not self._is_the_games(field)

    def _is_list(self, field: Field) -> bool:
        return field.count is not None and not field.fields and field.name != self._word

    def _holds_positions(self, group: Field) -> bool:
        if group.role is not None:
            return group.role == "each"
        first, *others = group.fields
        is_one_number = not others and first.name != self._word and (self._rest is None or self._is_the_games(first))
        return is_one_number or any(inner.fields or self._is_list(inner) for inner in group.fields)

    def _of_a_position(self) -> tuple[list[Field], list[Field]]:
        """The fields in use, and the group of positions if there is one. Its own fields stand in its place."""
        *header, last = self._schema.fields
        if any(field.fields and self._is_used(field) and self._holds_positions(field) for field in header):
            raise InputError(
                phrase(
                    "--input: a group of positions comes last in its case. For a sum of parts, write it like "
                    "(h[k])[sum q]"
                )
            )
        if last.fields and self._is_used(last) and self._holds_positions(last):
            return list(filter(self._is_used, (*header, *last.fields))), [last]
        return list(filter(self._is_used, self._schema.fields)), []

    def _with_group(self, fields: list[Field], group: Field, in_rounds: Collection[str]) -> Binding:
        outer = [field for field in fields if field is not group]
        inner = list(filter(self._is_used, group.fields))
        for field in inner:
            if field.fields:
                raise InputError(
                    phrase("--input: the parts of a sum hold numbers, a list or a word, and no further group")
                )
            if field.name in self._parameters:
                raise shared_parameter(field.name)
        is_numbers = all(field.count is None and field.name not in self._names for field in inner)
        has_list = any(map(self._is_list, outer))
        if self._rest is not None and self._word is None and is_numbers and not has_list and group.role is None:
            return Binding(self._coordinates(outer), group.name, None, (), items=tuple(field.name for field in inner))
        binding = self._plain([*outer, *inner], in_rounds)
        are_lists = (self._is_list(field) for field in inner if field.name in binding.coordinates)
        is_matrix = any(field.name == binding.heaps for field in inner) and all(are_lists) and not has_list
        if (binding.heaps is not None and not is_matrix) or binding.items:
            raise self._no_place(binding.heaps or binding.items[-1])
        return binding._replace(heaps=group.name)

    def _plain(self, fields: list[Field], in_rounds: Collection[str]) -> Binding:
        """For numbers, lists and a word."""
        lists = list(filter(self._is_list, fields))
        numbers = [field for field in fields if field.count is None and field.name != self._word]
        if lists and self._word is not None:
            raise self._no_place(lists[-1].name)
        if self._word is not None:
            return Binding(self._coordinates(numbers), self._word, None, (), self._letters)
        if self._rest is None:
            return self._of_numbers(numbers, lists, in_rounds)
        coordinates = self._coordinates(numbers)
        if not lists:
            rest = self._rest
            raise InputError(
                phrase('--input has no list for *{rest}: write it like "k {rest}[k]" or "{rest}[3]"', rest=rest)
            )
        _require_parallel(lists)
        items = tuple(field.name for field in lists) if len(lists) > 1 else ()
        return Binding(coordinates, lists[0].name, None, (), items=items)

    def _of_numbers(self, numbers: list[Field], lists: list[Field], in_rounds: Collection[str]) -> Binding:
        """For a game of a fixed few numbers. Where one is enough, a list or a round may call it as it likes."""
        takes_one = len(self._names) == 1 or self._fewest == 1
        if takes_one and len(lists) == 1 and (len(self._names) == 1 or lists[0].name not in self._names):
            self._refuse_unused(numbers, (), phrase("{name} holds the heaps", name=lists[0].name))
            return Binding((lists[0].name,), None, lists[0].name, ())
        if takes_one and not lists and not any(field.name in self._names for field in numbers):
            spare = [field.name for field in numbers if field.name in in_rounds and field.name not in self._counts]
            if len(spare) == 1:
                self._refuse_unused(numbers, spare)
                return Binding((spare[0],), None, None, ())
        for field in lists:
            if field.name not in self._names:
                raise self._no_place(field.name)
        _require_parallel(lists)
        return Binding(self._coordinates([*numbers, *lists]), None, lists[0].name if lists else None, ())

    def _coordinates(self, fields: Sequence[Field]) -> tuple[str, ...]:
        found = tuple(name for name in self._names if any(field.name == name for field in fields))
        self._refuse_unused(fields, found)
        if found != self._names and (not self._fewest or found != self._names[: self._fewest]):
            missing = next(name for name in self._names if name not in found)
            raise InputError(
                phrase(
                    "--input has no field for the coordinate {missing} of the game ({signature})",
                    missing=missing,
                    signature=self._signature,
                )
            )
        return found

    def _refuse_unused(self, fields: Sequence[Field], used: Collection[str], taken: str | None = None) -> None:
        """`taken` says why a field that is named after a coordinate has no use."""
        for name in (field.name for field in fields):
            is_coordinate = name in self._names
            if name in used or name in self._counts or (name in self._bounds and not is_coordinate):
                continue
            known = phrase("the game has ({signature})", signature=self._signature)
            if self._parameters:
                known = joined(" and ", (known, joined(", ", self._parameters)))
            cause = taken if taken and is_coordinate else known
            raise InputError(
                phrase(
                    "--input: the field {name} has no use, since {cause}: write _ to ignore a number",
                    name=name,
                    cause=cause,
                )
            )

    def _no_place(self, name: str) -> InputError:
        return InputError(
            phrase(
                "--input: the game ({signature}) has no place for the list {name}", signature=self._signature, name=name
            )
        )

    def _check_word(self) -> None:
        name = self._word
        word = next((field for field in self._fields if field.name == name), None)
        if word is None:
            raise InputError(
                phrase(
                    '--input has no field for the word {name}: write it like "T: {name}" or "T: n; {name}[n]"',
                    name=name,
                )
            )
        if name in self._counts or name in self._bounds:
            raise InputError(
                phrase("--input: {name} is a word, so it cannot be the length or a limit of another field", name=name)
            )
        if word.count is not None and word.low is not None:
            raise InputError(
                phrase(
                    '--input: the letters of {name} have no limits: limit its length, as in "n=1..9; {name}[n]"',
                    name=name,
                )
            )


def shared_parameter(name: str) -> InputError:
    return InputError(
        phrase(
            "--input: the parts of a sum share the parameter {name}. To give each its own, make it a "
            "coordinate that moves keep, as in 'n, m -> (n-k, m) for k in 1..m'",
            name=name,
        )
    )


def _require_parallel(lists: Sequence[Field]) -> None:
    for field in lists[1:]:
        if field.count != lists[0].count:
            raise InputError(
                phrase(
                    "--input: the lists {first} and {second} are read side by side, so they need one length",
                    first=lists[0].name,
                    second=field.name,
                )
            )
