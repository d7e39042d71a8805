"""A search as C++11, which is exact or else stops with a message."""

from __future__ import annotations

import re
from functools import partial

from nimber.export.dialogue.plan import Dialogue
from nimber.export.lists import cpp, cpp_input
from nimber.export.lists.cpp_parts import LIST_HELPERS, NUMBER_HELPERS
from nimber.export.lists.cpp_types import spelled
from nimber.export.lists.cpp_writer import Arithmetic, Needs, letter_text
from nimber.export.lists.plan import Unsupported
from nimber.export.names import Names
from nimber.export.search import cpp_parts as parts
from nimber.export.search import draws
from nimber.export.search.cpp_rule import RuleWriter, given_type
from nimber.export.search.plan import SearchPlan
from nimber.export.search.replies import cpp_replies
from nimber.export.search.shapes import SHAPE_NAMES, shape_helpers
from nimber.export.text import wrapped
from nimber.model.errors import InputError
from nimber.model.phrases import phrase

_HELPERS = LIST_HELPERS | parts.HELPERS
_OUR_NAMES = ("added", "joined", "next", "position", "reader", "solve", "start", "stones", "text", "total")
_RESERVED = (*NUMBER_HELPERS, *_HELPERS, *_OUR_NAMES)


def _from_rule(plan: SearchPlan, largest: int, most: int) -> list[str]:
    """The functions that the rule gives, with the fixed text that stands between them."""
    needs, rule = Needs(), plan.rule

    def writer() -> RuleWriter:
        names = Names(_RESERVED if plan.shape is None else (*_RESERVED, *SHAPE_NAMES))
        return RuleWriter(plan, names, Arithmetic(largest, most), needs)

    code = []
    if plan.given:
        declared = (f"{spelled(given_type(given, largest))} {given.variable};" for given in plan.given.values())
        code.append("\n".join(["// What no move changes. It is no part of a key.", *declared]))
    if plan.can_drop:
        code.append(writer().is_part())
    if plan.can_drop and (plan.splits or plan.opens_sum):
        signs = parts.SIGNS_FIRST if plan.may_be_negative and rule.where is not None else ""
        code.append(parts.ARE_PARTS.substitute(signs=signs))
    if rule.goals:
        values = ", ".join(map(str, plan.at_goals))
        code += [f"const int GOALS = {len(rule.goals)}, AT_GOAL[] = {{{values}}};  // 0 for P and 1 for N."]
        code.append(writer().goal_at())
    code.append(writer().moves())
    code += _search(plan) if plan.law is None else [writer().function(plan.law, plan.header), writer().by_law(plan.law)]
    code.append(writer().answer())
    if (replying := plan.replying) is not None:
        if "move" in replying.say.blanks:
            code += [] if plan.header.letters is None else [cpp_input.word_writer(plan.header.letters)]
            code.append(writer().text_of())
        code += [writer().stones_of(replying.records)] if "take" in replying.say.blanks else []
        code += cpp_replies(plan, replying)
    if plan.entry.valid is not None:
        code.append(writer().function(plan.entry.valid, plan.entry.signature))
    return cpp.after_needs(needs, code)


def _search(plan: SearchPlan) -> list[str]:
    node, has_goals = "Sum" if plan.whole else "Part", bool(plan.rule.goals)
    code = []
    if plan.whole:
        code.append(parts.SUM.substitute(at_goal="goal_at(part) < GOALS || " if has_goals else ""))
        code += [parts.SUM_GOAL] if has_goals else []
    declared, table = ("Table* table;", "(*table)") if plan.given else ("Table table;", "table")
    ways = {"node": node, "goals": parts.AT_GOAL if has_goals else "", "stuck": int(plan.misere)}
    if plan.draws:
        code += [parts.TABLE, draws.CPP.substitute(ways, table=declared, entry=table)]
    else:
        if not plan.values:
            evaluate = parts.OUTCOME.substitute(ways)
        elif plan.splits:
            evaluate = parts.MEX.substitute(next="Parts", value=parts.XOR_VALUE)
        else:
            evaluate = parts.MEX.substitute(next="Part", value=parts.ONE_VALUE)
        code += [parts.TABLE, parts.STATE.substitute(node=node, table=declared), evaluate]
        code.append(parts.SEARCH.substitute(node=node, table=table))
    if not plan.given:
        return [*code, parts.SOLVE.substitute(node=node)]
    setting = ""
    for place, given in enumerate(plan.given.values(), 1):
        if given.form == "single" and not given.is_word:
            setting += f".number({given.variable})"
            continue
        setting += f".number({given.variable}.size())" if place < len(plan.given) else ""
        setting += f".{'letters' if given.is_word else 'numbers'}({given.variable})"
    return [*code, parts.SOLVE_GIVEN.substitute(node=node, setting=setting)]


def _keys(plan: SearchPlan, code: str) -> list[str]:
    """`Part` and `Reader`, with the members that `code` calls."""
    more = parts.NUMBERS if ".numbers(" in code else ""
    if ".letter" in code:
        check = ""
        if plan.has_foreign_letters:
            others = " && ".join(f"c != {letter_text(letter)}" for letter in plan.rule.letters or "")
            rows = wrapped(f"if ({others})", " " * 8)
            check = "\n".join(["", *rows, " " * 12 + 'refuse("a target has a letter outside the alphabet");'])
        pack = "return key += c, *this;" if (plan.words or "").isascii() else "return number(c);"
        more += parts.LETTERS.substitute(check=check, pack=pack)
    signs = parts.SIGNS if plan.may_be_negative else dict.fromkeys(parts.SIGNS, "")
    keys = [
        parts.PART.substitute(signs, more=more),
        parts.READER.substitute(misfit=plan.misfit, more=parts.REST if "reader.rest<" in code else ""),
    ]
    return [*keys, parts.PARTS] if plan.splits or plan.opens_sum or plan.replying else keys


def program(plan: SearchPlan, header: list[str], dialogue: Dialogue | None) -> str:
    """With no `dialogue`, it has no input and output."""
    try:
        code, bits = cpp.compiled(partial(_from_rule, plan))
    except Unsupported as reason:
        raise InputError(
            phrase("this search cannot be exported as C++: {reason}. --target python may take it", reason=reason)
        ) from None
    text = "\n".join(code)
    code = [*shape_helpers(plan.shape, re.findall(r"(?<![\w.])(\w+)\(", text), "cpp"), *_keys(plan, text), *code]
    if dialogue is not None:
        code += cpp_input.main(plan.entry, plan.calls, dialogue)
    words = [] if plan.words is None else cpp.word_types(plan.words, plan.entry.signature.letters)
    return cpp.source(header, words, code, _HELPERS, bits)
