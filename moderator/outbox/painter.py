"""A program that turns SVG into PNG for `pictures`, until its parent hangs up.

Little changes from one picture of a game to the next. So each `drawing.piece` is painted once and
kept, and a picture is mostly pasted together.
"""

import io
import re
import signal
import sys
from contextlib import suppress
from functools import lru_cache
from multiprocessing.connection import Connection
from pathlib import Path

from cachetools import LRUCache, cached
from font_source_sans_pro import font_files_ttf
from PIL import Image, ImageColor

# Of resvg's two bindings, this one paints text three times as fast. It has no wheel for 3.15.
if sys.version_info < (3, 15):
    from resvg import render, usvg
else:
    from resvg_py import svg_to_bytes

Box = tuple[float, ...]  # Left, top, width and height.

_FONT_FILES = [font_files_ttf[name] for name in ("SourceSansPro", "SourceSansProBold")]
_FONTS = [Path(file).read_bytes() for file in _FONT_FILES]
_LAST_LETTER_IN_FONT = "\u052f"  # The end of Cyrillic.
_SCALE = 0.9  # This gives 720 pixels, twice a phone's width. Painting time grows with area.
_KEPT_BYTES, _BYTES_BESIDE = 24_000_000, 4_000  # The second is for a piece's SVG and palette.

# These match what `drawing.detail` and `drawing.piece` write.
_DOCUMENT = re.compile(
    r'<svg [^>]*viewBox="(?P<box>[^"]+)"[^>]* role="img" (?P<style>[^>]*)><title>[^<]*</title>'
    r'<rect [^>]*fill="(?P<paper>#\w+)"></rect>'
)
_SIZE = re.compile(r'<svg [^>]*width="([\d.]+)" height="([\d.]+)"')
_PIECE = re.compile(r'<svg x=[^>]*viewBox="([^"]+)">|</svg>')


def paint(svg: str) -> bytes:
    head, file = _DOCUMENT.match(svg), io.BytesIO()
    if head and (parts := _parts(svg[head.end() :])):
        palette = _palette(frozenset(re.findall(r'="(#[0-9a-f]{6})"', svg)))
        image = _pasted(head, parts).quantize(palette=palette, dither=Image.Dither.NONE)
    else:
        image = _rendered(svg).convert("RGB").quantize(256, Image.Quantize.FASTOCTREE)
    image.save(file, "PNG", compress_level=4)
    return file.getvalue()


def _parts(body: str) -> list[tuple[str | None, str]]:
    """Each piece with its frame, and what lies between pieces. Empty unless they stand alone."""
    split = [None, *_PIECE.split(body)]
    parts = [(frame, text) for frame, text in zip(split[::2], split[1::2], strict=True) if text]
    is_whole = all(
        "<svg" not in text and text.count("<g") == text.count("</g") for _, text in parts
    )
    return parts if is_whole and any(frame for frame, _ in parts) else []


def _pasted(head: re.Match[str], parts: list[tuple[str | None, str]]) -> Image.Image:
    whole = _box(head["box"])
    image = Image.new("RGB", (_pixels(whole[2]), _pixels(whole[3])), head["paper"])
    for frame, content in parts:
        box = _box(frame) if frame else whole
        left, top, kept = _layer(box, head["style"], content)
        at = _pixels(box[0] - whole[0]) + left, _pixels(box[1] - whole[1]) + top
        image.paste(layer := kept.convert("RGBA"), at, layer)
    return image


@cached(LRUCache(_KEPT_BYTES, lambda kept: kept[2].width * kept[2].height + _BYTES_BESIDE))
def _layer(box: Box, style: str, content: str) -> tuple[int, int, Image.Image]:
    """Returns the part that is inked, and where in the box it is. A pixel takes one byte."""
    frame = 'viewBox="{0} {1} {2} {3}" width="{2}" height="{3}"'.format(*box)
    image = _rendered(f'<svg xmlns="http://www.w3.org/2000/svg" {frame} {style}>{content}</svg>')
    inked = image.getbbox() or (0, 0, 1, 1)
    return *inked[:2], image.crop(inked).quantize(256, Image.Quantize.FASTOCTREE)


def _rendered(svg: str) -> Image.Image:
    is_in_font = svg.isascii() or not any(c > _LAST_LETTER_IN_FONT and c.isalpha() for c in svg)
    if sys.version_info < (3, 15):
        options = usvg.Options.default()
        for font in _FONTS:
            options.load_font_data(font)  # Given a path, resvg opens it again for every word.
        if not is_in_font:
            options.load_system_fonts()
        tree = usvg.Tree.from_str(svg, options)
        width, height = map(_pixels, tree.int_size())
        png = render(tree, (_SCALE, 0, 0, 0, _SCALE, 0), bg_size=(width, height))
    else:
        # Its zoom stretches a picture to whole pixels, which would put the pieces out of line.
        if size := _SIZE.match(svg):
            width, height = (_pixels(float(length)) for length in size.groups())
            frame = f'xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
            svg = f'<svg {frame}><g transform="scale({_SCALE})">{svg}</g></svg>'
        png = svg_to_bytes(svg, font_files=_FONT_FILES, skip_system_fonts=is_in_font)
    return Image.open(io.BytesIO(png))


@lru_cache(maxsize=32)
def _palette(colours: frozenset[str]) -> Image.Image:
    """The picture's own colours, and shades for smooth edges. Few colours make a small file."""
    named = sorted(ImageColor.getrgb(colour) for colour in colours)
    shades = [
        tuple(round(a + (b - a) * share) for a, b in zip(colour, named[0], strict=True))
        for share in (0, 0.33, 0.66)
        for colour in named
    ]
    palette = Image.new("P", (1, 1))
    palette.putpalette([value for shade in shades[:256] for value in shade])
    return palette


def _box(written: str) -> Box:
    return tuple(map(float, written.split()))


def _pixels(length: float) -> int:
    return round(length * _SCALE)


def main() -> None:
    for number in (signal.SIGINT, signal.SIGTERM):  # The parent gets them too, and finishes first.
        signal.signal(number, signal.SIG_IGN)
    with suppress(EOFError, ConnectionError), Connection(sys.stdin.fileno()) as parent:
        while True:
            parent.send_bytes(paint(parent.recv_bytes().decode()))


if __name__ == "__main__":
    main()
