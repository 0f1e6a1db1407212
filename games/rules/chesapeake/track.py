"""Laying track: the company's own tile, and those of the privates' powers."""

from collections.abc import Iterator
from dataclasses import replace

from games.rules.chesapeake.components import CANAL, PRIVATES, TWO_TILE_PRIVATES
from games.rules.chesapeake.orders import Lay
from games.rules.chesapeake.position import Position
from games.rules.rails.atlas import Hex
from games.rules.rails.network import follows
from games.rules.rails.tiles import COLOURS, Face, side_names
from games.rules.refusal import Refusal
from games.rules.wording import listed, who

POWER_TILES = ("8", "9")

Reached = dict[tuple[int, int], bool]  # This caches the searches made for one hex.

_BLOCKERS = {name: code for code, private in PRIVATES.items() for name in private.blocks}


def hex_named(position: Position, name: str) -> Hex:
    if name not in position.atlas.hexes:
        raise Refusal("The map", f"There is no hex {name}. Each hex has its name printed in it.")
    return position.atlas.hexes[name]


def owes_second_tile(position: Position) -> bool:
    return position.operating[0].power in TWO_TILE_PRIVATES


def cost(position: Position, at: Hex, private: str = "") -> int:
    return 0 if at.name in position.tiles or private in TWO_TILE_PRIVATES else at.cost


def options(position: Position) -> Iterator[tuple[Hex, Face, str]]:
    """Every tile that could be laid now, with the private whose power it would use."""
    turn, company = position.operating
    network, hexes = position.network, position.atlas.hexes
    for private in ["", *company.privates]:
        names = PRIVATES[private].blocks if private else () if turn.has_laid else hexes
        for at in map(hexes.__getitem__, names):
            if not _obstacle_on(position, at, private):
                known: Reached = {}
                for face in network.fitting(at):
                    if not _obstacle_to(position, at, face, private, known):
                        yield at, face, private


def canonical(at: Hex, face: Face, private: str) -> Lay:
    return Lay(at.name, face.tile, face.rotation, private=private)


def by_sides(position: Position, at: Hex, face: Face, private: str = "") -> Lay:
    """Returns a tile's order as players prefer it, with the sides joined and no rotation."""
    new = face.joins if face.stops else face.joins - position.network.face(at).joins
    return Lay(at.name, face.tile, joins=tuple(sorted(new, key=side_names)), private=private)


def lay(position: Position, order: Lay) -> tuple[Lay, list[str]]:
    turn, company = position.operating
    if owes_second_tile(position) and not order.private:
        order = replace(order, private=turn.power)
    at, private = hex_named(position, order.hex), order.private
    face = _face_meant(position, at, order)

    price, sides = cost(position, at, private), by_sides(position, at, face).joins
    position.pay_in(company, price)
    position.tiles[at.name] = face.tile, face.rotation
    turn.has_laid |= private not in TWO_TILE_PRIVATES
    turn.power = "" if turn.power == private else private
    how = f" with {private}" if private else ""
    if price:
        how += f", paying ${price}"
    report = f"{company.name} laid tile {face.tile} on {at}, {listed(map(side_names, sides))}{how}."
    return canonical(at, face, private), [report]


def _face_meant(position: Position, at: Hex, order: Lay) -> Face:
    """The one legal tile that fits all that the order says."""
    obstacle = _obstacle_on(position, at, order.private)
    if not obstacle:
        known: Reached = {}
        described = [f for f in position.network.fitting(at) if _describes(position, order, f)]
        obstacles = [_obstacle_to(position, at, face, order.private, known) for face in described]
        meant = [face for face, why in zip(described, obstacles, strict=True) if not why]
        if len(meant) == 1:
            return meant[0]
        if meant:
            readings = [f'"{by_sides(position, at, face, order.private)}"' for face in meant]
            shown = readings if len(readings) <= 8 else [*readings[:7], "more"]
            obstacle = Refusal("More than one tile", f"That could mean {listed(shown, 'or')}.")
        else:
            obstacle = next(filter(None, obstacles), None) or _misfit(position, at, order)
    here = [(face, private) for each, face, private in options(position) if each is at]
    # Only the player's own tile is suggested, and only if there is one way to lay it.
    here = [(face, private) for face, private in here if order.tile in ("", face.tile)]
    obstacle.instead = (str(by_sides(position, at, *here[0])),) if len(here) == 1 else ()
    raise obstacle


def _describes(position: Position, order: Lay, face: Face) -> bool:
    if order.tile and order.tile != face.tile:
        return False
    by_rotation = position.atlas.tiles[face.tile].canonical
    if order.rotation is not None and by_rotation[order.rotation] is not face:
        return False
    return all(any(sides <= joined for joined in face.joins) for sides in order.joins)


