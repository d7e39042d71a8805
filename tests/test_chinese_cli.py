"""The command line in Chinese: all that a person reads is translated, and nothing that a program reads."""

import errno
import io
import json
import os
import re
import tomllib
from importlib import import_module
from importlib.resources import files

import pytest
from rich.console import Console
from rich.progress import Progress
from support import run

from nimber.cli import progress, usage
from nimber.cli.main import COMMANDS
from nimber.formats.text import screen_width
from nimber.model.errors import UndecidedError
from nimber.model.phrases import foreign, phrase, translated

ENGLISH = re.compile(r"\b[A-Za-z][a-z]+[,:]? [a-z]{2,}\b|\b[A-Z][a-z]+[:.]|\[[a-z]+\]$")
EDGES = "a b\nb c\n"


def chinese(*args, code=0, input=None):
    result = run(*args, "--lang", "zh", input=input)
    assert result.exit_code == code, result.output
    return result


def prose_of(page):
    """The lines of a help page, less its examples, the column of options, and what is quoted."""
    lines = (line for line in page.splitlines() if not line.lstrip().startswith("nimber "))
    return [re.sub(r'`[^`]*`|"[^"]*"|^用法：nimber \w*|^  -\S.*?(  |$)', "", line) for line in lines]


@pytest.mark.parametrize("command", [(), *zip(COMMANDS)], ids=("nimber", *COMMANDS))
def test_help_has_no_english_and_loses_nothing(command):
    page, english = chinese(*command, "--help").stdout, run(*command, "--help", "--lang", "en").stdout
    assert page.startswith("用法：nimber ") and "\n选项：\n" in page
    assert [line for line in prose_of(page) if ENGLISH.search(line)] == []
    assert all(screen_width(line) <= 80 for line in page.splitlines() if not line.lstrip().startswith("nimber "))
    assert not re.search(r"(?m)^ *[，。；：、）]|（$", page)
    for pattern in (r"(?m)^    nimber .*", r"(?m)^  (?:-\w, )?--[\w-]+(?=.*  \S|.*\]$)"):
        assert set(re.findall(pattern, english)) <= set(re.findall(pattern, page))


def test_the_help_catalogue_has_nothing_stale(monkeypatch):
    asked = set()
    monkeypatch.setattr(usage, "foreign", lambda text: asked.add(text) or foreign(text))
    for command in ((), *zip(COMMANDS)):
        chinese(*command, "--help")
    chinese(code=2)
    assert set(tomllib.loads((files("nimber.model") / "chinese" / "help.toml").read_text(encoding="utf-8"))) <= asked


def test_help_is_aligned_and_marks_what_is_required():
    page = chinese("count", "-h").stdout.partition("选项：\n")[2]
    assert len({re.search(r"^(?:.*\S  )? *", line[:30]).end() for line in page.splitlines() if "[" not in line}) == 1
    assert "每个坐标的最大值。[必填]\n" in page


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ("", "缺少命令。"),
        ("slove", "没有 'slove' 这个命令。是不是想写 'solve'？"),
        ("-", "没有 '-' 这个命令。"),
        ("--nothing", "没有 '--nothing' 这个选项。"),
        ("solve", "缺少参数 GAME。"),
        ("count nim", "缺少选项 --max。"),
        ("games --jsom", "没有 '--jsom' 这个选项。是不是想写 '--json'？"),
        ("solve nim 1 --explian", "没有 '--explian' 这个选项。是不是想写 '--explain'？"),
        ("solve nim 1 --take all", "--take 的值无效：'all' 不是 least、most 之一"),
        ("solve nim 1 --take", "选项 --take 需要一个值。"),
        ("games --json=1", "选项 --json 不带值。"),
        ("games one", "多余的参数：one"),
        ("games one two", "多余的参数：one two"),
        ("serve --port x", "--port 的值无效：'x' 不是整数"),
        ("serve --port 70000", "--port 的值无效：70000 不在范围 0<=x<=65535 内"),
        ("games --lang fr", "--lang 的值无效：'fr' 不是 en、zh 之一"),
    ],
)
def test_usage_errors(args, message):
    result = run("--lang", "zh", *args.split())
    assert (result.exit_code, result.stdout) == (2, "")
    usage_lines = r"用法：nimber.*\n运行 'nimber( \w+)? --help' 可查看帮助。\n\n"
    assert re.fullmatch(f"({usage_lines})?错误：{re.escape(message)}\n", result.stderr)


