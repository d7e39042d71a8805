"""How a law was proved or tested, in the words of a paper."""

from __future__ import annotations

from itertools import islice

from nimber.export.theorems.mathematics import Mathematics, prose, typewritten
from nimber.export.theorems.narrowing import collected
from nimber.laws.law import Checked
from nimber.laws.lists import CheckedList, tested_text
from nimber.model.version import VERSION
from nimber.proof.certify import ByPieces, BySpelling, ListProof, Proof
from nimber.proof.claims import ByAutomaton, ByPowers
from nimber.proof.numeration import Numeration
from nimber.proof.period_checker import ByWindow
from nimber.proof.quotient_checker import ByQuotient
from nimber.proof.quotients import Quotient
from nimber.proof.statement import Statement
from nimber.proof.termination import Ranking, plain_ranking
from nimber.rules.printer import rule_text
from nimber.rules.tree import Name, Op, op, walk

_NIMBER = rf"\textsf{{nimber}}~{VERSION}"
_WEIGHTS_SHOWN = 7


def evidence_text(law: Checked | CheckedList) -> str:
    if isinstance(law, CheckedList):
        tested = f"has tested it on {prose(tested_text(law))}"
        if law.lengths:
            tested += f", and has proved it for the lengths {', '.join(map(str, law.lengths))}"
        if law.listed_to is not None:
            tested += f". It lists the values of pieces only up to the size {law.listed_to}, and says nothing beyond"
    else:
        math, sizes = Mathematics(), zip(law.statement.names, law.box, strict=True)
        box = ", ".join(rf"${math.text(Name(name))} \le {size - 1}$" for name, size in sizes)
        tested = f"has found that it agrees with an exact search for {box}"
    return f"This is not proved{': ' if law.note else ''}{prose(law.note)}. The program {_NIMBER} {tested}."


def proof_text(proof: Proof | ListProof, math: Mathematics) -> list[str]:
    if isinstance(proof, ListProof):
        return _of_every_length(proof, math)
    if isinstance(proof.evidence, ByQuotient):
        return _by_quotient(proof.evidence.quotient)
    parts = proof.parts.statement
    if isinstance(proof.evidence, ByWindow):
        lines = _by_window(parts, proof.evidence)
    else:
        lines = _by_equation(proof.parts, math)
    if proof.statement.key != parts.key:
        is_sum = len(proof.statement.parts) > 1
        step = "substitution and the Sprague--Grundy theorem" if is_sum else "substitution"
        lines = [_lemma(proof.parts, math), *lines, f"The theorem follows by {step}."]
        if parts.grundy and not proof.statement.grundy:
            lines.append(r"The $\mathcal P$-positions are those of value $0$.")
    return lines


def _lemma(proof: Proof, math: Mathematics) -> str:
    statement = proof.statement
    position = f"a single position ${math.position(statement.family.names)}$"
    if proof.shown is None or isinstance(proof.evidence, ByWindow):
        return f"First consider {position}."
    if statement.grundy:
        return f"First we claim that {position} has the Grundy value ${math.text(proof.shown.tree)}$."
    return rf"First we claim that {position} is a $\mathcal P$-position just if ${math.test(proof.shown.tree)}$."


def numeration_text(numeration: Numeration) -> str:
    if numeration.is_base:
        return numeration.name
    terms = (
        f"{'' if factor == 1 else factor}u_{{i-{back}}}" for back, factor in enumerate(numeration.factors, 1) if factor
    )
    weights = ", ".join(map(str, islice(numeration.weights(), max(_WEIGHTS_SHOWN, len(numeration.factors)))))
    name = "greedy" if numeration.name.startswith("the ") else numeration.name.split()[0]
    recurrence = " + ".join(terms).replace("+ -1u", "- u").replace("+ -", "- ")
    start = "" if numeration.factors[-1] else f" for $i \\geq {len(numeration.factors)}$"
    return rf"the {name} numeration, whose weights ${weights}, \dots$ satisfy $u_i = {recurrence}${start}"


def _ranking(proof: Proof) -> Ranking:
    prover = proof.statement.prover
    assert prover is not None
    if isinstance(proof.evidence, ByAutomaton):
        ranking = prover.ranking(proof.evidence.automaton.numeration)
    elif isinstance(proof.evidence, ByPowers):
        ranking = prover.ranking(proof.evidence.powers.numeration)
    else:
        from nimber.proof import smt

        ranking = plain_ranking(prover.rule) or smt.ranking(prover.rule)
    assert ranking is not None
    return ranking


