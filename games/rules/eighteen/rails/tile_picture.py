"""One hex, drawn about its own centre: ground, track, stops and stations."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product

from games.rules.drawing import INK, WHITE, Point, box, disc, stroke, tag, text
from games.rules.eighteen.rails.tiles import Compass, Face, StopKind

RADIUS = 62.0  # To a corner.
APOTHEM = RADIUS * math.sqrt(3) / 2  # To a side.
SLOT = 17.5

GROUNDS = {
    "white": "#eef0e0",
    "yellow": "#fbe56b",
    "green": "#72c49a",
    "brown": "#c98f5e",
    "gray": "#bfc4c9",
    "red": "#e9867a",
}
# How far a curve's handles reach towards the centre, by how many sides it turns through.
_HANDLES = {1: 0.444, 2: 0.619, 3: 0.66}
# For each number of slots, this gives their distance out (in slot radii) and the first's angle.
_SLOT_RINGS: dict[int, tuple[float, float]] = {2: (1, 90), 3: (1.16, 180), 4: (1.42, 45)}


@dataclass(frozen=True)
class Badge:
    """A company's mark. Its name is always written on it."""

    name: str
    colour: str
    lettering: str = WHITE
    placed: bool = True  # False marks a slot that is only reserved for the company.


def polar(degrees: float, distance: float) -> Point:
    """Returns the point at an angle measured clockwise from south, as sides are counted."""
    angle = math.radians(degrees)
    return -math.sin(angle) * distance, math.cos(angle) * distance


def towards(compass: Compass, side: float, distance: float = APOTHEM) -> Point:
    return polar(60 * side + compass.tilt, distance)


def outline(scale: float = 1, *, tilt: int = 0, **style: object) -> str:
    corners = (polar(tilt + 30 + 60 * index, RADIUS * scale) for index in range(6))
    return tag("polygon", points=" ".join(f"{x:.1f},{y:.1f}" for x, y in corners), **style)


def _controls(face: Face, one: int, other: int) -> list[Point]:
    handle = APOTHEM * (1 - _HANDLES[min((one - other) % 6, (other - one) % 6)])
    reaches = ((one, APOTHEM), (one, handle), (other, handle), (other, APOTHEM))
    return [towards(face.compass, side, reach) for side, reach in reaches]


