"""The time from a keystroke in the rule to the finished 200 x 200 chart. It needs Chromium and playwright."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from statistics import median

import psutil
from playwright.sync_api import sync_playwright

# Each run puts another number for @, so no rule is ever in the compiler's cache.
RULES = {
    "Wythoff, one more move": "(a-k, b) for k in 1..a; (a, b-k) for k in 1..b; (a-k, b-k) for k in 1..a; (a-@, b-1)",
    "three steps": "(a-1, b); (a, b-1); (a-@, b-1)",
    "divisors and a swap": "(a-d, b) for d in divisors(b+@); (b, a-1) if a > b; (a, b//2) if b > 0",
    "guarded loops": "(a-k, b) for k in 1..a if gcd(k, b) == 1; (a, b-k) for k in 1..b if (a*k) % 7 < @",
}
FLAGS = "gpu quic background-networking component-update sync"
TYPE = """(text) => new Promise((done) => {
  const [chart, rule] = ["chart", "rule"].map((id) => document.getElementById(id));
  const start = performance.now();
  rule.value = text;
  rule.dispatchEvent(new Event("input"));
  new MutationObserver((_, observer) => {
    if (chart.ariaBusy === "true") return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
  }).observe(chart, { attributeFilter: ["aria-busy"] });
})"""


def cpu_seconds():
    """Of the server, its workers and the browser."""
    return sum(sum(child.cpu_times()[:4]) for child in psutil.Process().children(recursive=True))


def measure(page, rule):
    before, runs = cpu_seconds(), []
    for number in range(2, 7):
        runs.append(page.evaluate(TYPE, "a, b -> " + rule.replace("@", str(number))))
    return f"{median(runs):5.0f} ms (CPU {1000 * (cpu_seconds() - before) / len(runs):5.0f} ms)"


def main():
    command = [sys.executable, "-m", "nimber", "serve", "--port", "0"]
    with tempfile.TemporaryDirectory() as cache, sync_playwright() as playwright:
        flags = ["--no-first-run", *(f"--disable-{name}" for name in FLAGS.split())]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        server = subprocess.Popen(
            command, stdout=subprocess.PIPE, text=True, env=os.environ | {"NIMBER_CACHE_DIR": cache}
        )
        try:
            address, page = re.search(r"http\S+", server.stdout.readline())[0], browser.new_page()
            for kind, grundy in (("outcomes", ""), ("Grundy", "1")):
                page.goto(f"{address}#size=200&grundy={grundy}")
                page.wait_for_selector("#chart[aria-busy=false]")
                time.sleep(3)
                for name, rule in RULES.items():
                    print(f"{kind:9}{name:24}{measure(page, rule)}")
        finally:
            server.terminate()
            server.wait()


if __name__ == "__main__":
    main()
