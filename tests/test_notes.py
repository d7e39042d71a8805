"""The reasons for a verdict keep their Chinese on the way to the user, and give their advice once."""

import pickle

import pytest

import nimber
from nimber.model.messages import joined_notes
from nimber.model.notes import introduced, paired
from nimber.model.phrases import joined, phrase, translated
from nimber.proof.certify import OUT_OF_TIME


def test_advice_inside_an_introduced_note_is_given_once():
    note = joined_notes([introduced(phrase("no law was proved: "), OUT_OF_TIME), OUT_OF_TIME])
    assert note == "no law was proved: the proof ran out of time; the proof ran out of time; --timeout gives more"
    assert translated(note, "zh").startswith("未能证明任何规律：证明超时；证明超时；")


@pytest.mark.parametrize("empty", ["", joined("; ", ())])
def test_an_empty_note_leaves_its_opening(empty):
    assert introduced("no law: ", empty) == "no law: "


def test_a_pair_is_its_english_and_is_translated_as_its_twin():
    pair = paired("The two rules differ", "两条规则不同")
    assert (pickle.loads(pickle.dumps(pair)), translated(pair, "zh")) == ("The two rules differ", "两条规则不同")


@pytest.mark.parametrize(
    ("rule", "chinese"),
    [("n -> n", "规律无法描述平局，例如 n = 0"), ("*h where sum(h) < 0 -> h[1:]", "没有一个满足 'where sum(h) < 0'")],
)
def test_the_reason_for_no_law_is_translated(rule, chinese):
    assert chinese in nimber.discover(rule).text("zh")
