"""The untrusted guesser: from a table to a short formula, written as a person would."""

from nimber.discovery.templates.guess import formulas
from nimber.discovery.templates.phrasing import comparisons
from nimber.discovery.templates.sample import Sample

__all__ = ["Sample", "comparisons", "formulas"]
