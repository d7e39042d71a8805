"""Fitting an input format to a game."""

from __future__ import annotations

from nimber.api.game import Game
from nimber.formats.schema import Binding, Schema, bind
from nimber.model.errors import InputError


def binding_for(game: Game, schema: Schema) -> Binding:
    """Coordinates go by the names of `--start`, or else by the game's. Fewer may name a catalogue opening."""
    rules = game._rules
    if game._start is not None:
        binding = bind(schema, game._openings.names, None, rules.parameters)
    else:
        fewest = None if game._opening is None else len(game._openings.names)
        binding = bind(schema, rules.names, rules.rest, rules.parameters, fewest=fewest)
    for name in rules.unset:
        if name not in binding.parameters:
            raise InputError(f"the parameter {name} has no value: name a field of the input after it, or -p {name}=3")
    return binding
