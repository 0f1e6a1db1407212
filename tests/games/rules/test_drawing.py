import math
from itertools import combinations

import pytest

from games.rules.drawing import HIGHLIGHT, LIVERIES, clipped, initials

# Machado, Oliveira and Fernandes (2009), at full severity, for linear RGB.
VISION = {
    "typical": [(1, 0, 0), (0, 1, 0), (0, 0, 1)],
    "protanopia": [(0.152, 1.053, -0.205), (0.115, 0.786, 0.099), (-0.004, -0.048, 1.052)],
    "deuteranopia": [(0.367, 0.861, -0.228), (0.280, 0.673, 0.047), (-0.012, 0.043, 0.969)],
    "tritanopia": [(1.256, -0.077, -0.179), (-0.078, 0.931, 0.148), (0.005, 0.691, 0.304)],
}
TO_XYZ = [(0.434, 0.376, 0.190), (0.213, 0.715, 0.072), (0.018, 0.109, 0.873)]  # White is 1, 1, 1.


def times(matrix, vector):
    return [max(sum(a * b for a, b in zip(row, vector, strict=True)), 0) for row in matrix]


def lab(colour, vision):
    linear = [((byte / 255 + 0.055) / 1.055) ** 2.4 for byte in bytes.fromhex(colour[1:])]
    x, y, z = (value ** (1 / 3) for value in times(TO_XYZ, times(vision, linear)))
    return 116 * y - 16, 500 * (x - y), 200 * (y - z)


@pytest.mark.parametrize("vision", VISION.values(), ids=VISION)
def test_seats_colours_stay_far_apart(vision):
    colours = [lab(livery.colour, vision) for livery in LIVERIES]

    assert min(math.dist(*pair) for pair in combinations(colours, 2)) > 20


def test_colour_is_never_the_only_cue():
    assert len({livery.stripe for livery in LIVERIES}) == len(LIVERIES)
    assert HIGHLIGHT not in {livery.colour for livery in LIVERIES}
    assert initials(["Ann", "ben"]) == ["A", "B"]
    assert initials(["Ann", "Alf"]) == ["1", "2"]


def test_a_long_name_is_cut_to_fit():
    assert clipped("Ann", 200, 26) == "Ann"
    assert clipped("Bartholomew Featherstonehaugh", 200, 26) == "Bartholomew…"
