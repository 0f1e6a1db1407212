import pickle
from dataclasses import replace

import msgspec

from games.rules.view import Picture


def test_a_picture_is_drawn_once_and_only_when_looked_at():
    drawn = []
    picture = Picture("map", "The map.", lambda: drawn.append(1) or "<svg/>")
    assert (picture.name, picture.but(name="copy").name, drawn) == ("map", "copy", [])

    assert (picture.svg, picture.svg, drawn) == ("<svg/>", "<svg/>", [1])


def test_one_that_is_not_yet_drawn_is_a_value_like_any_other():
    def undrawn():
        return Picture("map", "The map.", lambda: "<svg/>")

    plain = Picture("map", "The map.", "<svg/>")

    assert {undrawn(), replace(undrawn()), pickle.loads(pickle.dumps(undrawn()))} == {plain}
    assert msgspec.to_builtins(undrawn()) == {
        "name": "map",
        "description": "The map.",
        "svg": "<svg/>",
        "words": (),
    }
