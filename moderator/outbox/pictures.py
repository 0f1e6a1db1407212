"""Boards as PNG, since the common mail apps show no SVG."""

import io
import threading
from functools import lru_cache
from pathlib import Path

from font_source_sans_pro import font_files_ttf
from PIL import Image
from resvg import render, usvg

_FONTS = [
    Path(font_files_ttf[name]).read_bytes() for name in ("SourceSansPro", "SourceSansProBold")
]
_SCALE = 0.9  # To 720 pixels, two for each point of a phone's width. Time goes by area.
_LAST_LETTER_IN_FONT = "\u052f"  # The end of Cyrillic.

_drawing = threading.Lock()


def png(svg: str) -> bytes:
    with _drawing:  # Another thread may be drawing this very board for another player.
        return _rendered(svg)


@lru_cache(maxsize=32)
def _rendered(svg: str) -> bytes:
    options = usvg.Options.default()  # These cannot be shared between threads.
    for font in _FONTS:
        options.load_font_data(font)  # Given a path, resvg opens it again for every word.
    if not svg.isascii() and any(c > _LAST_LETTER_IN_FONT and c.isalpha() for c in svg):
        options.load_system_fonts()
    tree = usvg.Tree.from_str(svg, options)
    width, height = (round(side * _SCALE) for side in tree.int_size())
    full_colour = render(tree, (_SCALE, 0, 0, 0, _SCALE, 0), bg_size=(width, height))
    # A palette makes the file about a third of the size.
    image = Image.open(io.BytesIO(full_colour)).convert("RGB")
    file = io.BytesIO()
    image.quantize(256, Image.Quantize.FASTOCTREE).save(file, "PNG", compress_level=3)
    return file.getvalue()
