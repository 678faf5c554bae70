"""Builds the committed example PDF, and the README's picture of its pages. Needs pdftoppm."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from PIL import Image

from reportgen import build

ROOT = Path(__file__).parents[1]
PAGES, GAP = (1, 4, 12, 15), 8

with tempfile.TemporaryDirectory() as folder:
    build("sonar", folder, format="pdf", no_cache=True)
    pdf = shutil.copy(Path(folder, "report.pdf"), ROOT / "output/example-sonar.pdf")
    subprocess.run(["pdftoppm", "-r", "60", "-png", pdf, Path(folder, "page")], check=True)
    pages = [Image.open(Path(folder, f"page-{number:02}.png")).convert("RGB") for number in PAGES]
width, height = pages[0].size
sheet = Image.new("RGB", (len(pages) * (width + GAP) + GAP, height + 2 * GAP), "#d0d0d0")
for at, page in enumerate(pages):
    sheet.paste(page, (GAP + at * (width + GAP), GAP))
sheet.save(ROOT / "docs/pages.png", optimize=True)
