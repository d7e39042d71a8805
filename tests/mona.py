"""Running MONA, a prover that shares no code with nimber."""

import os
import shutil
import signal
import subprocess

import pytest

needs_mona = pytest.mark.skipif(shutil.which("mona") is None and not os.environ.get("CI"), reason="needs MONA")


def is_valid(script, folder):
    """MONA must read the script, and decide it one way or the other."""
    (folder / "law.mona").write_text(script, encoding="ascii")
    for options in ([], ["-o0"]):  # At some memory layouts, MONA's simplifier recurses until the stack is full.
        command = ["mona", "-q", *options, "law.mona"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=900)
        if done.returncode != -signal.SIGSEGV:
            break
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Formula is valid" in done.stdout or "Formula is unsatisfiable" in done.stdout, done.stdout
    return "Formula is valid" in done.stdout
