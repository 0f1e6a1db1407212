"""SVG to PNG, by resvg.

Of its two bindings, `resvg` paints text three times as fast, but has no wheel for Python 3.15.
"""

import sys
from pathlib import Path

from font_source_sans_pro import font_files_ttf

_FONTS = [font_files_ttf[name] for name in ("SourceSansPro", "SourceSansProBold")]
_LAST_LETTER_IN_FONT = "\u052f"  # The end of Cyrillic.


def _needs_system_fonts(svg: str) -> bool:
    return not svg.isascii() and any(c > _LAST_LETTER_IN_FONT and c.isalpha() for c in svg)


if sys.version_info >= (3, 15):
    from resvg_py import svg_to_bytes

    def rasterised(svg: str, scale: float) -> bytes:
        is_plain = not _needs_system_fonts(svg)
        return svg_to_bytes(svg, zoom=scale, font_files=_FONTS, skip_system_fonts=is_plain)

else:
    from resvg import render, usvg

    _FONT_DATA = [Path(font).read_bytes() for font in _FONTS]

    def rasterised(svg: str, scale: float) -> bytes:
        options = usvg.Options.default()
        for font in _FONT_DATA:
            options.load_font_data(font)  # Given a path, resvg opens it again for every word.
        if _needs_system_fonts(svg):
            options.load_system_fonts()
        tree = usvg.Tree.from_str(svg, options)
        width, height = (round(length * scale) for length in tree.int_size())
        return render(tree, (scale, 0, 0, 0, scale, 0), bg_size=(width, height))
