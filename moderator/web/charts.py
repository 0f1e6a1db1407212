"""Line charts, laid out here and drawn by web/chart.html."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

Point = tuple[float, float]

STYLES = 6  # The stylesheet has this many line styles, each with its own colour and dashes.


@dataclass(frozen=True)
class Curve:
    name: str
    style: int
    points: str


@dataclass(frozen=True)
class Chart:
    """Coordinates are percentages, so that the plot can stretch while its labels do not."""

    description: str  # This is the text for screen readers, so it should give the outcome.
    lines: Sequence[Curve]
    levels: Sequence[tuple[str, str]]  # Each grid line's height and label.
    span: tuple[str, str]


def line_chart(
    description: str, series: Mapping[str, Sequence[Point]], x_label: Callable[[float], str]
) -> Chart | None:
    """Returns None if there is nothing to draw."""
    points = [point for line in series.values() for point in line]
    if len({x for x, _ in points}) < 2:
        return None
    xs, ys = zip(*points, strict=True)
    left, right, levels = min(xs), max(xs), _round_levels(min(ys), max(ys))

    def height(y: float) -> str:
        return f"{100 * (levels[-1] - y) / (levels[-1] - levels[0]):.2f}"

    lines = [
        Curve(
            name,
            index % STYLES,
            " ".join(f"{100 * (x - left) / (right - left):.2f},{height(y)}" for x, y in line),
        )
        for index, (name, line) in enumerate(series.items())
    ]
    labels = [(height(level), f"{level:,}") for level in levels]
    return Chart(description, lines, labels, (x_label(left), x_label(right)))


def _round_levels(low: float, high: float) -> range:
    rough = max((high - low) / 5, 1)
    unit = 10 ** math.floor(math.log10(rough))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
    bottom = math.floor(low / step) * step
    return range(bottom, max(math.ceil(high / step) * step, bottom + step) + 1, step)
