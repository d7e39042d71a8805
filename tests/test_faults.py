"""A full disk, a bad cache, a closed stream and Ctrl-C each lose nothing and print no traceback."""

import errno
import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
from select import select

import numpy as np
import psutil
import pytest
from processes import PATIENCE, ending, patiently, started, until
from support import needs_module, run

import nimber
from nimber.engines import checkpoint, jit, kernel_cache
from nimber.formats import files
from nimber.formats.checkpoint import read_checkpoint
from nimber.model.interrupts import uninterrupted

posix = pytest.mark.skipif(sys.platform == "win32", reason="uses signals, or a POSIX shell")
NIMBER = [sys.executable, "-m", "nimber"]
ENDLESS = "n -> n-1 for k in 1..10**18 if k * k % 4 == 3"
WRITERS = {
    "t.csv": ("table", "{1,2}", "--max", 20),
    "c.svg": ("chart", "{1,2}", "--max", 20),
    "law.json": ("discover", "{1,2}"),
    "game.py": ("export", "{1,2}", "--target", "python"),
    "p.png": ("period", "{1,2}"),
    "g.dot": ("graph", "-"),
}


@pytest.fixture
def ctrl_c():
    """Press Ctrl-C in this process, even if it was started with that signal ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield lambda: signal.raise_signal(signal.SIGINT)
    signal.signal(signal.SIGINT, before)


def _after(setup, *args, **options):
    """Run the command line in a new process, after the Python statements `setup`."""
    start = "import signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler)"
    command = [sys.executable, "-c", f"{start}\n{setup}\nfrom nimber.__main__ import main; main()", *map(str, args)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)


def _in_shell(redirect, *args):
    command = ["sh", "-c", f'"$@" {redirect}', "sh", *NIMBER, *map(str, args)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


# Output files


@pytest.mark.parametrize("name", WRITERS)
def test_a_full_disk_keeps_the_old_file(tmp_path, monkeypatch, name):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    if name.endswith("png"):
        needs_module("matplotlib")
    (path := tmp_path / name).write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    result = run(*WRITERS[name], "-o", path, input="a b\n")
    assert (result.exit_code, result.stderr) == (2, f"nimber: cannot write {path}: No space left on device\n")
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")
    assert bool(result.stdout) == (name in ("law.json", "p.png"))  # What was found is still shown.


@posix
def test_a_limit_on_file_size_keeps_the_old_file(tmp_path):
    (path := tmp_path / "t.csv").write_text("old")
    setup = "import resource; sys.dont_write_bytecode = True; resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999))"
    result = _after(setup, "table", "{1,2}", "--max", 5000, "-o", path)
    assert (result.returncode, result.stderr) == (2, f"nimber: cannot write {path}: File too large\n")
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


@pytest.mark.parametrize("name", WRITERS)
def test_a_bad_output_path_is_refused_before_the_work(tmp_path, name):
    (tmp_path / "file").touch()
    (tmp_path / name).mkdir()
    command = [ENDLESS if word == "{1,2}" else word for word in WRITERS[name]]
    for path in (f"missing/{name}", f"file/{name}", name, "x" * 300 + name):
        result = run(*command, "-o", tmp_path / path, "--timeout", 1, input="not an edge\n")
        assert result.exit_code == 2
        assert result.stderr.startswith("nimber: cannot write")


def test_checking_a_path_changes_nothing(tmp_path):
    (old := tmp_path / "old").write_text("old")
    files.require_writable(old)
    files.require_writable(tmp_path / "new")
    assert (list(tmp_path.iterdir()), old.read_text()) == ([old], "old")


def test_windows_gets_a_moment_to_let_go_of_a_file(tmp_path, monkeypatch):
    refusals, replace = [PermissionError(errno.EACCES, "in use")] * 2, os.replace

    def busy(draft, target):
        if refusals:
            raise refusals.pop()
        replace(draft, target)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", busy)
        patch.setattr(sys, "platform", "win32")
        with files.write_atomically(tmp_path / "out") as file:
            file.write(b"new")
    assert (tmp_path / "out").read_bytes() == b"new"


# Standard streams


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("command", [("--help",), ("solve", "nim", 1), ("check", "nim", "n == 1")])
def test_a_full_standard_output_is_reported(command):
    result = _in_shell("> /dev/full", *command)
    assert (result.returncode, result.stderr) == (2, "nimber: the output: No space left on device\n")


@posix
@pytest.mark.parametrize(
    ("redirect", "command", "code"),
    [
        (">&-", ("solve", "nim", 1), 0),
        ("<&-", ("solve", "nim", "--batch", "-"), 0),
        ("<&-", ("play", "nim", 3), 0),
        ("2>&-", ("solve", "nim", "x"), 2),
        ("2</dev/null", ("solve", "nim", "x"), 2),
        ("2</dev/null", ("solve",), 2),
    ],
)
def test_a_closed_stream_changes_no_exit_code(redirect, command, code):
    result = _in_shell(redirect, *command)
    assert (result.returncode, result.stderr) == (code, "")


@posix
def test_a_closed_pipe_keeps_the_verdict_and_the_file(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    for command, code in ((["check", "nim", "n == 1"], 1), (["discover", "{1,2}", "-o", tmp_path / "law.json"], 0)):
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
        result = subprocess.run(
            [*NIMBER, *command], stdout=writer, stderr=subprocess.PIPE, env=environment, timeout=PATIENCE
        )
        assert (result.returncode, result.stderr) == (code, b"")
    os.close(writer)
    assert nimber.verify(tmp_path / "law.json").verdict == "proved"


@posix
def test_dev_stdout_adds_to_the_file_that_it_leads_to(tmp_path):
    (log := tmp_path / "log").write_text("old\n")
    assert _in_shell(f">> '{log}'", "table", "{1}", "--max", 0, "--format", "csv", "-o", "/dev/stdout").returncode == 0
    assert log.read_text() == "old\nn,outcome\n0,P\n"


@pytest.mark.parametrize("encoding", ["cp1252", "cp936", "ascii"])
def test_a_console_need_not_know_every_character(encoding):
    command = [*NIMBER, "solve", "nim", "1", "2", "--misere", "--explain", "--lang", "zh"]
    result = subprocess.run(
        command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": encoding}, timeout=PATIENCE
    )
    assert (result.returncode, result.stderr) == (0, b"")


# The cache

KERNEL = "@jit\ndef kernel(t):\n    return t[0] + t[1] + 0x12345678\n"


def _compile_afresh(monkeypatch, kind=np.int64):
    """As a new process would. Says whether the code came from the cache."""
    monkeypatch.setattr(jit, "_loaded", {})
    kernel = jit.compiled(KERNEL, (values := np.array([1, 2], kind),))
    assert kernel(values) == 0x12345678 + 3
    return bool(kernel.stats.cache_hits)


@pytest.mark.parametrize("suffix", [".nbc", ".nbi", ".py", ".sha256"])
@pytest.mark.parametrize("damage", ["truncated", "zeroed", "a changed constant", "deleted"])
def test_a_damaged_cache_is_mended(tmp_path, monkeypatch, suffix, damage):
    monkeypatch.setenv("NIMBER_CACHE_DIR", str(tmp_path))
    assert not _compile_afresh(monkeypatch)
    (path,) = tmp_path.rglob(f"*{suffix}")
    data = path.read_bytes()
    path.unlink()
    if damage != "deleted":
        changed = data.replace(b"\x78\x56\x34\x12", b"\x00\x56\x34\x12")  # Still good machine code.
        path.write_bytes({"truncated": data[: len(data) // 2], "zeroed": bytes(len(data))}.get(damage, changed))
    _compile_afresh(monkeypatch)
    assert _compile_afresh(monkeypatch)


def test_each_type_of_argument_has_its_own_files(tmp_path, monkeypatch):
    monkeypatch.setenv("NIMBER_CACHE_DIR", str(tmp_path))
    assert [_compile_afresh(monkeypatch, kind) for kind in (np.int8, np.int16) * 2] == [False, False, True, True]
    assert len(list(tmp_path.rglob("*.nbi"))) == 2


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("NIMBER_CACHE_DIR", str(tmp_path / "file" / "cache"))
    assert not _compile_afresh(monkeypatch)


@posix
def test_with_no_home_nothing_is_written(tmp_path, monkeypatch):
    import pwd

    for name in ("NIMBER_CACHE_DIR", "HOME", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(pwd, "getpwuid", {}.__getitem__)
    monkeypatch.chdir(tmp_path)
    assert not _compile_afresh(monkeypatch)
    assert list(tmp_path.iterdir()) == []


def test_two_processes_share_a_cold_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("NIMBER_CACHE_DIR", str(tmp_path / "cache"))
    command = ["-m", "nimber", "table", "a, b -> (a-1, b); (a, b-1)", "--max", "2500", "-o"]
    paths = [tmp_path / "first.npy", tmp_path / "second.npy"]
    with (
        started(*command, paths[0], stderr=subprocess.PIPE) as first,
        started(*command, paths[1], stderr=subprocess.PIPE) as second,
    ):
        assert [ending(first), ending(second)] == [(0, "")] * 2
    assert all((np.load(path) == np.indices((2501, 2501)).sum(axis=0) % 2).all() for path in paths)
    assert list(tmp_path.rglob("*.nbc"))


# Ctrl-C

ON_IMPORT = """
def hook(event, args, done=[]):
    if event == "import" and args[0] == {!r} and not done:
        done.append(True)
        {}
