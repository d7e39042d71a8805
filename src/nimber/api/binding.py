"""Fitting an input format to a `Game`."""

from nimber.api.game import Game
from nimber.formats.schema import Binding, Schema
from nimber.positions import variants


def binding_for(game: Game, schema: Schema) -> Binding:
    return variants.binding_for(game._setup, schema)
