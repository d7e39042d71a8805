"""The examples in the README and the docs. Run as a script, this rewrites their output."""

import contextlib
import doctest
import io
import linecache
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])


def _shell(block, folder):
    path = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
    environment = os.environ | {"PATH": path, "LANG": "C.UTF-8", "LC_ALL": "C.UTF-8"}
    text = ""
    for command in re.findall(r"^\$ ((?:.*\\\n)*.*)$", block, re.MULTILINE):
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "timeout": 240}
        done = subprocess.run(["bash", "-c", command], cwd=folder, env=environment, encoding="utf-8", **options)
        text += f"$ {command}\n{done.stdout}"
    return text


def _python(block, namespace):
    text = ""
    for example in doctest.DocTestParser().get_examples(block.replace("\n...\n", "\n")):
        with contextlib.redirect_stdout(io.StringIO()) as output:
            exec(compile(example.source, _remember(example.source), "single"), namespace)
        text += ">>> " + example.source.rstrip("\n").replace("\n", "\n... ") + "\n" + output.getvalue()
    return text


def _remember(source):
    """Give an example a file name under which its source can be found, as a notebook does."""
    name = f"<example {hash(source)}>"
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    return name


def refreshed(page):
    """The text of `page`, with the output that its examples give now."""
    namespace = {}
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):

        def run(match):
            fresh = _shell(match[2], folder) if match[1] == "console" else _python(match[2], namespace)
            return f"```{match[1]}\n{fresh}```"

        return re.sub(r"```(console|python)\n(.*?)```", run, page.read_text(encoding="utf-8"), flags=re.DOTALL)


if __name__ == "__main__":
    for page in [Path(name).resolve() for name in sys.argv[1:]] or PAGES:
        page.write_text(refreshed(page), encoding="utf-8")
