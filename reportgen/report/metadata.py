"""Takes out of a picture what it does not show: where and with what it was made, and by whom."""

import re
from contextlib import suppress
from io import BytesIO

from reportgen.report.pictures import Picture

# All that Pillow finds in a picture that tells nothing of its maker.
_HARMLESS = re.compile(
    r"jfif.*|dpi|adobe.*|icc_profile|progressi.*|transparency|gamma|srgb|chromaticity|aspect|interlace|version|background|duration|loop|exif"
)
_SVG_NOTES = re.compile(
    r"(?s)<!--.*?-->|<metadata\b[^>]*/>|<metadata\b.*?</metadata>|\s(?:sodipodi:(?:docname|absref)|inkscape:export-filename)=\"[^\"]*\""
)
_INNER = re.compile(r"data:image/(?:png|jpe?g|gif);base64,[\w+/=\s]+")


def without_metadata(uri: str) -> str:
    """One that has none is left as it is."""
    picture = Picture.of(uri)
    if picture.kind == "svg+xml":
        text = _INNER.sub(
            lambda inner: without_metadata(inner[0]), _SVG_NOTES.sub("", picture.data.decode("latin-1"))
        )
        return Picture(text.encode("latin-1"), picture.kind).uri
    from PIL import ExifTags, Image

    with suppress(OSError), Image.open(BytesIO(picture.data)) as image:  # a damaged one is refused elsewhere
        image.load()
        found, kept, stream = image.getexif(), Image.Exif(), BytesIO()
        kept.update({tag: value for tag, value in found.items() if tag == ExifTags.Base.Orientation})
        segments = {name for name, _ in getattr(image, "applist", ())} - {"APP0", "APP1", "APP2", "APP14"}
        if segments or len(kept) < len(found) or not all(map(_HARMLESS.fullmatch, map(str, image.info))):
            image.info = {
                key: value
                for key, value in image.info.items()
                if _HARMLESS.fullmatch(str(key)) and key != "exif"
            }
            looks = {key: image.info[key] for key in ("icc_profile", "dpi") if key in image.info}
            quality = "keep" if image.format == "JPEG" else 95
            image.save(stream, picture.kind, exif=kept if len(kept) else b"", quality=quality, **looks)
            return Picture(stream.getvalue(), picture.kind).uri
    return uri
