"""Running MONA, a prover that shares no code with nimber."""

import os
import shutil
import subprocess

import pytest

needs_mona = pytest.mark.skipif(shutil.which("mona") is None and not os.environ.get("CI"), reason="needs MONA")


def is_valid(script, folder):
    """MONA must read the script, and decide it one way or the other."""
    (folder / "law.mona").write_text(script, encoding="ascii")
    done = subprocess.run(["mona", "-q", "law.mona"], cwd=folder, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Formula is valid" in done.stdout or "Formula is unsatisfiable" in done.stdout, done.stdout
    return "Formula is valid" in done.stdout
