"""Explanations as message keys with values, so that they can be shown in any language."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from nimber.arith.decimal import brief
from nimber.model.errors import InputError
from nimber.model.phrases import clauses, english, in_chinese, joined, phrase

LANGUAGES = ("en", "zh")
PARTS_SHOWN = 24
"""The parts of a long sum that a message goes through."""


def language_index(language: str) -> int:
    if language not in LANGUAGES:
        reason = phrase("the language is {known}, not {language!r}", known=joined(" or ", LANGUAGES), language=language)
        raise InputError(reason)
    return LANGUAGES.index(language)


class Message(NamedTuple):
    """One line of an explanation. `templates` holds its wording in each of `LANGUAGES`."""

    key: str
    values: Mapping[str, object]
    templates: tuple[str, str]

    def text(self, language: str = "en") -> str:
        template = self.templates[language_index(language)]
        shown = {name: brief(value) if isinstance(value, int) else value for name, value in self.values.items()}
        return in_chinese(template, shown) if language == "zh" else english(template.format_map(shown))


class Wording:
    """The messages of one topic, each given as (English, Simplified Chinese).

    >>> say = Wording("demo", take=("Take {k}.", "取走 {k} 个。"))
    >>> say("take", k=2).text()
    'Take 2.'
    """

    def __init__(self, topic: str, /, **templates: tuple[str, str]) -> None:
        self.topic = topic
        self.templates = templates

    def __call__(self, key: str, /, **values: object) -> Message:
        return Message(f"{self.topic}.{key}", values, self.templates[key])


def joined_notes(notes: Iterable[str]) -> str:
    """Each clause of `notes` once, at its last place, so that advice such as "--timeout gives more" ends them."""
    every = [clause for note in notes if note for clause in clauses(note)]
    return joined("; ", reversed(dict.fromkeys(reversed(every))))