def _along(face: Face, one: int, other: int, t: float) -> Point:
    weights = ((1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3)
    terms = [(w * x, w * y) for w, (x, y) in zip(weights, _controls(face, one, other), strict=True)]
    return sum(x for x, _ in terms), sum(y for _, y in terms)


def _has_two_double_cities(face: Face) -> bool:
    return len(face.stops) == 2 and face.stops[0].slots > 1


def _parting(face: Face) -> float:
    """The angle at which the first of two stops lies from the second."""
    (x, y), (u, v) = (_along(face, stop.sides[0], stop.sides[1], 0.5) for stop in face.stops)
    return math.degrees(math.atan2(u - x, y - v))


@cache
def stop_points(face: Face) -> list[Point]:
    """Returns each stop's centre: on its track, and well clear of any other stop."""
    if len(face.stops) == 2 and not face.exits:
        return [(-19, 2), (19, 2)] if face.stops[0].slots else [(-15, 4), (15, -4)]
    if _has_two_double_cities(face):
        return [polar(_parting(face) + turn, SLOT + 3) for turn in (0, 180)]
    if len(face.stops) == 2 and len(face.exits) == 2:
        return [towards(face.compass, stop.sides[0], APOTHEM * 0.53) for stop in face.stops]
    if len(face.stops) == 2:
        (a, b), (c, d) = (stop.sides for stop in face.stops)
        steps = [n / 20 for n in range(4, 17)]
        ours, theirs = ({t: _along(face, *ends, t) for t in steps} for ends in ((a, b), (c, d)))

        def merit(pair: tuple[float, float]) -> float:
            one, other = ours[pair[0]], theirs[pair[1]]
            clear = [math.dist(one, point) for point in theirs.values()]
            clear += [math.dist(other, point) for point in ours.values()]
            room = min(*clear, math.dist(one, other) * 0.6, 24)
            return room - 4 * (abs(pair[0] - 0.5) + abs(pair[1] - 0.5))

        first, second = max(product(steps, steps), key=merit)
        return [ours[first], theirs[second]]
    return [
        _along(face, stop.sides[0], stop.sides[1], 0.5)
        if stop.kind is StopKind.TOWN and len(stop.sides) == 2
        else (0, 0)
        for stop in face.stops
    ]


@cache
def slot_points(face: Face) -> list[list[Point]]:
    """For each stop, the centres of its station slots."""
    points = []
    for stop, (x, y) in zip(face.stops, stop_points(face), strict=True):
        reach, first = _SLOT_RINGS.get(stop.slots, (0, 0))
        first += _parting(face) if _has_two_double_cities(face) else 0
        offsets = (polar(first + 360 * n / stop.slots, reach * SLOT) for n in range(stop.slots))
        points.append([(x + dx, y + dy) for dx, dy in offsets])
    return points


def track_points(face: Face) -> list[Point]:
    """Returns sample points along all of a face's track."""
    curves, points = list(face.track), []
    for index, (stop, (x, y)) in enumerate(zip(face.stops, stop_points(face), strict=True)):
        if _lies_on_a_curve(face, index):
            curves.append((stop.sides[0], stop.sides[1]))
            continue
        steps = range(4 if stop.kind is StopKind.OFFBOARD else 10)
        for ex, ey in (towards(face.compass, side) for side in stop.sides):
            points += [(ex + (x - ex) * n / 10, ey + (y - ey) * n / 10) for n in steps]
    return points + [_along(face, a, b, n / 16) for a, b in curves for n in range(17)]


def _curve(face: Face, one: int, other: int) -> str:
    start, *rest = (f"{x:.1f} {y:.1f}" for x, y in _controls(face, one, other))
    return f"M{start}C{' '.join(rest)}"


def plain_path(face: Face, sides: Sequence[int]) -> str:
    """SVG path data for track with no stop. If the hex has a city, this swings round it."""
    if not face.stops:
        return _curve(face, *sides)
    one, other = (towards(face.compass, side) for side in sides)
    handles = [towards(face.compass, sides[0] + turn, RADIUS * 0.92) for turn in (0.85, 2.15)]
    return "M{:.1f} {:.1f}C{:.1f} {:.1f} {:.1f} {:.1f} {:.1f} {:.1f}".format(
        *one, *handles[0], *handles[1], *other
    )


def _spoke(face: Face, side: int) -> str:
    index = face.stop_at[side] or 0
    offboard = face.stops[index].kind is StopKind.OFFBOARD
    end = towards(face.compass, side, APOTHEM * 0.62) if offboard else stop_points(face)[index]
    return "M{:.1f} {:.1f}L{:.1f} {:.1f}".format(*towards(face.compass, side), *end)


def _lies_on_a_curve(face: Face, index: int) -> bool:
    stop = face.stops[index]
    is_beside_another = len(face.stops) == 2 and stop.slots == 1
    return len(stop.sides) == 2 and (stop.kind is StopKind.TOWN or is_beside_another)


def path_through(face: Face, sides: Sequence[int]) -> str:
    """SVG path data for a route that passes between two sides, or ends after one."""
    index = face.stop_at[sides[0]]
    if len(sides) == 2 and (index is None or _lies_on_a_curve(face, index)):
        return _curve(face, *sides)
    if index is None or not _lies_on_a_curve(face, index):
        return "".join(_spoke(face, side) for side in sides)
    (far,) = set(face.stops[index].sides) - {sides[0]}
    points = [_along(face, sides[0], far, n / 20) for n in range(21)]
    last = min(range(21), key=lambda n: math.dist(points[n], stop_points(face)[index]))
    return "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in points[: last + 1])


@cache
def track(face: Face) -> str:
    paths = [plain_path(face, each) for each in sorted(face.track)]
    paths += [path_through(face, stop.sides) for stop in face.stops if len(stop.sides) == 2]
    paths += [_spoke(face, side) for s in face.stops if len(s.sides) != 2 for side in s.sides]
    if not paths:
        return ""
    # Tracks that cross without joining are parted by a white edge.
    groups = paths if len(face.exits) == 2 * len(paths) else ["".join(paths)]
    return "".join(
        tag("path", d=d, fill="none", stroke=colour, stroke_width=width, stroke_linecap="butt")
        for d in groups
        for colour, width in ((WHITE, 11), (INK, 7.5))
    )


def stops(face: Face, badges: Sequence[Sequence[Badge]] = ()) -> str:
    """Towns and cities, with the badges of each stop in its slots."""
    parts = []
    for index, (stop, (x, y)) in enumerate(zip(face.stops, stop_points(face), strict=True)):
        if stop.kind is StopKind.TOWN:
            parts.append(disc((x, y), 8.5, fill=INK, stroke=WHITE, stroke_width=2.5))
        slots = slot_points(face)[index]
        if len(slots) > 1:
            parts.append(stroke([*slots, slots[0]], INK, 2 * SLOT + 3))
            parts.append(stroke([*slots, slots[0]], WHITE, 2 * SLOT - 1))
        parts += [disc(slot, SLOT, fill=WHITE, stroke=INK, stroke_width=2) for slot in slots]
        here = badges[index] if badges else ()
        parts += [badge(slot, each) for slot, each in zip(slots, here, strict=False)]
    return "".join(parts)


def bare(face: Face) -> str:
    """Draws a tile with no stations or lettering."""
    ground = outline(
        tilt=face.compass.tilt, fill=GROUNDS[face.colour], stroke="#8f9582", stroke_width=2
    )
    return ground + track(face) + stops(face)


def badge(at: Point, mark: Badge, radius: float = SLOT) -> str:
    is_wide = "W" in mark.name or "M" in mark.name
    size = radius * (0.68 if len(mark.name) > 3 else 0.8 if is_wide else 0.92)
    if not mark.placed:
        return text(at, mark.name, size, fill="#4d5661", anchor="middle")
    circle = disc(at, radius, fill=mark.colour, stroke=INK, stroke_width=1.5)
    return circle + text(at, mark.name, size, fill=mark.lettering, anchor="middle", bold=True)


def value(at: Point, amount: int, size: float = 17) -> str:
    width = size * (0.45 + 0.52 * len(str(amount)))
    plate = box(at, width, size * 1.15, size / 2, fill=WHITE, stroke=INK)
    return plate + text(at, amount, size, anchor="middle", bold=True)
