"""Pictures as Word needs them."""

import io
from functools import partial
from hashlib import sha256
from pathlib import Path

from PIL import ExifTags, Image, ImageOps

from reportgen.report import typesetter
from reportgen.report.content.page import Page
from reportgen.report.jobs import Job
from reportgen.report.pictures import Picture

PPI = 300


def stand_in(picture: Picture, number: int) -> Picture:
    """A tiny one of the same kind. Pandoc takes seconds over megabytes in a data URI."""
    small = io.BytesIO()
    Image.new("L", (1, number + 1)).save(small, picture.kind)
    return Picture(small.getvalue(), picture.kind)


def for_word(pictures: list[Picture], widths: list[float], page: Page) -> list[Picture]:
    """Word 2016 and WPS cannot show SVG, and Word may ignore which way up a photo was taken."""
    font = page.own.font and sha256(page.own.font.read_bytes()).hexdigest()
    jobs = [
        Job(
            repr(("png", sha256(one.data).hexdigest(), width, font)),
            partial(_as_png, one.data, width, page.own.font),
        )
        for one, width in zip(pictures, widths, strict=True)
        if one.kind == "svg+xml"
    ]
    rendered = iter(page.queue.collect(jobs))
    return [Picture(next(rendered), "png") if one.kind == "svg+xml" else _upright(one) for one in pictures]


def _as_png(svg: bytes, width: float, font: Path | None) -> bytes:
    source = f'{typesetter.PLAIN}#page(fill: white, image("drawing.svg", width: {width}pt))'
    with typesetter.compiler(source, {"drawing.svg": svg}, font) as compiler:
        return typesetter.pages(compiler.compile(format="png", ppi=PPI))[0]


def _upright(picture: Picture) -> Picture:
    with Image.open(io.BytesIO(picture.data)) as image:
        if "exif" not in image.info or image.getexif().get(ExifTags.Base.Orientation, 1) == 1:
            return picture
        turned = io.BytesIO()
        ImageOps.exif_transpose(image).save(turned, picture.kind, quality=95)
    return Picture(turned.getvalue(), picture.kind)
