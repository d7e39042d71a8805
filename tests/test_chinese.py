"""Every message that a user can meet has its Chinese. `prose.py` finds the messages."""

import ast
import pickle
import re
from collections import Counter
from importlib import import_module
from pathlib import Path

import prose
import pytest
from support import run

import nimber
from nimber.arith.decimal import brief
from nimber.model.messages import Wording
from nimber.model.phrases import joined, phrase, translated

STATIC = prose.SOURCE / "web" / "static"
LOOKED_UP = ("foreign", "help")
"""Catalogues of what Python, the system and click say, and of docstrings. No `phrase` names their entries."""


@pytest.mark.parametrize("package", prose.packages())
def test_no_message_is_left_in_english(package):
    assert prose.bare_english(package) == []
    assert prose.flattened(package) == []
    assert list(prose.faults_in_templates(package)) == []


@pytest.mark.parametrize(
    "source",
    [
        'raise InputError("too large")',
        'raise InputError(f"{name} overflows")',
        'note = f"the search of {name} grew too far"',
        'reason = phrase("{what} fails", what="the whole rule")',
    ],
)
def test_a_message_with_no_translation_is_found(source, tmp_path, monkeypatch):
    (tmp_path / "new").mkdir()
    (tmp_path / "new" / "module.py").write_text(source)
    monkeypatch.setattr(prose, "SOURCE", tmp_path)
    assert len(prose.bare_english("new")) == 1


def test_a_template_with_no_chinese_is_found(tmp_path, monkeypatch):
    (tmp_path / "newer").mkdir()
    (tmp_path / "newer" / "module.py").write_text("text = f\"line 1: {phrase('never said before')}\"")
    monkeypatch.setattr(prose, "SOURCE", tmp_path)
    assert list(prose.faults_in_templates("newer")) == ["newer/module.py:1: no Chinese for 'never said before'"]
    assert len(prose.flattened("newer")) == 1


def test_each_translation_is_used_and_stands_once():
    used = {template for package in prose.packages() for _, template, _ in prose.templates(package)}
    keys = Counter(key for catalogue in prose.catalogues().values() for key in catalogue)
    assert [key for key, count in keys.items() if count > 1] == []
    listed = [key for name, catalogue in prose.catalogues().items() if name not in LOOKED_UP for key in catalogue]
    assert [key for key in listed if key not in used] == []


@pytest.mark.parametrize("package", prose.packages())
def test_each_exemption_is_still_needed(package):
    strings = {prose.text_of(node) for _, tree in prose.modules(package) for node in ast.walk(tree)}
    writers, texts = prose.exempt(package)
    assert [text for text in texts if text not in strings] == []
    assert [path for path in writers if not (prose.SOURCE / path).exists()] == []


def test_each_line_of_an_answer_has_its_chinese():
    names = [
        "nimber." + Path(module).with_suffix("").as_posix().replace("/", ".").removesuffix(".__init__")
        for package in prose.packages()
        for module, tree in prose.modules(package)
        if any(prose.is_call(node, "Wording") for node in ast.walk(tree))
    ]
    topics = [value for name in names for value in vars(import_module(name)).values() if isinstance(value, Wording)]
    pairs = [pair for topic in topics for pair in topic.templates.values()]
    assert len(pairs) > 300
    for english, chinese in pairs:
        assert prose.blanks(chinese) - {"chinese"} <= prose.blanks(english), english
        assert prose.HAN.search(chinese) or not prose.TWO_WORDS.search(re.sub(r"\{\w+\}", "", english)), english


def test_the_page_has_all_its_words_in_both_languages():
    text = r'"((?:[^"\\]|\\.)*)"'
    source = (STATIC / "dictionary.js").read_text("utf-8")
    words = {key: pair for key, *pair in re.findall(rf"(?m)^  (\w+): \[\s*{text},\s*{text},?\s*\],$", source)}
    assert len(words) == len(re.findall(r"(?m)^  \w+:", source)) > 100
    for key, (english, chinese) in words.items():
        assert set(re.findall(r"\{\d\}", english)) == set(re.findall(r"\{\d\}", chinese)), key
        assert prose.HAN.search(chinese) or not prose.ONE_WORD.search(english), key
    code = "".join(path.read_text("utf-8") for path in STATIC.iterdir() if path.name != "dictionary.js")
    asked = re.findall(r'(?:say\(|data-say=|data-label=)"(\w+)"', code)
    assert [key for key in asked if key not in words] == []
    stems = (re.sub(r"^(group|look|error)_.*|^(hint)[NPD](At)?$|At$", r"\1\2", key) for key in words)
    unnamed = {stem for stem in stems if not re.search(rf'["`]{stem}', code)}
    assert unnamed == {"proved", "checked", "partial", "unknown"}  # The server names the verdicts.


def test_no_error_words_itself_where_told_cannot_see_it():
    import_module("nimber.rules.steadiness")
    kinds = [nimber.NimberError]
    for kind in kinds:
        kinds += kind.__subclasses__()
    assert len(kinds) > 8 and [kind for kind in kinds if "__str__" in vars(kind)] == []


def test_a_users_text_is_never_translated():
    said = phrase("line {number}: {error}", number=1, error="division by zero {x} 甲 乙")
    assert translated(said, "zh") == "第 1 行：division by zero {x} 甲 乙"
    assert translated(joined("; ", [phrase("tree"), "tree"]), "zh") == "树；tree"


def test_a_caller_gets_plain_text_that_costs_nothing_to_keep():
    texts = []
    for spec in ("nimm", "n -> n/2"):
        with pytest.raises(nimber.InputError) as caught:
            nimber.game(spec)
        texts += [str(caught.value), f"{caught.value}", getattr(caught.value, "reason", "")]
        assert str(pickle.loads(pickle.dumps(caught.value, 0))) == str(caught.value)
    game = nimber.game("n -> n-d for d in divisors(n) if d < n")
    results = [nimber.discover(game), nimber.check(game, "n % 2 == 1 or n == 0"), nimber.period("grundy", 50)]
    texts += [text for result in results for text in (result.note, result.to_json()["note"], str(result))]
    texts += [nimber.moves(nimber.game("n -> n-2")(1))[0].dropped, str(nimber.game("cram", on=(1, 2), misere=True))]
    assert set(map(type, texts)) == {str}


@pytest.mark.parametrize("command", [("table", "wythoff", "--max", 1), ("graph", "-")])
def test_a_file_is_the_same_in_every_language(command, tmp_path):
    for language in ("en", "zh"):
        assert run(*command, "-o", tmp_path / f"{language}.txt", "--lang", language, input="a b\n").exit_code == 0
    assert (tmp_path / "zh.txt").read_text("utf-8") == (tmp_path / "en.txt").read_text("utf-8")


def test_a_long_number_is_cut_in_chinese_too():
    assert translated(brief(10**100), "zh") == "100000000000...000000000000（101 位）"
