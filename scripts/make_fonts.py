"""Make `templates/fonts` from Debian's font packages, unpacked but not installed.

    apt-get download fonts-noto-cjk fonts-noto-cjk-extra fonts-dejavu-core texlive-fonts-extra
    for deb in *.deb; do dpkg-deb -x "$deb" unpacked; done
    python scripts/make_fonts.py unpacked

Every font is renamed, so that one installed on the user's machine never stands in for it.
"""

import sys
from contextlib import suppress
from io import BytesIO
from pathlib import Path

import uharfbuzz as hb
from fontTools.ttLib import TTFont

OUT = Path(__file__).parents[1] / "templates" / "fonts"
STIX = "texlive/texmf-dist/fonts/opentype/public/stix2-otf/STIXTwo"
NOTO = "fonts/opentype/noto/Noto"
MONO = "fonts/truetype/dejavu/DejaVuSansMono"
SIMPLIFIED_CHINESE = 2  # place in Noto's collections
# STIX Two's, in em. With one set for all, a line's baseline does not move when fonts mix.
ASCENT, DESCENT, LINE_GAP = 0.762, -0.238, 0.25


def encodable(encoding: str) -> set[int]:
    points = set()
    for point in range(0x20, 0x10000):
        with suppress(UnicodeEncodeError):
            chr(point).encode(encoding)
            points.add(point)
    return points


def make(
    source: Path, family: str, style: str, features: str, keep: set[int] | None = None, index: int = 0
) -> TTFont:
    face = hb.Face(hb.Blob.from_file_path(source), index)
    wanted = hb.SubsetInput()
    wanted.unicode_set.update(keep or face.unicodes)
    wanted.flags = hb.SubsetFlags.NO_HINTING | hb.SubsetFlags.NOTDEF_OUTLINE
    wanted.layout_feature_tag_set.clear()
    wanted.layout_feature_tag_set.update({int.from_bytes(tag.encode()) for tag in features.split()})
    wanted.drop_table_tag_set.update({int.from_bytes(tag) for tag in (b"vhea", b"vmtx", b"VORG")})
    wanted.name_id_set.update({13, 14})  # the licence
    font = TTFont(BytesIO(wanted.subset(face).blob.data), recalcTimestamp=False, recalcBBoxes=False)

    name = f"Reportgen{family}-{style.replace(' ', '')}"
    for key, text in {1: f"Reportgen {family}", 2: style, 3: name, 4: name, 6: name}.items():
        font["name"].removeNames(nameID=key)
        font["name"].setName(text, key, 3, 1, 0x409)
    metrics = [round(em * face.upem) for em in (ASCENT, DESCENT, LINE_GAP)]
    header, os2 = font["hhea"], font["OS/2"]
    header.ascent, header.descent, header.lineGap = metrics
    os2.sTypoAscender, os2.sTypoDescender, os2.sTypoLineGap = metrics
    if os2.version > 1:  # DejaVu's table is too old for the flag
        os2.version = 4
        os2.fsSelection |= 1 << 7  # Windows is to use these metrics too
    font.save(OUT / f"{name.removeprefix('Reportgen')}{'.ttf' if 'glyf' in font else '.otf'}")
    return font


def licence(copyright_file: Path, name: str) -> str:
    """The text of one licence in a Debian copyright file."""
    text = copyright_file.read_text(encoding="utf-8").rpartition(f"License: {name}\n")[2].split("\n\n")[0]
    return "\n".join("" if line == " ." else line[1:] for line in text.splitlines()).strip() + "\n"


def main(share: Path) -> None:
    OUT.mkdir(exist_ok=True)
    for style in ("Regular", "Italic", "Bold", "Bold Italic"):
        source = share / f"{STIX}Text-{style.replace(' ', '')}.otf"
        serif = make(source, "Serif", style, "kern liga ccmp mark mkmk smcp c2sc")
    make(share / f"{STIX}Math-Regular.otf", "Symbols", "Regular", "ssty dtls flac")
    make(share / f"{MONO}.ttf", "Mono", "Regular", "ccmp mark mkmk")
    make(share / f"{MONO}-Bold.ttf", "Mono", "Bold", "ccmp mark mkmk")
    gbk = encodable("gbk")  # GB2312 lacks characters of people's names, such as 喆 and 镕
    song = make(share / f"{NOTO}SerifCJK-Regular.ttc", "Song", "Regular", "", gbk, SIMPLIFIED_CHINESE)
    hei = make(share / f"{NOTO}SansCJK-Medium.ttc", "Hei", "Bold", "", gbk, SIMPLIFIED_CHINESE)

    credits = (
        f"Serif-* and Symbols-* are subsets of STIX Two Text and STIX Two Math.\n"
        f"{serif['name'].getDebugName(0)}\n\n"
        f"Song-* is a subset of Noto Serif CJK SC.\n{song['name'].getDebugName(0)}\n\n"
        f"Hei-* is a subset of Noto Sans CJK SC Medium.\n{hei['name'].getDebugName(0)}\n\n"
    )
    terms = licence(share / "doc/fonts-noto-cjk/copyright", "SIL-1.1")
    (OUT / "LICENSE-OFL.txt").write_text(credits + terms, encoding="utf-8")
    credits = (
        "Mono-* are subsets of DejaVu Sans Mono.\n"
        "Copyright (c) 2003 by Bitstream, Inc. All Rights Reserved.\n"
        "Bitstream Vera is a trademark of Bitstream, Inc. DejaVu changes are in public domain.\n\n"
    )
    terms = licence(share / "doc/fonts-dejavu-core/copyright", "bitstream-vera")
    (OUT / "LICENSE-DejaVu.txt").write_text(credits + terms, encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]) / "usr" / "share")
