"""Several games as one, so that a sum across games is a sum of parts of a single game."""

from collections.abc import Iterator, Sequence

from nimber.model.errors import InputError
from nimber.model.game import Candidate, Outcome, Part, Parts, Ruleset
from nimber.model.phrases import phrase


def tagged(member: int, parts: Parts) -> Parts:
    return tuple((member, *part) for part in parts)


class Union(Ruleset):
    """A part is the index of its game among `members`, followed by its coordinates."""

    def __init__(self, members: Sequence[Ruleset]) -> None:
        if len({member.misere for member in members}) > 1:
            raise InputError(phrase("a sum cannot mix normal and misère play"))
        self.members, self.misere = members, members[0].misere
        self.name = " + ".join(member.name for member in members)
        self.has_goals = any(member.has_goals for member in members)
        self.may_split = any(member.may_split for member in members)

    def takes(self, count: int) -> bool:
        return any(member.takes(count - 1) for member in self.members)

    def moves(self, part: Part) -> Iterator[Parts]:
        return (tagged(part[0], result) for result in self.members[part[0]].moves(part[1:]))

    def candidates(self, part: Part) -> Iterator[Candidate]:
        found = self.members[part[0]].candidates(part[1:])
        return (candidate._replace(result=tagged(part[0], candidate.result)) for candidate in found)

    def fault(self, part: Part) -> str | None:
        return self.members[part[0]].fault(part[1:])

    def goal(self, parts: Parts) -> Outcome | None:
        if not self.has_goals:
            return None
        by_member: dict[int, list[Part]] = {}
        for part in parts:
            by_member.setdefault(part[0], []).append(part[1:])
        return next(filter(None, (self.members[i].goal(tuple(by_member[i])) for i in sorted(by_member))), None)
