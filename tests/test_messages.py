"""A Chinese report's errors and notices are in Chinese, and what it saves is not."""

import ast
import re
from pathlib import Path

import pytest

from reportgen import read_table
from reportgen.cache import CODE
from reportgen.errors import InputError
from reportgen.wording import catalogue

ENGLISH = r"[A-Za-z]{2,}(?: [A-Za-z]{2,}){2,}"
CHINESE = {text: words for (_, text), words in catalogue("zh", of_report=False).items() if text}


def first_arguments(*names):
    paths = [path for path in CODE.rglob("*.py") if path.parent.name != "svm"]
    for node in (node for path in paths for node in ast.walk(ast.parse(path.read_bytes()))):
        if isinstance(node, ast.Call) and ast.unparse(node.func) in names and node.args:
            yield node.args[0]


def test_every_message_and_no_other_is_translated():
    marked = first_arguments("tr", "later", "unknown", "_one_of")
    assert {node.value for node in marked if isinstance(node, ast.Constant)} == set(CHINESE)


def test_no_message_passes_untranslated():
    told = first_arguments("InputError", "ReportError", "CodeError", "log.info", "log.warning", "log.debug")
    bare = [ast.unparse(node) for node in told if isinstance(node, ast.Constant | ast.JoinedStr)]
    assert [text for text in bare if re.search(ENGLISH, re.sub(r"\{.*\}", "", text))] == []


def test_translations_keep_their_values_and_options():
    def kept(text):
        return sorted(re.findall(r"\{[^{}]*\}|%[sdg]|--[a-zC][a-z-]*", re.sub(r"\{\d", "{", text)))

    assert [text for text, words in CHINESE.items() if set(kept(text)) != set(kept(words))] == []
    assert [text for text, words in CHINESE.items() if text.count("{") != words.count("{")] == []


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ('kernel = "gauss"', "未知的核函数“gauss”"),
        ("folds = 1", "不小于 2"),
        ("quick = True", "请用小写字母写 true"),
        ('dataset = "absent.csv"', "没有这个文件"),
        ('dataset = "one.csv"', "实验至少需要"),
        ('dataset = "iris"\nquick = true\nsolver = "mine.py:Mine"', "没有 fit 方法"),
    ],
)
def test_errors(here, cli, settings, said):
    Path("one.csv").write_text("a,label\n1,x\n2,y\n")
    Path("mine.py").write_text("class Mine:\n    pass\n")
    Path("report.toml").write_text(f'{settings}\nlang = "zh"')
    assert re.search(f"(?m)^错误：.*{said}", cli("build", "--jobs", 1).err)


def test_notices_and_then_english_again(here, cli, blobs, draft):
    blobs().assign(id=range(60)).to_csv("mine.csv", index=False)
    quick = ("--quick", "--kernel", "linear", "--format", "html", "--no-cache", "--jobs", 1)
    told = cli("build", "--dataset", "mine.csv", "--out", "zh", "--lang", "zh", "--zip", *quick).err
    assert ("已去掉序号列" in told, re.findall(ENGLISH, told)) == (True, [])
    with pytest.raises(InputError, match="no such file"):
        read_table("absent.csv")
    draft("mine.csv")
    assert Path("zh/results.json").read_bytes() == Path("out/results.json").read_bytes()
    assert cli("verify", "zh", "--lang", "zh", "--jobs", 1).out.startswith("保存的结果与重新运行的结果一致")