def _misfit(position: Position, at: Hex, order: Lay) -> Refusal:
    """Explains why no tile that fits this hex matches the order."""
    old, fitting = position.network.face(at), position.network.fitting(at)
    tile = position.atlas.tiles.get(order.tile)
    if not fitting:
        return Refusal("Tiles and upgrades", f"No tile goes on {at} as it is now.")
    if order.tile and not (tile and follows(position.atlas, old, tile.faces[0])):
        kinds = listed(dict.fromkeys(face.tile for face in fitting), "or")
        return Refusal("Tiles and upgrades", f"{at} takes tile {kinds}, but not {order.tile}.")
    faces = [face for face in tile.canonical if _describes(position, order, face)] if tile else []
    if not faces:
        return Refusal("Tiles and upgrades", f"No such tile for {at} joins those sides.")
    if not faces[0].keeps(old):
        kept = listed(sorted(map(side_names, old.joins)))
        return Refusal("An upgrade keeps the old track", f"{at} must keep {kept}.")
    return Refusal(
        "Track stays on the board", f"No track may leave {at} by {side_names(at.closed)}."
    )


def _obstacle_on(position: Position, at: Hex, private: str) -> Refusal | None:
    """What stops any tile from being laid on this hex."""
    turn, company = position.operating
    if owes_second_tile(position) and private != turn.power:
        return second_tile_first(position)
    if private and (obstacle := _obstacle_to_power(position, at, private)):
        return obstacle
    if turn.has_laid and private not in TWO_TILE_PRIVATES:
        return Refusal("One tile a turn", f"{company.name} has laid its tile.")
    blocker = _BLOCKERS.get(at.name)
    if blocker and (owner := position.owner_of(blocker)) is not None:
        return Refusal("Privates block hexes", f"{at} is closed while {who(owner)} owns {blocker}.")
    if (price := cost(position, at, private)) > company.cash:
        terrain = f"The {at.terrain} on {at} costs ${price}"
        return Refusal("Terrain is paid for", f"{terrain}, and {company.name} has ${company.cash}.")
    return None


def second_tile_first(position: Position) -> Refusal:
    power = position.operating[0].power
    return Refusal("Two tiles together", f"The second tile of {power} must be laid next.")


def _obstacle_to_power(position: Position, at: Hex, private: str) -> Refusal | None:
    turn, company = position.operating
    hexes = PRIVATES[private].blocks if private in (*TWO_TILE_PRIVATES, CANAL) else ()
    if private not in company.privates:
        return Refusal("Powers", f"{company.name} does not own {private}.")
    if at.name not in hexes:
        return Refusal("Powers", f"{private} lays track on {listed(hexes) or 'no hex'}.")
    if at.name in position.tiles or (turn.power != private and position.tiles.keys() & hexes):
        return Refusal("Powers", f"{private}'s power is gone, as there is track there already.")
    return None


def _obstacle_to(
    position: Position, at: Hex, face: Face, private: str, known: Reached
) -> Refusal | None:
    """What stops this tile from being laid, given that it fits."""
    network, company = position.network, position.operating[1].name
    if COLOURS.index(face.colour) > COLOURS.index(position.phase_rules.colour):
        problem = f"Tile {face.tile} is {face.colour}, which phase {position.phase} does not allow."
        return Refusal("Tile colours", problem)
    if private in TWO_TILE_PRIVATES:
        (other,) = set(PRIVATES[private].blocks) - {at.name}
        if face.tile not in POWER_TILES or at.side_to[other] not in face.exits:
            return Refusal("Powers", f"{private} lays a tile 8 or 9 that points at {other}.")
    elif not private and not _is_connected(position, at, face, known):
        problem = f"No route from a station of {company} reaches new track on that tile at {at}."
        return Refusal("Track must connect", problem)
    if network.supply(face.tile) == 0:
        return Refusal("The tile supply", f"Every tile {face.tile} is on the map.")
    return None


def _is_connected(position: Position, at: Hex, face: Face, known: Reached) -> bool:
    network, company = position.network, position.operating[1].name
    if any(station.company == company for station in position.stations.get(at.name, ())):
        return True
    # Each way is a side to enter by, and a border that must be left free to leave by.
    old = network.face(at)
    ways = [(side, 0) for side in (*old.exits, *face.exits) if face.stops]  # Likeliest first.
    for one, other in face.track - old.track:
        ways += [(one, at.border_bits[other]), (other, at.border_bits[one])]
    for way in ways:
        if way not in known:
            known[way] = network.reaches(company, at, *way)
        if known[way]:
            return True
    return False
