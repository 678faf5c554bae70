"""The bundled fonts: which characters they have, and subsets of them for one document."""

import unicodedata
from base64 import b64encode
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from pathlib import Path

import uharfbuzz as hb

from reportgen.errors import InputError

FOLDER = Path(str(files("reportgen_templates") / "fonts"))
SERIF, SYMBOLS, SONG, HEI = (
    FOLDER / f"{name}.otf" for name in ("Serif-Regular", "Symbols-Regular", "Song-Regular", "Hei-Bold")
)
MONO, MONO_BOLD = FOLDER / "Mono-Regular.ttf", FOLDER / "Mono-Bold.ttf"
# What a stylesheet adds by itself: counters, bullets, leaders, hyphens.
ALWAYS = {*map(chr, range(0x20, 0x7F)), *"\xa0‐–—•◦▪·…"}
# Shared with Latin text, but a full em wide in Chinese.
CHINESE_PUNCTUATION = set("“”‘’—…")
MOST_NAMED = 10


def figure_fonts(extra: Path | None) -> list[Path]:
    """The regular fonts, in the order in which a character is looked for."""
    return [SERIF, SYMBOLS, SONG, *([extra] if extra else [])]


def require_glyphs(text: str, extra: Path | None) -> None:
    missing = set(text).difference(*map(_characters, figure_fonts(extra)))
    visible = sorted(filter(_needs_glyph, missing))
    if visible:
        named = ", ".join(f"'{c}' (U+{ord(c):04X})" for c in visible[:MOST_NAMED])
        more = f" and {len(visible) - MOST_NAMED} more" if len(visible) > MOST_NAMED else ""
        fonts = f"neither the bundled fonts nor {extra} have" if extra else "the bundled fonts do not have"
        raise InputError(
            f"{fonts} {named}{more}. Change the text, or set `font` in report.toml "
            "to a .ttf or .otf file that has what is missing."
        )


def font_faces(text: str, extra: Path | None) -> str:
    """CSS that embeds the glyphs of `text` and defines `--serif`, `--heading` and `--mono`.

    Chinese is set in Song, and in Hei where it is bold.
    """
    # A shaper may compose accents, and a stylesheet may change case.
    written = set(text) | set(unicodedata.normalize("NFC", text))
    used = ALWAYS | written | set("".join(written).upper())
    chinese = used - _characters(SERIF) - _characters(SYMBOLS)
    # The faces of a family must have the same characters. When one stands in for another,
    # WeasyPrint takes them for one font and prints the wrong glyphs.
    code = used & _characters(MONO) & _characters(MONO_BOLD)
    faces = [
        ("Serif", SERIF, used),
        *(("Serif", FOLDER / f"Serif-{style}.otf", used) for style in ("Italic", "Bold", "BoldItalic")),
        ("Symbols", SYMBOLS, used),  # formulas take their digits and signs from it too
        ("Chinese", SONG, chinese),
        ("Chinese", HEI, chinese),
        ("Punctuation", SONG, written & CHINESE_PUNCTUATION),
        ("Mono", MONO, code),
        ("Mono", MONO_BOLD, code),
    ]
    if extra:
        faces.append(("Extra", extra, chinese - _characters(SONG)))
    rules = [font_rule(family, path, wanted) for family, path, wanted in faces if wanted & _characters(path)]
    serif = ["Serif", "Symbols", "Chinese", "Extra"]
    latin, han = _stack(serif, "serif"), _stack(["Punctuation", *serif], "serif")
    mono = _stack(["Mono", *serif], "monospace")
    return "\n".join(
        [
            *rules,
            f":root, [lang] {{ --serif: {latin}; --heading: {latin}; --mono: {mono} }}",
            f":root:lang(zh), [lang]:lang(zh) {{ --serif: {han}; --heading: {han} }}",
        ]
    )


def _stack(families: Iterable[str], generic: str) -> str:
    return "".join(f'"Report {family}", ' for family in families) + generic


def font_rule(family: str, path: Path, characters: set[str]) -> str:
    wanted = hb.SubsetInput()
    # Pango sets a space in the font of the text around it.
    wanted.unicode_set.update(set(map(ord, characters | {" ", "\xa0"})))
    wanted.layout_feature_tag_set.update({int.from_bytes(b"smcp"), int.from_bytes(b"c2sc")})
    # WeasyPrint writes glyph numbers where a PDF reader expects the identifiers of a Chinese font.
    wanted.flags = (
        hb.SubsetFlags.CFF_IDENTITY_CHARSET | hb.SubsetFlags.NO_HINTING | hb.SubsetFlags.DESUBROUTINIZE
    )
    data = b64encode(wanted.subset(_face(path)).blob.data).decode()
    style = path.stem if path.parent == FOLDER else ""
    return (
        f'@font-face {{ font-family: "Report {family}"; font-weight: {700 if "Bold" in style else 400}; '
        f"font-style: {'italic' if 'Italic' in style else 'normal'}; "
        f'src: url("data:font/otf;base64,{data}") }}'
    )


def _needs_glyph(character: str) -> bool:
    """Line ends, joiners, direction marks and variation selectors are never drawn."""
    return unicodedata.category(character) not in ("Cc", "Cf", "Zl", "Zp") and not (
        "\ufe00" <= character <= "\ufe0f"
    )


@cache
def _face(path: Path) -> hb.Face:
    try:
        face = hb.Face(hb.Blob(path.read_bytes()))
    except OSError as error:
        raise InputError(
            f"cannot read the font {path}: {error.strerror}. Check the `font` setting."
        ) from error
    if not face.unicodes or not {"glyf", "CFF ", "CFF2"} & set(face.table_tags):
        raise InputError(f"{path} is not an outline font. Set `font` to a .ttf, .otf or .ttc file.")
    return face


@cache
def _characters(path: Path) -> frozenset[str]:
    return frozenset(map(chr, _face(path).unicodes))
