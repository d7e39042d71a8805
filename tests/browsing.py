"""The page in Chromium and in Firefox, against a real server. A test module takes `site` and `visit` from here."""

import os
import shutil
from importlib.util import find_spec
from urllib.parse import urlencode

import pytest
from serving import serving

if find_spec("playwright") is not None:
    from playwright.sync_api import expect, sync_playwright
else:
    expect = sync_playwright = None

PROGRAMS = {"chromium": ("chromium",), "firefox": ("firefox-esr", "firefox")}
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PATIENCE = 60_000
PHONE = {"viewport": {"width": 390, "height": 700}}
FLIPS = 's of "+-" -> s[:i] + "--" + s[i+2:] for i in range(len(s)-1) if s[i:i+2] == "++"'

DARK_CELLS = """(canvas) => {
  const [left, top, side, rows] = ["left", "top", "side", "rows"].map((name) => Number(canvas.dataset[name]));
  const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  const dark = [];
  for (let x = 0; x < rows; x++) for (let y = 0; y < rows; y++) {
    const at = 4 * (Math.floor(top + (rows - y - 0.5) * side) * width + Math.floor(left + (x + 0.5) * side));
    if (data[at + 3] && data[at] + data[at + 1] + data[at + 2] < 384) dark.push([x, y]);
  }
  return dark;
}"""


def _launched(playwright, name, path):
    if name == "chromium":
        return playwright.chromium.launch(executable_path=path, args=FLAGS)
    return playwright.firefox.launch(channel="moz-firefox", executable_path=path)  # The channel drives a stock Firefox.


@pytest.fixture(scope="module", params=PROGRAMS)
def site(request):
    path = next(filter(None, map(shutil.which, PROGRAMS[request.param])), None)
    missing = [name for name in ("playwright", "starlette", "uvicorn") if find_spec(name) is None]
    if missing := missing + [request.param] * (path is None):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {', '.join(missing)}")
    expect.set_options(timeout=PATIENCE)
    with serving("--timeout", "120") as served, sync_playwright() as playwright:
        browser = _launched(playwright, request.param, path)
        yield browser, served.address
        browser.close()


@pytest.fixture
def visit(site):
    """Opens the page with these fields in its address. No script may fail, and nothing may come from elsewhere."""
    browser, usual_address = site
    pages, faults = [], []

    def open_page(fields=(), address=usual_address, **options):
        pages.append(page := browser.new_page(**{"locale": "en-US"} | options))
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
        if address == usual_address:  # A test with a server of its own stops it, and the browser complains.
            page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.goto(f"{address}#{urlencode(fields)}")
        expect(page.locator("main")).to_be_visible()
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []


def playing(visit, game, start="", **fields):
    """The page at the player's first move."""
    page = visit({"rule" if "->" in game else "game": game, "view": "play", "from": start} | fields)
    yours(page, 0)
    return page


def yours(page, played):
    """Waits until so many moves are played, and the player is to move."""
    expect(page.locator("#history li")).to_have_count(played)
    expect(page.locator("#hint")).to_have_attribute("aria-disabled", "false")


def type_move(page, text):
    page.fill("#to", text)
    page.press("#to", "Enter")


def overflow(page):
    return page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def settled(page):
    expect(page.locator("#chart")).to_have_attribute("aria-busy", "false")


def spot(page, grid, column, row_from_bottom):
    """The middle of a cell, as a place in the grid's element."""
    layout = page.locator(f"{grid} canvas").first.evaluate("(canvas) => ({ ...canvas.dataset })")
    left, top, side, rows = (float(layout[name]) for name in ("left", "top", "side", "rows"))
    return {"x": left + (column + 0.5) * side, "y": top + (rows - row_from_bottom - 0.5) * side}
