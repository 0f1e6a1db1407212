"""A program that turns SVG into PNG for `pictures`, until its parent hangs up."""

import io
import signal
import sys
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from font_source_sans_pro import font_files_ttf
from PIL import Image
from resvg import render, usvg

_FONTS = [
    Path(font_files_ttf[name]).read_bytes() for name in ("SourceSansPro", "SourceSansProBold")
]
_SCALE = 0.9  # This gives 720 pixels, twice a phone's width. Painting time grows with area.
_LAST_LETTER_IN_FONT = "\u052f"  # The end of Cyrillic.


def paint(svg: str) -> bytes:
    options = usvg.Options.default()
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


def main() -> None:
    for number in (signal.SIGINT, signal.SIGTERM):  # The parent gets them too, and finishes first.
        signal.signal(number, signal.SIG_IGN)
    with suppress(EOFError, ConnectionError), Connection(sys.stdin.fileno()) as parent:
        while True:
            parent.send_bytes(paint(parent.recv_bytes().decode()))


if __name__ == "__main__":
    main()
