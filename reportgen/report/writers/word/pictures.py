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
    drawn = [at for at, picture in enumerate(pictures) if picture.kind == "svg+xml"]
    svgs, font = [(pictures[at].data, widths[at]) for at in drawn], page.own.font
    digests = [(sha256(svg).hexdigest(), width) for svg, width in svgs]
    content = repr(("png", digests, font and sha256(font.read_bytes()).hexdigest()))
    rendered = dict(zip(drawn, page.queue.get(Job(content, partial(_as_pngs, svgs, font))), strict=False))
    return [
        Picture(rendered[at], "png") if at in rendered else _upright(one) for at, one in enumerate(pictures)
    ]


def _as_pngs(svgs: list[tuple[bytes, float]], font: Path | None) -> list[bytes]:
    pages = (f'#page(fill: white, image("{at}.svg", width: {width}pt))' for at, (_, width) in enumerate(svgs))
    files = {f"{at}.svg": svg for at, (svg, _) in enumerate(svgs)}
    with typesetter.compiler(typesetter.PLAIN + "".join(pages), files, font) as compiler:
        return typesetter.pages(compiler.compile(format="png", ppi=PPI))


def _upright(picture: Picture) -> Picture:
    with Image.open(io.BytesIO(picture.data)) as image:
        if "exif" not in image.info or image.getexif().get(ExifTags.Base.Orientation, 1) == 1:
            return picture
        turned = io.BytesIO()
        ImageOps.exif_transpose(image).save(turned, picture.kind, quality=95)
    return Picture(turned.getvalue(), picture.kind)
