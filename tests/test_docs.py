import re
import shutil

import pytest
from examples import PAGES, ROOT, refreshed

from nimber.catalog.index import entries
from nimber.model import limits


def steady(text):
    """How many cases the user's own program is given depends on how quickly it runs."""
    return re.sub(r"(The program passed) \d+", r"\1", text)


@pytest.mark.skipif(shutil.which("bash") is None or shutil.which("g++") is None, reason="needs bash and g++")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_show_their_real_output(page):
    assert steady(refreshed(page)) == steady(page.read_text(encoding="utf-8"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([\w./-]+)[#)]", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_stated_limits_are_the_real_ones():
    rows = re.findall(r"^\| `([A-Z_]+)` \| ([0-9,]+) \|", (ROOT / "docs/limits.md").read_text("utf-8"), re.MULTILINE)
    assert {name: int(value.replace(",", "")) for name, value in rows} == {
        name: value for name, value in vars(limits).items() if name.isupper()
    }


def test_every_game_is_in_the_catalogue_page():
    page = (ROOT / "docs/catalogue.md").read_text("utf-8")
    assert [entry.name for entry in entries() if f"| `{entry.name}`" not in page] == []
