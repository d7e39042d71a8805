"""Feeds seeded inputs to every reader, and exits with 1 if there is a finding.

    python fuzz/run.py --count 1000000
    python fuzz/run.py --only rule --case 0:1234

A finding is an exception that is no `NimberError`, a warning, an input that takes too long, or generated source that
reaches outside the rule language. Hangs and memory are capped only on systems that have the means.
"""

import argparse
import ast
import contextlib
import random
import re
import signal
import sys
import tempfile
import time
import traceback
import warnings
from collections import Counter
from pathlib import Path

import inputs
from targets import CANARY, SECONDS, TARGETS

from nimber import NimberError
from nimber.model.budget import Budget
from nimber.rules.functions import FUNCTIONS

_MEMORY = 6 << 30
_NAMES = {f"f_{name}" for name in FUNCTIONS} | {"span", "each", "collect", "contains", "add", "multiply", "power"}
_NAMES |= {"remainder", "shift_left", "int", "min", "max", "list"}
_NAMES |= {"part", "parts", "read", "legal", "where", "fail", "error"}
_OUTSIDE = ast.Attribute | ast.Import | ast.ImportFrom | ast.Lambda | ast.JoinedStr | ast.ClassDef | ast.NamedExpr


class Finding(BaseException):
    """No `except Exception` in nimber can swallow it."""


def _audit(event, args):
    if event in ("os.system", "os.exec", "socket.connect"):
        raise Finding(f"the input led to {event}")
    if event == "compile" and isinstance(args[0], bytes) and CANARY.encode() in args[0]:
        raise Finding("a name of the rule is in generated source")
    if event == "compile" and args[1] == "<rule>":
        try:
            nodes = ast.walk(ast.parse(args[0]))
        except (SyntaxError, RecursionError, MemoryError):  # It cannot run, then.
            return
        for node in nodes:
            name = node.id if isinstance(node, ast.Name) else "v0"
            constant = node.value if isinstance(node, ast.Constant) else 0
            known = name in _NAMES or re.fullmatch("v[0-9]+|Exception", name)
            if not known or type(constant) is not int or isinstance(node, _OUTSIDE):
                raise Finding(f"the generated source has {ast.dump(node)[:80]}")


def _hang(_, frame):
    if any("numba" in each.f_code.co_filename for each, _ in traceback.walk_stack(frame)):
        _alarm(1)  # A kernel is being compiled.
    else:
        raise Finding("a hang")


def _warned(message, *_):
    raise Finding(f"a warning: {message}")


def _alarm(seconds):
    if hasattr(signal, "setitimer"):
        signal.signal(signal.SIGPROF, _hang)
        signal.setitimer(signal.ITIMER_PROF, seconds)


def attempt(name, case, limit):
    """How one input ends: accepted, refused, or else with the place of a finding and a report."""
    noted = []

    def note(value):
        noted.append(value)
        return value

    try:
        _alarm(limit)
        try:
            with Budget(SECONDS):
                TARGETS[name][0](random.Random(f"{name} {case}"), note)
        except NimberError as error:
            str(error)
            return "refused", None
        finally:
            _alarm(0)
    except (Exception, Finding) as error:
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename != __file__]
        inside = [frame for frame in frames if "site-packages" not in frame.filename and "/lib/" not in frame.filename]
        place = " < ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in inside[:-4:-1])
        shown = re.sub(r"(.{1,60}?)\1{12,}", r"<\1 many times>", _written(noted)[:300_000])[:700]
        return f"{type(error).__name__} at {place}", f"--case {case}: {str(error)[:200]}\n    {shown}"
    return "accepted", None


def _written(noted):
    return ascii(noted[0]) if noted else "before any input"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--count", type=int, default=100_000, help="inputs in all")
    parser.add_argument("--seed", default="0")
    parser.add_argument("--only", nargs="+", choices=TARGETS, default=list(TARGETS), metavar="TARGET")
    parser.add_argument("--case", help="run one input again")
    parser.add_argument("--limit", type=float, default=5, help="CPU seconds after which an input is a hang")
    parser.add_argument("--long", type=float, default=inputs.long_share, help="the share of very long repetitions")
    asked = parser.parse_args()
    inputs.long_share = asked.long
    with contextlib.suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (_MEMORY, _MEMORY))
    sys.addaudithook(_audit)
    warnings.simplefilter("always")
    warnings.showwarning = _warned
    shares, total = sum(TARGETS[name][1] for name in asked.only), Counter()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for name in asked.only:
            ends, places, count = Counter(), set(), -int(-asked.count * TARGETS[name][1] // shares)
            for case in [asked.case] if asked.case else (f"{asked.seed}:{index}" for index in range(count)):
                end, report = attempt(name, case, asked.limit)
                if report is not None and end not in places:
                    sys.stdout.write(f"  {end}\n    --only {name} {report}\n")
                    sys.stdout.flush()
                places.add(end)
                ends[end if report is None else "findings"] += 1
            total += ends
            sys.stdout.write(_summary(name, ends))
            sys.stdout.flush()
    sys.stdout.write(_summary("all", total))
    return int(total["findings"] > 0)


def _summary(name, ends):
    counts = f"{ends.total():,} inputs, {ends['accepted']:,} accepted, {ends['findings']:,} findings"
    return f"{name}: {counts} (at {time.process_time():.0f} s)\n"


if __name__ == "__main__":
    sys.exit(main())
