"""Finds the English in the source that a user could meet, and the templates that translate it.

`python tests/prose.py PACKAGE...` lists what is still to do there.
"""

import ast
import re
import sys
import tomllib
from functools import cache
from pathlib import Path
from string import Formatter
from typing import NamedTuple

SOURCE = Path(__file__).parent.parent / "src" / "nimber"
CHINESE = SOURCE / "model" / "chinese"
EXEMPT = Path(__file__).parent / "untranslated"
"""For each package, the English that is no message: see `exempt`."""

HAN = re.compile("[\u4e00-\u9fff]")
TWO_WORDS = re.compile(r"\b[A-Za-z][a-z]*[,:;]? (\{\} )?[a-z]{2,}\b")
ONE_WORD = re.compile(r"\b[A-Za-z][a-z]{2,}\b")
KEYWORDS = re.compile(r"\b(for \w+(, \w+)* in|if|else|and|or|not|in|return|import|from|def|while|yield)\b")


class Literal(NamedTuple):
    module: str
    line: int
    text: str
    is_raised: bool


def modules(package):
    paths = [SOURCE / f"{package}.py"] if package.startswith("__") else sorted((SOURCE / package).rglob("*.py"))
    return [(path.relative_to(SOURCE).as_posix(), ast.parse(path.read_text(encoding="utf-8"))) for path in paths]


def packages():
    return sorted(path.stem for path in SOURCE.iterdir() if path.suffix == ".py" or (path / "__init__.py").exists())


def is_call(node, name):
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == name


def text_of(node):
    """A string or an f-string, with {} for each value."""
    if isinstance(node, ast.JoinedStr):
        return "".join(piece.value if isinstance(piece, ast.Constant) else "{}" for piece in node.values)
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def _is_bilingual(node):
    return isinstance(node, ast.Tuple) and len(node.elts) == 2 and HAN.search(ast.unparse(node.elts[1]))


def _literals(module, node, is_raised=False):
    """Those outside docstrings, assertions, bilingual pairs and templates."""
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    if is_docstring or isinstance(node, ast.Assert) or is_call(node, "Wording") or _is_bilingual(node):
        return
    children = list(ast.iter_child_nodes(node))
    if is_call(node, "phrase"):
        children, is_raised = node.keywords, True
    elif is_call(node, "say"):
        children = node.keywords
    elif (text := text_of(node)) is not None:
        yield Literal(module, node.lineno, text, is_raised)
        children = [child for child in children if not isinstance(child, ast.Constant)]
    elif isinstance(node, ast.Subscript | ast.Compare):
        is_raised = False
    for child in children:
        yield from _literals(module, child, is_raised or isinstance(node, ast.Raise))


def _is_prose(literal):
    if literal.is_raised:
        return bool(ONE_WORD.search(literal.text))
    looks_like_code = re.search(r"[=(\[]|->", literal.text)
    return bool(TWO_WORDS.search(KEYWORDS.sub("_", literal.text) if looks_like_code else literal.text))


def exempt(package):
    """`writes_code` names the modules in which only what is raised can be a message. `texts` are single strings."""
    path = EXEMPT / f"{package}.toml"
    listed = tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    return listed.get("writes_code", []), listed.get("texts", [])


def english(package):
    """The prose that is outside `phrase` and `Wording`, exempt or not."""
    every = (literal for module, tree in modules(package) for literal in _literals(module, tree))
    return list(filter(_is_prose, every))


def bare_english(package):
    writers, texts = exempt(package)
    return [
        literal
        for literal in english(package)
        if literal.text not in texts and (literal.is_raised or not literal.module.startswith(tuple(writers)))
    ]


def flattened(package):
    """The f-strings that hold an error or a phrase, and each `str(error)`: they lose the translation."""
    return [
        f"{module}:{node.lineno}: {ast.unparse(node)}"
        for module, tree in modules(package)
        for node in ast.walk(tree)
        if isinstance(node, ast.JoinedStr) and text_of(node) not in exempt(package)[1]
        if any(is_call(inner, "phrase") for inner in ast.walk(node))
        or any(ast.unparse(piece.value) == "error" for piece in node.values if isinstance(piece, ast.FormattedValue))
    ] + [
        f"{module}:{node.lineno}: str(error), where told(error) is meant"
        for module, tree in modules(package)
        for node in ast.walk(tree)
        if is_call(node, "str") and ast.unparse(node) == "str(error)" and module != "model/phrases.py"
    ]


@cache
def templates(package):
    """Each call of `phrase`, as its place, its template (None if that is no literal) and the names of its values."""
    return [
        (
            f"{module}:{node.lineno}",
            node.args[0].value if isinstance(node.args[0], ast.Constant) else None,
            {keyword.arg for keyword in node.keywords},
        )
        for module, tree in modules(package)
        for node in ast.walk(tree)
        if is_call(node, "phrase")
    ]


def blanks(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name is not None}


@cache
def catalogues():
    return {path.stem: tomllib.loads(path.read_text(encoding="utf-8")) for path in sorted(CHINESE.glob("*.toml"))}


def faults_in_templates(package):
    chinese = {key: text for catalogue in catalogues().values() for key, text in catalogue.items()}
    for place, template, names in templates(package):
        if template is None:
            yield f"{place}: the template is no literal"
        elif blanks(template) != names:
            yield f"{place}: the values are not the blanks of {template!r}"
        elif template not in chinese:
            yield f"{place}: no Chinese for {template!r}"
        elif blanks(chinese[template]) != names:
            yield f"{place}: the Chinese has other blanks than {template!r}"
        elif any(spec or conversion for _, _, spec, conversion in Formatter().parse(chinese[template])):
            yield f"{place}: the Chinese for {template!r} formats a blank, which the English has done"
        elif ONE_WORD.search(re.sub(r"\{\w+[^{}]*\}", "", template)) and not re.search("[^ -~\n]", chinese[template]):
            yield f"{place}: the Chinese for {template!r} is English"


if __name__ == "__main__":
    for name in sys.argv[1:] or packages():
        bare = [f"{each.module}:{each.line}: bare English: {each.text!r}" for each in bare_english(name)]
        sys.stdout.writelines(f"{line}\n" for line in [*bare, *flattened(name), *faults_in_templates(name)])