sys.addaudithook(hook)
"""
PRESS = "signal.raise_signal(signal.SIGINT)"
IN_A_FINALISER = f"type('Doomed', (), {{'__del__': lambda _: {PRESS}}})()"


@pytest.mark.parametrize(
    ("module", "press", "command"),
    [
        ("click", PRESS, ("solve", "nim", 1)),
        ("nimber.cli.options", PRESS, ("solve", "nim", 1)),
        ("numpy", IN_A_FINALISER, ("solve", ENDLESS, 5)),
        ("numpy.exceptions", PRESS, ("table", "nim", "--max", 5)),
        ("llvmlite.binding", PRESS, ("table", "wythoff", "--max", 5000)),
        ("z3.z3core", PRESS, ("check", "bash", "n % (m+1) == 0")),
    ],
)
def test_ctrl_c_while_a_library_loads(module, press, command):
    result = _after(ON_IMPORT.format(module, press), *command)
    assert result.returncode == 130
    assert result.stderr in ("", "nimber: interrupted\n")


def test_ctrl_c_inside_llvm_waits_until_it_is_safe(tmp_path, monkeypatch, ctrl_c):
    from numba.core.codegen import JITCodeLibrary

    monkeypatch.setenv("NIMBER_CACHE_DIR", str(tmp_path))
    _compile_afresh(monkeypatch, np.int8)
    finalize, pressed = JITCodeLibrary._finalize_specific, []

    class Doomed:
        def __del__(self):  # As in a callback from LLVM, an exception here is dropped.
            pressed.append(pressed or ctrl_c())

    with monkeypatch.context() as patch:
        patch.setattr(JITCodeLibrary, "_finalize_specific", lambda self: (Doomed(), finalize(self))[1])
        with pytest.raises(KeyboardInterrupt):
            _compile_afresh(monkeypatch)
    _compile_afresh(monkeypatch)


def test_ctrl_c_does_not_wait_for_the_whole_compilation(tmp_path, monkeypatch, ctrl_c):
    monkeypatch.setenv("NIMBER_CACHE_DIR", str(tmp_path))
    stored = kernel_cache.stored_source
    monkeypatch.setattr(kernel_cache, "stored_source", lambda *args: (ctrl_c(), stored(*args))[1])
    with pytest.raises(KeyboardInterrupt):
        _compile_afresh(monkeypatch)
    assert not list(tmp_path.rglob("*.nbc"))


def test_ctrl_c_does_not_cut_the_save_of_a_checkpoint(tmp_path, monkeypatch, ctrl_c):
    path, write = tmp_path / "run.ckpt", checkpoint.write_checkpoint
    nimber.table("wythoff", 2, checkpoint=path)
    monkeypatch.setattr(checkpoint, "write_checkpoint", lambda *args: (ctrl_c(), write(*args)))
    assert run("table", "wythoff", "--max", 20, "--checkpoint", path).exit_code == 130
    assert (read_checkpoint(path)[1] == nimber.table("wythoff", 20).values).all()
    assert list(tmp_path.iterdir()) == [path]


def test_a_second_ctrl_c_is_not_held_back(ctrl_c):
    steps = []
    with pytest.raises(KeyboardInterrupt), uninterrupted():
        for step in range(3):
            ctrl_c()
            steps.append(step)
    assert steps == [0]
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def _interrupted_on_a_terminal(wanted, *args):
    """What a terminal shows of a command that gets Ctrl-C once `wanted` has appeared."""
    import pty

    screen, terminal = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "120"}
    shown, sent = b"", False
    with started("-m", "nimber", *args, env=environment, **streams) as process:
        os.close(terminal)
        with suppress(OSError):
            while select([screen], [], [], PATIENCE)[0] and (data := os.read(screen, 1 << 16)):
                shown += data
                if not sent and re.search(wanted, shown.decode(errors="replace")):
                    process.send_signal(signal.SIGINT)
                    sent = True
        process.wait(PATIENCE)
    os.close(screen)
    assert process.returncode == 130, shown
    assert shown.endswith(b"nimber: interrupted\r\n")
    assert b"Traceback" not in shown
    return shown.decode()


@posix
def test_ctrl_c_at_the_prompt_of_play(ctrl_c):
    _interrupted_on_a_terminal("Your move> ", "play", "nim", 3)


DEAF_READER = """
import signal, threading
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Thread(target=threading.Event().wait, daemon=True).start()
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
from nimber.__main__ import main; main()
"""


@posix
@pytest.mark.parametrize(
    ("command", "last"), [(("play", "nim", 3), "Your move> "), (("solve", "nim", "--batch", "-"), "N\n")]
)
def test_a_ctrl_c_that_does_not_break_off_the_read_is_not_lost(command, last):
    """Another thread takes the signal. That leaves things as one does that lands just before the read."""
    with started(
        "-c", DEAF_READER, *command, **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    ) as process:
        if "--batch" in command:
            print(1, file=process.stdin, flush=True)
        shown = ""
        while not shown.endswith(last):
            shown += (letter := patiently(lambda: process.stdout.read(1)))
            assert letter, shown
        until(lambda: psutil.Process(process.pid).status() == psutil.STATUS_SLEEPING)
        process.send_signal(signal.SIGINT)
        assert (process.wait(PATIENCE), process.stderr.read()) == (130, "nimber: interrupted\n")


@posix
def test_a_long_table_shows_its_progress_and_keeps_its_work(tmp_path, monkeypatch, ctrl_c):
    monkeypatch.setenv("NIMBER_CACHE_DIR", str(tmp_path))
    rule, path = "n -> n-k for k in 1..n if (n ^ k) % 7 == 1", tmp_path / "run.ckpt"
    command = ("table", rule, "--max", 10**7, "--grundy", "--timeout", 200, "--checkpoint", path)
    shown = _interrupted_on_a_terminal(r"filling the table.* at [\d,]+/s.*\d:\d\d:\d\d", *command)
    assert "compiling" in shown
    assert shown.rindex("\x1b[?25h") > shown.rindex("\x1b[?25l")  # The cursor is back.
    assert (read_checkpoint(path)[1][:100] == nimber.table(rule, 99, grundy=True).values).all()


@posix
def test_a_long_search_shows_its_progress():
    shown = _interrupted_on_a_terminal(
        r"searching.* [\d,]+ at [\d,]+/s", "solve", "cram", "--on", "7x9", "--timeout", 200
    )
    assert shown.rindex("\x1b[?25h") > shown.rindex("\x1b[?25l")


# Extras


@pytest.mark.parametrize(
    ("package", "extra", "command"),
    [
        ("matplotlib", "plot", ("chart", ENDLESS, "-o", "chart.png")),
        ("matplotlib", "plot", ("period", ENDLESS, "-o", "period.png")),
        ("starlette", "web", ("serve", "--port", 0)),
        ("uvicorn", "web", ("serve", "--port", 0)),
        ("distributed", "cluster", ("survey", "-", "--scheduler", "inproc://none")),
    ],
)
def test_a_missing_extra_names_the_command_that_installs_it(tmp_path, monkeypatch, package, extra, command):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, package, None)
    result = run(*command, input="0.77\n")
    assert result.exit_code == 2
    assert f'pip install ".[{extra}]"' in result.stderr
