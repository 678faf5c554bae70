"""Pictures as Word needs them."""

import io

from PIL import ExifTags, Image, ImageOps

from reportgen.report import typesetter
from reportgen.report.content.page import Page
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
    source = typesetter.PLAIN + "".join(
        f'#page(fill: white, image("{at}.svg", width: {widths[at]}pt))' for at in drawn
    )
    with typesetter.compiler(
        source, {f"{at}.svg": pictures[at].data for at in drawn}, page.own.font
    ) as compiler:
        rendered = dict(zip(drawn, typesetter.pages(compiler.compile(format="png", ppi=PPI)), strict=False))
    return [
        Picture(rendered[at], "png") if at in rendered else _upright(one) for at, one in enumerate(pictures)
    ]


def _upright(picture: Picture) -> Picture:
    with Image.open(io.BytesIO(picture.data)) as image:
        if image.getexif().get(ExifTags.Base.Orientation, 1) == 1:
            return picture
        turned = io.BytesIO()
        ImageOps.exif_transpose(image).save(turned, picture.kind, quality=95)
    return Picture(turned.getvalue(), picture.kind)
