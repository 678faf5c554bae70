"""The bundled fonts: which characters they have, how wide those are, and subsets for one document."""

import unicodedata
from base64 import b64encode
from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from importlib.resources import files
from pathlib import Path

import uharfbuzz as hb

from reportgen.errors import InputError
from reportgen.wording import tr

FOLDER = Path(str(files("reportgen_templates") / "fonts"))
SERIF, ITALIC, SYMBOLS, SONG, HEI = (
    FOLDER / f"{name}.otf"
    for name in ("Serif-Regular", "Serif-Italic", "Symbols-Regular", "Song-Regular", "Hei-Bold")
)
MONO, MONO_BOLD = FOLDER / "Mono-Regular.ttf", FOLDER / "Mono-Bold.ttf"
# What a stylesheet adds by itself: counters, bullets, leaders, hyphens.
ALWAYS = {*map(chr, range(0x20, 0x7F)), *"\xa0‐–—•◦▪·…"}
# What a browser adds to MathML: the root sign, and italic Latin and Greek letters.
IN_FORMULAS = {*map(chr, (*range(0x1D434, 0x1D468), *range(0x1D6E2, 0x1D71C))), *"ℎ√"}
# Shared with Latin text, but a full em wide in Chinese.
CHINESE_PUNCTUATION = set("“”‘’—…")
MOST_NAMED = 10


def regular_fonts(extra: Path | None) -> list[Path]:
    """In the order in which a character is looked for."""
    return [SERIF, SYMBOLS, SONG, *([extra] if extra else [])]


def family(path: Path) -> str:
    """The user's font is named by its content, since Matplotlib remembers a name for good."""
    own = path.parent != FOLDER
    return f"Reportgen {'Own' + _digest(_face(path)) if own else path.stem.partition('-')[0]}"


def width(text: str) -> float:
    """In ems of the regular fonts."""
    return sum(map(_advance, text))


def missing_glyphs(text: str, extra: Path | None) -> list[str]:
    return sorted(filter(_needs_glyph, set(text).difference(*map(_characters, regular_fonts(extra)))))


def require_glyphs(text: str, extra: Path | None) -> None:
    if missing := missing_glyphs(text, extra):
        named = ", ".join(f"'{c}' (U+{ord(c):04X})" for c in missing[:MOST_NAMED])
        more = f" and {len(missing) - MOST_NAMED} more" if len(missing) > MOST_NAMED else ""
        fonts = (
            tr("neither the bundled fonts nor {} have", extra)
            if extra
            else tr("the bundled fonts do not have")
        )
        raise InputError(
            tr(
                "{} {}{}. Change the text, or set `font` in report.toml to a .ttf or .otf file that "
                "has what is missing.",
                fonts,
                named,
                more,
            )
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
        *((family(SERIF), path, used) for path in sorted(FOLDER.glob("Serif-*"), key=str)),
        (family(SYMBOLS), SYMBOLS, used | IN_FORMULAS),
        *((family(SONG), path, chinese) for path in (SONG, HEI)),
        ("Reportgen Punctuation", SONG, written & CHINESE_PUNCTUATION),
        *((family(MONO), path, code) for path in (MONO, MONO_BOLD)),
    ]
    if extra:
        faces.append((family(extra), extra, chinese - _characters(SONG)))
    rules = [_rule(name, path, wanted) for name, path, wanted in faces if wanted & _characters(path)]
    serif = list(map(family, regular_fonts(extra)))
    latin, han = _stack(serif, "serif"), _stack(["Reportgen Punctuation", *serif], "serif")
    mono = _stack([family(MONO), *serif], "monospace")
    return "\n".join(
        [
            *rules,
            f":root, [lang] {{ --serif: {latin}; --heading: {latin}; --mono: {mono} }}",
            f":root:lang(zh), [lang]:lang(zh) {{ --serif: {han}; --heading: {han} }}",
            f"math {{ font-family: {_stack([family(SYMBOLS), *serif], 'math')} }}",
        ]
    )


def figure_faces(text: str, extra: Path | None, *, italic: bool) -> str:
    """CSS that embeds each character of a figure from the first font that has it."""
    rules, left = [_rule(family(ITALIC), ITALIC, set(text))] if italic else [], set(text)
    for path in regular_fonts(extra):
        if found := left & _characters(path):
            rules.append(_rule(family(path), path, found))
            left -= found
    return "\n".join(rules)


def _stack(families: Iterable[str], generic: str) -> str:
    return "".join(f'"{name}", ' for name in families) + generic


def _rule(name: str, path: Path, characters: set[str]) -> str:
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
        f'@font-face {{ font-family: "{name}"; font-weight: {700 if "Bold" in style else 400}; '
        f"font-style: {'italic' if 'Italic' in style else 'normal'}; "
        f'src: url("data:font/otf;base64,{data}") }}'
    )


def _needs_glyph(character: str) -> bool:
    """Line ends, joiners, direction marks and variation selectors are never drawn."""
    return unicodedata.category(character) not in ("Cc", "Cf", "Zl", "Zp") and not (
        "\ufe00" <= character <= "\ufe0f"
    )


def _face(path: Path) -> hb.Face:
    try:
        return _read_face(path, path.stat().st_mtime_ns)
    except OSError as error:
        raise InputError(
            tr("cannot read the font {}: {}. Check the `font` setting.", path, error.strerror)
        ) from error


@cache
def _read_face(path: Path, _changed: int) -> hb.Face:
    face = hb.Face(hb.Blob(path.read_bytes()))
    if not face.unicodes or not {"glyf", "CFF ", "CFF2"} & set(face.table_tags):
        raise InputError(tr("{} is not an outline font. Set `font` to a .ttf, .otf or .ttc file.", path))
    return face


@cache
def _digest(face: hb.Face) -> str:
    return sha256(face.blob.data).hexdigest()[:12]


def _characters(path: Path) -> frozenset[str]:
    return _characters_of(_face(path))


@cache
def _characters_of(face: hb.Face) -> frozenset[str]:
    return frozenset(map(chr, face.unicodes))


@cache
def _advance(character: str) -> float:
    for path in regular_fonts(None):
        font = hb.Font(_face(path))
        if glyph := font.get_nominal_glyph(ord(character)):
            return float(font.get_glyph_h_advance(glyph) / font.face.upem)
    return 1.0 if _needs_glyph(character) else 0.0