@pytest.mark.parametrize(
    "args",
    [
        "--lang zh solve nim 1 --limit -1",
        "solve --lang zh nim 1 --limit -1",
        "solve nim 1 --limit -1 --lang zh",
        "solve nim 1 --limit -1 --LANG=zh_CN",
        "solve nim --limit -1 -- 1 --lang zh",
        "--lang en solve nim 1 --limit -1 --lang zh",
    ],
)
def test_lang_counts_wherever_it_stands(args):
    result = run(*args.split())
    assert (result.exit_code, result.stderr) == (2, "nimber: --limit：-1 是负数\n")


def test_lang_counts_after_a_bad_option_or_command():
    assert run("--nothing", "solve", "--lang", "zh").stderr.endswith("错误：没有 '--nothing' 这个选项。\n")
    assert run("nothing", "--lang", "zh").stderr.endswith("错误：没有 'nothing' 这个命令。\n")


def test_the_locale_chooses_unless_lang_does(monkeypatch):
    monkeypatch.setenv("LC_ALL", "zh_CN.UTF-8")
    assert run().output.startswith("用法：nimber")
    assert run("solve").stderr.endswith("错误：缺少参数 GAME。\n")
    assert run("solve", "--lang", "en").stderr.endswith("Error: Missing argument 'GAME'.\n")
    assert run("--help", "--lang", "en").stdout.startswith("Usage: nimber")


@pytest.mark.parametrize(
    ("args", "input", "message"),
    [
        ("solve nim --batch -", "1 2\n3 1.5\n", "第 2 行：'1.5' 不是整数：请写成"),
        ("solve nim --input k;h[k]", "3\n1 2\n", "第 2 行：输入提前结束：h 应有 3 个数，只读到 2 个"),
        ("solve wythoff --input a", "", "--input 中没有对应坐标 b 的字段"),
        ("solve wythoff --columns a,b", "1 2 3\n", "第 1 行：每行需要 2 个数，每列一个，而这一行有 3 个"),
        ("graph -", "a b\nb ->\n", "输入第 2 行（b ->）：缺少一个顶点"),
        ("judge hdu2149", "0 1\n", "第 1 行：每个数：至少是 1，不能是 0"),
        ("judge hdu1846 --seed 1", "", "--seed 用于测试程序：请用 --check 指定程序"),
        ("judge hdu1846 --check '", "", '无法读懂命令行 "\'"：引号没有闭合'),
        ("survey - --jobs 0", "", "--jobs 应是不小于 1 的整数"),
    ],
)
def test_bad_input(args, input, message):
    assert chinese(*args.split(), input=input, code=2).stderr.startswith(f"nimber: {message}")


def test_what_the_system_says(tmp_path):
    path, reason = tmp_path / "absent.txt", translated(foreign(os.strerror(errno.ENOENT)), "zh")
    assert chinese("graph", path, code=2).stderr == f"nimber: 无法读取 {path}：{reason}\n"


