"""A quotient as a paper states it: its presentation, its P-portion, and the elements of the heaps."""

from __future__ import annotations

import re
from collections.abc import Iterable

from nimber.laws.by_quotient import QuotientLaw

_MOST_SHOWN, _COLUMNS = 5000, 12


def _word(word: str) -> str:
    """
    >>> print(_word("ab^12"), _word("x1^2*x27"))
    ab^{12} x_{1}^{2}x_{27}
    """
    return re.sub(r"\^(\d+)", r"^{\1}", re.sub(r"x(\d+)", r"x_{\1}", word)).replace("*", "")


def _listed(items: Iterable[str]) -> str:
    """Each is a formula of its own, so that lines can break between them."""
    return ", ".join(f"${item}$" for item in items)


def quotient_claim(law: QuotientLaw) -> str:
    quotient, shown = law.quotient, law.presentation
    assert quotient.periodic is not None
    monoid = f"commutative monoid of order ${quotient.order}$"
    if shown.names:
        relations = _listed(f"{_word(word)} = {_word(same)}" for word, same in shown.relations)
        monoid += f" with the generators {_listed(map(_word, shown.names))} and the relations {relations}"
    portion = f"consist of {_listed(map(_word, shown.p_portion))}" if shown.p_portion else "be empty"
    return (
        f"Let $\\mathcal Q$ be the {monoid}. Let its subset $P$ {portion}. Let $\\Phi$ map each heap into "
        f"$\\mathcal Q$ as below, with $\\Phi(n + {quotient.periodic.period}) = \\Phi(n)$ for every "
        f"$n \\ge {quotient.periodic.preperiod}$. A sum of any number of heaps $n_1, \\dots, n_k$ is a "
        "$\\mathcal P$-position (the player to move loses) if and only if $\\Phi(n_1) \\cdots \\Phi(n_k) \\in P$. "
        "No smaller monoid does this, so $(\\mathcal Q, P)$ is the mis\\`ere quotient of the game."
    )


def heap_table(law: QuotientLaw) -> list[str]:
    """A row is a paragraph, so the table can break across pages."""
    words = list(law.presentation.elements.values())
    lines = [rf"\noindent These are $\Phi(0), \dots, \Phi({min(len(words), _MOST_SHOWN) - 1})$."]
    if len(words) > _MOST_SHOWN:
        lines.append(rf"The command \texttt{{nimber quotient}} lists the other ${len(words) - _MOST_SHOWN}$ as JSON.")
    words = words[:_MOST_SHOWN]
    rows = [
        rf"\item[${first}{{+}}$] {_listed(map(_word, words[first : first + _COLUMNS]))}"
        for first in range(0, len(words), _COLUMNS)
    ]
    style = r"\small\raggedright\setlength{\itemsep}{0pt}\setlength{\parskip}{0pt}"
    return [" ".join(lines), "\n".join([r"\begin{description}", style, *rows, r"\end{description}"])]
