"""The user's pictures as data URIs. They are checked here, since a renderer drops a bad one silently."""

import re
from base64 import b64decode, b64encode
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from pathlib import Path
from urllib.parse import unquote_to_bytes
from xml.etree import ElementTree

from reportgen.errors import InputError
from reportgen.wording import tr

LARGEST_FILE = 20 * 2**20
MOST_PIXELS = 50_000_000
WIDEST, TALLEST = 450.0, 420.0  # points
POINTS = {"": 0.75, "px": 0.75, "pt": 1, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4}
_SVG = "{http://www.w3.org/2000/svg}"
_OUTSIDE_CSS = re.compile(r"""url\(\s*+["']?+(?!#|data:)|@import""", re.IGNORECASE)


@dataclass(frozen=True)
class Picture:
    data: bytes
    kind: str  # what follows "image/"

    @classmethod
    def of(cls, uri: str) -> "Picture":
        head, _, content = uri.partition(",")
        data = unquote_to_bytes(content)
        return cls(
            b64decode(data) if head.endswith(";base64") else data,
            re.split("[/;]", head + "/")[1].replace("jpg", "jpeg"),
        )

    @property
    def uri(self) -> str:
        return data_uri(f"image/{self.kind}", self.data)

    @property
    def suffix(self) -> str:
        return "." + re.sub(r"\W.*", "", self.kind)

    @cached_property
    def size(self) -> tuple[float, float]:
        """In points, as a browser shows it."""
        if self.kind == "svg+xml":
            return _vector_size(self.data)
        from PIL import ExifTags, Image

        try:
            with Image.open(BytesIO(self.data)) as image:
                # Asking a PNG for EXIF data that it lacks would decode all of it.
                sideways = "exif" in image.info and image.getexif().get(ExifTags.Base.Orientation, 1) > 4
                width, height = image.size[:: -1 if sideways else 1]
        except OSError:
            raise InputError(tr("the picture {} in a template is damaged.", self.uri[:60])) from None
        return width * POINTS["px"], height * POINTS["px"]

    def printed_width(self, style: str = "", tallest: float = TALLEST) -> float:
        """In points, within the page. `style` may ask for a width, or for Typora's zoom."""
        width, height = self.size
        fitting = min(WIDEST, tallest * width / height)
        if zoom := re.search(r"zoom:\s*(\d+\.?\d*)%", style):
            width *= float(zoom[1]) / 100
        if asked := re.search(r"(?<!max-)width[:=]\s*(\d+\.?\d*)(\w*|%)(?![\w%])", style):
            width = float(asked[1]) * (WIDEST / 100 if asked[2] == "%" else POINTS.get(asked[2], 12))
        return round(max(1, min(width, fitting)), 2)


def data_uri(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{b64encode(content).decode()}"


def picture_uri(path: Path) -> str:
    try:
        if not path.is_file():
            raise InputError(tr("there is no picture {}. Check its name.", path))
        if path.stat().st_size > LARGEST_FILE:
            raise InputError(tr("the picture {} is over {} MB. Save it smaller.", path, LARGEST_FILE >> 20))
        data = path.read_bytes()
    except OSError as error:
        raise InputError(tr("cannot read the picture {}: {}.", path, error.strerror)) from error
    return checked_uri(data, str(path))


def checked_uri(data: bytes, path: str) -> str:
    """A PNG, JPEG, GIF or SVG, known by its content."""
    is_markup = data.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"<")
    kind = _check_vector(path, data) if is_markup else _check_raster(path, data)
    return Picture(data, kind).uri


def _vector_size(data: bytes) -> tuple[float, float]:
    _, root = next(ElementTree.iterparse(BytesIO(data), ["start"]))
    lengths = [
        re.fullmatch(r"(\d+\.?\d*)([a-z]*)", root.get(side, "").strip()) for side in ("width", "height")
    ]
    width, height = (float(one[1]) * POINTS.get(one[2], 12) if one else 0 for one in lengths)
    box = [float(number) for number in re.findall(r"\d+\.?\d*", root.get("viewBox", ""))[2:]]
    ratio = box[1] / box[0] if len(box) == 2 and all(box) else 0.5
    width = width or (height / ratio if height else WIDEST)
    return width, height or width * ratio


def _check_raster(path: str, data: bytes) -> str:
    from PIL import Image, ImageFile

    too_large = InputError(tr("the picture {} has over {:,} pixels. Save it smaller.", path, MOST_PIXELS))
    # Importing WeasyPrint switches this on for the whole process.
    lenient, ImageFile.LOAD_TRUNCATED_IMAGES = ImageFile.LOAD_TRUNCATED_IMAGES, False
    try:
        with Image.open(BytesIO(data), formats=("PNG", "JPEG", "GIF")) as image:
            if image.width * image.height > MOST_PIXELS:
                raise too_large
            image.load()
            return "jpeg" if image.format == "MPO" else str(image.format).lower()  # phones write MPO
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, SyntaxError, ValueError) as error:
        raise InputError(
            tr("{} is damaged, or is not a PNG, JPEG, GIF or SVG. Save it as PNG.", path)
        ) from error
    finally:
        ImageFile.LOAD_TRUNCATED_IMAGES = lenient


def _check_vector(path: str, data: bytes) -> str:
    try:
        root = ElementTree.fromstring(data)
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise InputError(tr("{} is not a valid SVG ({}). Save it as PNG.", path, error)) from error
    if root.tag != f"{_SVG}svg":
        raise InputError(tr("{} is not a valid SVG (it has no <svg xmlns=...>). Save it as PNG.", path))
    for element in root.iter():
        if element.tag == f"{_SVG}foreignObject":
            raise InputError(tr("{} holds HTML, which a PDF cannot show. Save it as PNG.", path))
        links = [
            value for key, value in element.items() if key.endswith("href") and element.tag != f"{_SVG}a"
        ]
        styles = [*element.attrib.values(), (element.tag == f"{_SVG}style" and element.text) or ""]
        if any(not link.startswith(("#", "data:")) for link in links) or any(
            map(_OUTSIDE_CSS.search, styles)
        ):
            raise InputError(
                tr("{} refers to another file or a URL. Embed that in it, or save it as PNG.", path)
            )
    return "svg+xml"
