"""Putting a note together in ways that a template cannot."""

from nimber.model.phrases import Phrase, clauses, joined, translated


def introduced(opening: str, note: str) -> str:
    """`opening + note`, with the clauses of `note` still apart, so that `joined_notes` gives its advice only once.

    >>> clauses(introduced("no law: ", "time ran out; --timeout gives more"))
    ['no law: time ran out', '--timeout gives more']
    """
    first, *others = clauses(note) or [""]
    return joined("; ", [opening + first, *others])


class _Paired(Phrase):
    twin: str

    def chinese(self) -> str:
        return translated(self.twin, "zh")


def paired(english: str, twin: str) -> str:
    """`english`, translated as `twin` is. That is a phrase which says the same, or else the Chinese itself.

    >>> translated(paired("each heap", "每一堆"), "zh")
    '每一堆'
    """
    made = _Paired(english)
    made.twin = twin
    return made
