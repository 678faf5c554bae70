"""The user's pictures as data URIs. They are checked here, since a renderer drops a bad one silently."""

import re
from base64 import b64encode
from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree

from reportgen.errors import InputError

LARGEST_FILE = 20 * 2**20
MOST_PIXELS = 50_000_000
_SVG = "{http://www.w3.org/2000/svg}"
_OUTSIDE_CSS = re.compile(r"""url\(\s*+["']?+(?!#|data:)|@import""", re.IGNORECASE)


def picture_uri(path: Path) -> str:
    """A PNG, JPEG, GIF or SVG file, known by its content."""
    try:
        if not path.is_file():
            raise InputError(f"there is no picture {path}. Check its name.")
        if path.stat().st_size > LARGEST_FILE:
            raise InputError(f"the picture {path} is over {LARGEST_FILE >> 20} MB. Save it smaller.")
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read the picture {path}: {error.strerror}.") from error
    is_markup = data.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"<")
    kind = _check_vector(path, data) if is_markup else _check_raster(path, data)
    return f"data:image/{kind};base64,{b64encode(data).decode()}"


def _check_raster(path: Path, data: bytes) -> str:
    from PIL import Image, ImageFile

    too_large = InputError(f"the picture {path} has over {MOST_PIXELS:,} pixels. Save it smaller.")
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
        raise InputError(f"{path} is damaged, or is not a PNG, JPEG, GIF or SVG. Save it as PNG.") from error
    finally:
        ImageFile.LOAD_TRUNCATED_IMAGES = lenient


def _check_vector(path: Path, data: bytes) -> str:
    try:
        root = ElementTree.fromstring(data)
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise InputError(f"{path} is not a valid SVG ({error}). Save it as PNG.") from error
    if root.tag != f"{_SVG}svg":
        raise InputError(f"{path} is not a valid SVG (it has no <svg xmlns=...>). Save it as PNG.")
    for element in root.iter():
        if element.tag == f"{_SVG}foreignObject":
            raise InputError(f"{path} holds HTML, which a PDF cannot show. Save it as PNG.")
        links = [
            value for key, value in element.items() if key.endswith("href") and element.tag != f"{_SVG}a"
        ]
        styles = [*element.attrib.values(), (element.tag == f"{_SVG}style" and element.text) or ""]
        if any(not link.startswith(("#", "data:")) for link in links) or any(
            map(_OUTSIDE_CSS.search, styles)
        ):
            raise InputError(f"{path} refers to another file or a URL. Embed that in it, or save it as PNG.")
    return "svg+xml"
