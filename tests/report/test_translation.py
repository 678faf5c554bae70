import re
from importlib.resources import files
from pathlib import Path

import pytest
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_file

from reportgen.data.load import load
from reportgen.report.content.language import Language
from reportgen.results.storage import read_stored, restore
from reportgen.spec import BUILTIN_DATASETS, KERNELS, LANGUAGES, Reading
from reportgen.wording import catalogue

TRANSLATED = [code for code in LANGUAGES if code != "en"]
OPTIONS = {"extensions": "jinja2.ext.do", "trimmed": "true", "newstyle_gettext": "true", "silent": "false"}
PLACEHOLDER = r"%\(\w+\)s|%%|\{\}|@\w+:[a-z-]+|\$[^$]+\$|</?\w+>"


@pytest.fixture(scope="module")
def messages():
    sources = [("reportgen", "*.py", "python"), ("reportgen_templates", "*.j2", "jinja2.ext:babel_extract")]
    return {
        found[1]
        for package, pattern, method in sources
        for path in Path(str(files(package))).rglob(pattern)
        for found in extract_from_file(method, path, DEFAULT_KEYWORDS | {"titled": None}, options=OPTIONS)
    }


@pytest.mark.parametrize("code", TRANSLATED)
def test_every_message_and_no_other_is_translated(messages, code):
    translated = {
        text for (context, text), words in catalogue(code).items() if not context and text and words
    }
    assert messages - translated == set()
    assert translated - messages == set()


@pytest.mark.parametrize("code", TRANSLATED)
def test_translations_keep_values_and_references(messages, code):
    def kept(text):
        return {part for part in re.findall(PLACEHOLDER, text) if not part.startswith("$")}

    language = Language(code)
    assert [text for text in messages if kept(text) != kept(language.gettext(text))] == []
    assert [text for text in messages if language.gettext(text).count("$") % 2] == []


def test_builtin_names_are_chinese():
    chinese = Language("zh")
    names = [chinese.kernel(kernel) for kernel in KERNELS]
    for data in load(BUILTIN_DATASETS, Reading()):
        own = [data.name, *data.classes, *(feature.name for feature in data.features)]
        names += [chinese.name(data.name, name) for name in own]
    assert [name for name in names if name.isascii() and not re.fullmatch(r"x?\d", name)] == []


def test_no_english_sentence_is_left(sonar, page, words):
    html = page(restore(read_stored(sonar), sonar), lang="zh")
    text = words(re.sub(r'(?s)<pre.*?</pre>|<p class="work".*?</p>', "", html))
    assert "实验原理" in text
    assert re.findall(r"[A-Za-z]{2,}(?: [A-Za-z]{2,}){2,}", text) == []
