"""SVG pieces that every board shares. All text is escaped here, and nowhere else."""

import math
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from html import escape
from typing import NamedTuple, Self

Point = tuple[float, float]

# A phone shows a picture at a little under half this width, so no lettering is below 20.
WIDTH = 800
FONT = "Source Sans Pro"

INK = "#1f2933"
MUTED = "#5b6672"
RULE = "#d5cebe"
PAPER = "#faf7f0"
WHITE = "#ffffff"
HIGHLIGHT = "#ff7ac0"


@dataclass(frozen=True)
class Livery:
    """A seat's colours. They suit colour-blind players, and colour is never the only cue."""

    colour: str
    lettering: str
    stripe: str  # A dash pattern for lines, or "" for plain.


LIVERIES = (
    Livery("#0b63b0", WHITE, ""),
    Livery("#d1500a", WHITE, "0.1 9"),
    Livery("#f5ce2a", INK, "7 9"),
    Livery("#22262b", WHITE, "14 8"),
    Livery("#86d3f2", INK, "1 0"),
)


class Frame(NamedTuple):
    """A rectangle of a picture."""

    left: int
    top: int
    width: int
    height: int

    @classmethod
    def around(cls, points: Iterable[Point], margin: float) -> Self:
        """Its edges are at multiples of 10, which a mail's picture has at whole pixels."""
        xs, ys = zip(*points, strict=True)
        left, top = (10 * math.floor((min(each) - margin) / 10) for each in (xs, ys))
        right, bottom = (10 * math.ceil((max(each) + margin) / 10) for each in (xs, ys))
        return cls(left, top, right - left, bottom - top)

    def holds(self, point: Point, margin: float = 0) -> bool:
        """Whether the point is at least `margin` inside. With a negative one it may be outside."""
        x, y = point[0] - self.left, point[1] - self.top
        return margin <= x <= self.width - margin and margin <= y <= self.height - margin

    def __str__(self) -> str:
        return " ".join(map(str, self))


def tag(name: str, *children: str, **attributes: object) -> str:
    """Returns an SVG element. Children are not escaped, so text must come through `text`."""
    written = "".join(map(_attribute, attributes, attributes.values()))
    return f"<{name}{written}>{''.join(children)}</{name}>"


@lru_cache(maxsize=4096, typed=True)  # Most attributes repeat from one picture to the next.
def _attribute(key: str, value: object) -> str:
    written = f"{round(value, 2):g}" if isinstance(value, float) else escape(str(value))
    return f' {key.replace("_", "-")}="{written}"'


def text(
    at: Point,
    words: object,
    size: float = 22,
    *,
    fill: str = INK,
    anchor: str = "start",
    bold: bool = False,
    halo: str = "",
) -> str:
    """A line of text, centred vertically on `at`. A halo keeps it legible over lines."""
    outline = {"stroke": halo, "stroke_width": 4, "paint_order": "stroke"} if halo else {}
    return tag(
        "text",
        escape(str(words)),
        x=at[0],
        y=at[1] + size * 0.33,
        font_size=size,
        fill=fill,
        text_anchor=anchor,
        font_weight=700 if bold else 400,
        **outline,
    )


def clipped(words: str, width: float, size: float) -> str:
    """Shorten a name to about this width."""
    for index, letter in enumerate(words):
        wide = letter in "MWmw@" or unicodedata.east_asian_width(letter) in "WF"
        width -= size * (0.95 if wide else 0.64 if letter.isupper() else 0.52)
        if width < 0:
            return words[: max(index - 1, 1)].rstrip() + "\u2026"
    return words


def box(centre: Point, width: float, height: float, radius: float = 8, **style: object) -> str:
    x, y = centre[0] - width / 2, centre[1] - height / 2
    return tag("rect", x=x, y=y, width=width, height=height, rx=radius, **style)


def disc(centre: Point, radius: float, **style: object) -> str:
    return tag("circle", cx=centre[0], cy=centre[1], r=radius, **style)


def stroke(points: Iterable[Point], colour: str, width: float, **style: object) -> str:
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return tag("polyline", points=path, fill="none", stroke=colour, stroke_width=width, **style)


def placed(at: Point, *children: str, scale: float = 1) -> str:
    return tag("g", *children, transform=f"translate({at[0]:.1f} {at[1]:.1f}) scale({scale})")


def piece(frame: Frame, *children: str) -> str:
    """Marks a part of a picture that is painted once, and then reused wherever it is the same.

    A piece goes straight into `document`, and shows nothing outside its frame. A picture with
    pieces is painted in the colours that it names, which must be written like "#1f2933".
    """
    left, top, width, height = frame
    return tag("svg", *children, x=left, y=top, width=width, height=height, viewBox=str(frame))


def strip(top: float, bottom: float, *children: str) -> str:
    """A piece as wide as the picture."""
    return piece(Frame.around([(0, top), (WIDTH, bottom)], 0), *children)


def initials(names: Sequence[str]) -> list[str]:
    """A letter for each seat, or the seats' numbers where letters would clash."""
    letters = [name[0].upper()[0] for name in names]
    distinct = len(set(letters)) == len(letters)
    return letters if distinct else [str(seat + 1) for seat in range(len(names))]


def counter(centre: Point, seat: int, initial: str, radius: float = 17) -> str:
    """A seat's round marker."""
    livery = LIVERIES[seat]
    label = text(centre, initial, radius * 1.35, fill=livery.lettering, anchor="middle", bold=True)
    return disc(centre, radius, fill=livery.colour, stroke=INK, stroke_width=1.5) + label


def seat_line(points: Sequence[Point], seat: int, width: float = 9) -> str:
    """A line in a seat's colour and stripe."""
    livery = LIVERIES[seat]
    drawn = stroke(points, INK, width + 2) + stroke(points, livery.colour, width)
    if livery.stripe:
        weight = width * (0.45 if livery.stripe.startswith("0.") else 0.24)
        drawn += stroke(points, livery.lettering, weight, stroke_dasharray=livery.stripe)
    return drawn


def banner(stage: str, mover: str | None) -> str:
    """The strip across the top of a board, 60 high."""
    turn = f"{clipped(mover, 190, 26)} to move" if mover else ""
    return (
        tag("rect", width=WIDTH, height=60, fill=INK)
        + text((20, 30), stage, 28, fill=WHITE, bold=True)
        + text((WIDTH - 20, 30), turn, 26, fill=WHITE, anchor="end")
    )


def icon(radius: float, *children: str) -> str:
    """Returns a small SVG centred on the origin. Screen readers get the label beside it."""
    frame = f"{-radius:g} {-radius:g} {2 * radius:g} {2 * radius:g}"
    return tag("svg", *children, viewBox=frame, aria_hidden="true", stroke_linecap="round")


def document(height: float, description: str, *children: str, width: int = WIDTH) -> str:
    return detail(Frame(0, 0, width, math.ceil(height)), description, *children)


def detail(frame: Frame, description: str, *children: str) -> str:
    """A document that shows only this frame of what is drawn."""
    left, top, width, height = frame
    return tag(
        "svg",
        tag("title", escape(description)),
        tag("rect", x=left, y=top, width=width, height=height, fill=PAPER),
        *children,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=str(frame),
        width=width,
        height=height,
        role="img",
        font_family=f"'{FONT}', sans-serif",
        stroke_linecap="round",
        stroke_linejoin="round",
    )
