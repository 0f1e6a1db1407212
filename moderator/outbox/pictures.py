"""Boards as PNG, since the common mail apps show no SVG."""

import io
import threading
from functools import lru_cache

from font_source_sans_pro import font_files_ttf
from PIL import Image
from resvg import render, usvg

_FONTS = ("SourceSansPro", "SourceSansProBold")
_LAST_LETTER_IN_FONT = "\u052f"  # The end of Cyrillic.

_drawing = threading.Lock()


def png(svg: str) -> bytes:
    with _drawing:  # Another thread may be drawing this very board for another player.
        return _rendered(svg)


@lru_cache(maxsize=32)
def _rendered(svg: str) -> bytes:
    options = usvg.Options.default()  # These cannot be shared between threads.
    for font in _FONTS:
        options.load_font_file(font_files_ttf[font])
    if not svg.isascii() and any(c > _LAST_LETTER_IN_FONT and c.isalpha() for c in svg):
        options.load_system_fonts()
    full_colour = render(usvg.Tree.from_str(svg, options), (1, 0, 0, 0, 1, 0))
    # A palette makes the file about a third of the size.
    image = Image.open(io.BytesIO(full_colour)).convert("RGB")
    file = io.BytesIO()
    image.quantize(256, Image.Quantize.FASTOCTREE).save(file, "PNG", compress_level=4)
    return file.getvalue()
