"""Finding a catalogue game by its name."""

import re
from importlib import import_module

from nimber.catalog import games
from nimber.catalog.entry import Entry
from nimber.model.errors import InputError
from nimber.model.phrases import phrase


def entries() -> list[Entry]:
    from pkgutil import iter_modules

    return [import_module(f"{games.__name__}.{module.name}").ENTRY for module in iter_modules(games.__path__)]


def find(name: str) -> Entry:
    """The game with this name or alias, in any letter case."""
    key = "-".join(name.lower().replace("_", " ").split())
    if re.fullmatch(r"[a-z][a-z0-9-]{0,40}", key):
        module = f"{games.__name__}.{key.replace('-', '_')}"
        try:
            entry: Entry = import_module(module).ENTRY
            return entry
        except ModuleNotFoundError as error:
            if error.name != module:
                raise
    known = {alias: entry for entry in entries() for alias in (entry.name, *entry.aliases)}
    typed, key = key, re.sub("-?(博弈|博奕|游戏)$|-game$", "", key)
    for spelling in (typed, key, key.replace("'s", "")):
        if spelling in known:
            return known[spelling]
    from difflib import get_close_matches

    near = get_close_matches(key[:60], known, n=1, cutoff=0.5)
    if near:
        hint = phrase("did you mean {name}?", name=known[near[0]].name)
    else:
        hint = phrase("a rule needs an arrow, as in 'n -> n-1; n-2'.")
    reason = phrase("unknown game {name!r}: {hint} `nimber games` lists the catalogue", name=name[:60], hint=hint)
    raise InputError(reason)