def _by_equation(proof: Proof, math: Mathematics) -> list[str]:
    statement, ranking = proof.statement, tuple(map(collected, _ranking(proof)))
    assert statement.rule is not None
    rank = math.text(ranking[0] if len(ranking) == 1 else Op("()", ranking))
    values = (
        r"in $\mathbf N$" if len(ranking) == 1 else rf"in $\mathbf N^{{{len(ranking)}}}$, ordered lexicographically"
    )
    lowers = "each part of its result has a lower rank" if statement.rule.splits else "its result has a lower rank"
    ends = f"Take the ranking function ${rank}$, with values {values}. Whatever the move, {lowers}, so play ends."
    if statement.grundy:
        equation = "one function gives each position the least value that none of its options has: the Grundy function"
    else:
        some = "that have a move, but none" if statement.game.misere else "with no move"
        goals = ", except that a goal belongs to it just if moving there wins" if statement.rule.goals else ""
        equation = rf"one set consists of the positions {some} into that set{goals}: the $\mathcal P$-positions"
    lines = [ends if ranking else "There is no move.", f"Hence exactly {equation}."]
    decided = f"That the claim satisfies this equation, and that the rank falls, was proved by {_NIMBER}."
    if not isinstance(evidence := proof.evidence, ByAutomaton | ByPowers):
        return [*lines, decided, "It used the SMT solver Z3, over all integers."]
    automaton = evidence.powers if isinstance(evidence, ByPowers) else evidence.automaton
    as_power = f", and a value $g$ as ${automaton.numeration.radix}^g - 1$" if isinstance(evidence, ByPowers) else ""
    lines += [
        decided,
        f"Write numbers in {numeration_text(automaton.numeration)}{as_power}.",
        f"The claim is then an automaton of {len(automaton)} {'states' if len(automaton) > 1 else 'state'},",
        "and the equation is a first-order sentence about automata, which is decidable.",
    ]
    if proof.shown and any(isinstance(x, Op) and x.op in ("floor_phi", "isqrt") for x in walk(proof.shown.tree)):
        lines.append(
            "The formula becomes an automaton by Fraenkel's description of Beatty pairs by their digits (1982)."
        )
    return lines


def _by_window(statement: Statement, evidence: ByWindow) -> list[str]:
    found, window = evidence.found, statement.sequence.window
    assert window is not None
    leaves = "one heap" if window.heaps < 2 else f"{window.heaps} heaps"
    return [
        f"A move takes at most ${window.reach}$ from a heap and leaves at most {leaves}, so play ends, with the size "
        "of a heap as the ranking function.",
        f"The program {_NIMBER} computed the values of the first ${window.needs(found.preperiod, found.period)}$ "
        f"heaps, and found that they repeat with the period ${found.period}$ from the heap ${found.preperiod}$ on.",
        "By the periodicity theorem of Guy and Smith (1956), they then do so for ever.",
    ]


def _by_quotient(quotient: Quotient) -> list[str]:
    return [
        r"A move leaves only smaller heaps, so play ends. Hence the claimed $\mathcal P$-positions are the true ones "
        "if no move joins two of them, no sum without a move is among them, and every other sum with a move has one "
        "to them.",
        r"Whether a move in a heap leads to one depends only on the product of the other heaps, and $\mathcal Q$ is "
        f"finite. So the program {_NIMBER} could check these conditions for all sums of heaps up to "
        f"${len(quotient.claim.parts) - 1}$, and that some product tells any two elements apart.",
        r"Up to that heap $\Phi$ has the stated period. By the periodicity theorem for quotients (Plambeck and Siegel, "
        "2008), a larger heap has the same element as one of those, and so have its options. So the conditions hold "
        "for every sum.",
    ]


def _of_every_length(proof: ListProof, math: Mathematics) -> list[str]:
    evidence = proof.evidence
    if isinstance(evidence, BySpelling):
        names = ", ".join(f"${math.text(Name(name))}$" for name in evidence.premise.statement.names)
        return [
            f"The law was proved for the same rule in the names {names}.",
            *_of_every_length(evidence.premise, math),
        ]
    if not isinstance(evidence, ByPieces):
        measures = [f"${math.text(op('max', measure, 0))}$" for measure in evidence.plan.measures]
        if evidence.plan.order:
            measures += ["the length", f"the items from the {evidence.plan.order}"]
        order = ", compared in this order" if len(measures) > 1 else ""
        return [
            f"Take the ranking function given by {', '.join(measures) or 'a constant'}{order}.",
            "If each move lowers it, play ends, and the law is the only solution of the equation that relates each "
            "position to its options.",
            f"The program {_NIMBER} proved, for every length and size, that the rank falls and that the claim "
            "satisfies this equation.",
            "It ruled out each way to fail by an invariant along the items, which is an automaton on digits in base 2.",
        ]
    heap = evidence.heap
    assert heap.statement.tree is not None
    return [
        "A position is a sum of independent heaps, so by the Sprague--Grundy theorem its value is the exclusive or of "
        f"theirs. In the notation of {_NIMBER}, the game on one heap is",
        f"{typewritten(rule_text(heap.statement.tree.written))}.",
        *([] if heap.parts is not heap else [_lemma(heap, math)]),
        *proof_text(heap, math),
    ]