@pytest.mark.parametrize(
    ("error", "code", "message"),
    [
        (KeyboardInterrupt(), 130, "已中断"),
        (MemoryError(), 3, "无法判定：机器的内存用完了"),
        (UndecidedError(phrase("no law was found")), 3, "无法判定：没有找到规律"),
        (OSError(errno.EIO, "?"), 2, "输出：?"),
    ],
)
def test_other_endings(error, code, message, monkeypatch):
    def fail(*_, **__):
        raise error

    monkeypatch.setattr(import_module("nimber.cli.commands.count"), "count", fail)
    result = chinese("count", "nim", "--max", 3, "--json", code=code)
    assert result.stderr == f"nimber: {message}\n"
    if isinstance(error, UndecidedError):
        assert json.loads(result.stdout)["error"] == "no law was found"


def test_a_warning():
    result = chinese("solve", "nim", 1, "--say", "{moves},No")
    assert result.stdout == "{moves}\n"
    assert result.stderr.startswith("警告：{moves} 会原样输出：--say 的占位符是 {case}、{move}、")


def test_the_progress_bar(monkeypatch):
    shown = Progress(console=Console(file=io.StringIO()), get_time=iter(range(100)).__next__)
    monkeypatch.setattr(progress, "_start", lambda: shown)
    monkeypatch.setattr(progress, "_QUIET", -1)
    monkeypatch.setattr(progress.sys.stderr, "isatty", lambda: True)
    bar = progress.ProgressBar("zh")
    for done in range(1, 5):
        bar.update(phrase("writing the table"), done, 10)
    assert shown.tasks[0].description == "正在写出表"
    assert shown.tasks[0].fields["pace"].startswith("4，每秒 ")


def test_moves():
    lines = chinese("moves", "n -> n-k for k in (1, 4)", 3).stdout.splitlines()
    assert lines[0].endswith("3 有 1 种走法：") and "走到 2" in lines[1] and lines[2] == "已舍弃："
    assert re.search("走到 -1 .*（.*）$", lines[3])
    assert "至少有 1 种走法：" in (cut := chinese("moves", "nim", 3, "--limit", 1).stdout) and "还有更多" in cut


def test_the_headings_of_text_stand_above_their_columns():
    assert chinese("table", "nim", "--max", 1).stdout == "n  胜负\n0  P\n1  N\n"
    genus = chinese("table", "nim", "--max", 1, "--grundy", "--genus").stdout
    assert genus.startswith("n  SG 函数值  属\n0  0          0\n")
    assert chinese("graph", "-", input=EDGES).stdout.splitlines()[:2] == [
        "顶点    胜负     剩余步数    走法  SG 函数值",
        "a       P        2           b     0",
    ]


@pytest.mark.parametrize(
    "args", ["graph - --tokens b", "solve nim 1 2 --say A,B --grundy", "period {1,2}", "count nim --max 5", "games"]
)
def test_answers(args):
    english = run(*args.split(), "--lang", "en", input=EDGES).stdout.splitlines()
    both = set(chinese(*args.split(), input=EDGES).stdout.splitlines()).intersection(english)
    assert [line for line in both if ENGLISH.search(line) and not re.search("->|nimber solve", line)] == []


def test_every_problem_has_a_chinese_summary():
    assert all(re.search("[\u4e00-\u9fff]", line) for line in chinese("judge").stdout.splitlines())


def test_a_survey_sums_up_in_chinese_and_its_rows_stay_english():
    result = chinese("survey", "-", "--jobs", 1, input="{1,2}\nnim --start\n")
    assert result.stderr == "2 个游戏：1 个已证明、1 个出错\n"
    assert json.loads(result.stdout.splitlines()[1])["error"] == "--start takes one value"


@pytest.mark.parametrize(
    "args",
    [
        "judge --json",
        "moves {1,4} 3 --json",
        "table nim --max 2 --format csv",
        "table nim --max 2 --genus --format csv",
        "table nim --max 2 --json",
        "graph - --format csv",
        "graph - --format dot",
        "graph - --json",
        "export bash --target cpp",
    ],
)
def test_what_programs_read_has_no_language(args):
    assert chinese(*args.split(), input=EDGES).stdout == run(*args.split(), "--lang", "en", input=EDGES).stdout
