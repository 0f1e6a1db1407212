"""The pieces of Bus, each drawn about its own centre. Buildings differ in shape as in colour."""

from games.rules.drawing import INK, WHITE, Point, disc, placed, tag
from games.titles.bus.position import Building

_OUTLINE = {"stroke": INK, "stroke_width": 2}

_BUILDINGS = {
    Building.HOME: tag("path", d="M-17 -1 0 -17 17 -1H13V16H-13V-1Z", fill="#7fc8a0", **_OUTLINE)
    + tag("path", d="M-4 16V4H4V16Z", fill=INK),
    Building.OFFICE: tag("path", d="M-13 -17H13V17H-13Z", fill="#8f9fd6", **_OUTLINE)
    + tag(
        "path",
        d="".join(f"M{x} {y}h6v6h-6Z" for x in (-8, 2) for y in (-12, -3, 6)),
        fill=WHITE,
    ),
    Building.PUB: tag(
        "path", d="M8 -5h5q4 0 4 4v6q0 4 -4 4H8", fill="none", stroke=INK, stroke_width=3
    )
    + tag("path", d="M-14 -9H8V16H-14Z", fill="#f0a830", **_OUTLINE)
    + tag("path", d="M-14 -6q-5 -8 3 -10q4 -4 9 -1q7 -3 10 2q5 4 0 9Z", fill=WHITE, **_OUTLINE),
}


def building(at: Point, kind: Building, *, occupied: bool = False, scale: float = 1) -> str:
    guest = disc((8, 9), 11.5, fill=INK, stroke=WHITE, stroke_width=1.5) + figure((8, 8.5), 0.65)
    return placed(at, _BUILDINGS[kind], guest if occupied else "", scale=scale)


def figure(at: Point, scale: float = 1, fill: str = WHITE) -> str:
    """Draws a passenger."""
    body = tag("path", d="M-8 11V6q0 -7 8 -7t8 7v5Z", fill=fill)
    return placed(at, disc((0, -7), 5, fill=fill), body, scale=scale)


def stone(at: Point) -> str:
    gem = tag("path", d="M0 13 -12 -3 -6 -11H6L12 -3Z", fill="#b9a3e3", **_OUTLINE)
    return placed(at, gem, tag("path", d="M-12 -3H12", stroke=INK))
