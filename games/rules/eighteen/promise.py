"""A rough rating of a tile by the stops that it leads towards, for when no run gains yet."""

from games.rules.eighteen.position import Position
from games.rules.eighteen.rails.atlas import Hex
from games.rules.eighteen.rails.tiles import Face
from games.rules.eighteen.steps import track


class Promise:
    """For the operating company."""

    def __init__(self, position: Position) -> None:
        company = position.operating[1]
        self._position, self._surveyor = position, position.surveyor(company)
        self._network, self._prospects = position.network, dict[tuple[Hex, int], float]()
        nodes = list(self._network.cities_of(company.name))
        for node in nodes:  # Blocks are ignored.
            nodes += {leg.end: None for leg in self._surveyor.legs(node) if leg.end not in nodes}
        self._reached = {at for at, _ in nodes}
        others = (
            at for at in position.atlas.hexes.values() if at.stop_bits and at not in self._reached
        )
        self._lures = {at: max(self._pays(self._network.face(at)), 20) for at in others}

    def __call__(self, at: Hex, face: Face, private: str) -> float:
        old = self._network.face(at)
        gain = self._pays(face) - (self._pays(old) if at in self._reached else 0)
        for side in face.exits - old.exits:
            if (at, side) not in self._prospects:
                self._prospects[at, side] = self._prospect(at, side)
        onward = sum(self._prospects[at, side] for side in face.exits - old.exits)
        return 1.5 * gain + onward - track.cost(self._position, at, private) / 10

    def _pays(self, face: Face) -> int:
        return max((stop.pays(self._surveyor.colour) for stop in face.stops), default=0)

    def _prospect(self, at: Hex, side: int) -> float:
        face = self._network.face
        if ends := [leg.end[0] for leg in self._surveyor.legs_out(at, side)]:
            return max(4 if end in self._reached else self._pays(face(end)) for end in ends)
        beyond = at.neighbours[side]
        if face(beyond).colour != "white":
            return 0
        lures = (pays / (2 + distance(beyond, stop)) for stop, pays in self._lures.items())
        return max(lures, default=0) - beyond.cost / 20


def distance(one: Hex, other: Hex) -> int:
    letters, numbers = (abs(a - b) for a, b in zip(one.grid, other.grid, strict=True))
    return letters + max(numbers - letters, 0) // 2
