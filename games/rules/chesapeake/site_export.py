"""Turning an export of 18xx.games into a record, by playing it.

The site's log differs from a record in three ways. It names each share, train and tile, where we
name where it comes from. It leaves out whatever had no alternative, and asks nobody's consent. And
a company there passes step by step, where ours says `done` once.
"""

import re
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any

from games.rules.chesapeake import (
    buying_trains,
    moves,
    operating_round,
    privates,
    rounds,
    running,
    stations,
    track,
)
from games.rules.chesapeake.components import (
    CANAL,
    CHARTERS,
    PRIVATES,
    STARTING_CASH,
    TWO_TILE_PRIVATES,
)
from games.rules.chesapeake.grammar import GRAMMAR
from games.rules.chesapeake.orders import (
    Bid,
    BuyPrivate,
    BuyShare,
    BuyTrain,
    BuyTrainFrom,
    Discard,
    Lay,
    Order,
    Par,
    RunTrains,
    Sell,
    Token,
    Word,
    WrittenRoute,
)
from games.rules.chesapeake.position import SHARE, Position, Round, Step
from games.rules.chesapeake.site_log import Action, Players, actions_that_stand
from games.rules.chesapeake.track import hex_named
from games.rules.contract import Setup
from games.rules.rails.tiles import Face
from games.rules.record import BadRecord, Record, RecordedOrder, usable_names
from games.rules.refusal import Refusal
from games.rules.wording import listed, who, with_names

_PRIVATES = {private.short_name: code for code, private in PRIVATES.items()}
_MALFORMED = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError, RecursionError)
_BUYING_PRIVATES = Step.TRAINS + 1  # The site's last step, which we allow at any point.


def read(export: dict[str, Any]) -> Record | None:
    if export["title"] != "18Chesapeake":
        return None
    try:
        options = (export.get("settings") or {}).get("optional_rules")
        names = usable_names([each["name"] for each in export["players"]], GRAMMAR.understands)
        actions = list(actions_that_stand(export["actions"]))
        players = Players(export["players"], actions)
        settings = {"vanderbilt": _vanderbilt(export, actions)}
    except _MALFORMED as error:
        problem = f"This export is incomplete or damaged ({error!r}). Download the game again."
        raise BadRecord(None, problem) from None
    if options:
        raise BadRecord(None, f"Turnpost does not play the optional rules {options}.")
    if len(names) not in STARTING_CASH:
        raise BadRecord(None, f"18Chesapeake takes {listed(STARTING_CASH, 'or')} players.")

    game = _Translator(rounds.set_up(Setup(len(names), settings, 1)), players)
    for action in actions:
        if action["type"] == "end_game":  # The players stopped there, and may carry on here.
            break
        where = f"action {action['id']} ({action['type']})"
        try:
            game.follow(action)
        except Refusal as refusal:
            problem = with_names(f"{refusal.rule}: {refusal.problem}", names)
            raise BadRecord(None, f"{where} is not legal. {problem}") from None
        except _MALFORMED as error:
            raise BadRecord(None, f"{where} cannot be read ({error!r}).") from None
    game.catch_up()
    return Record("18chesapeake", names, settings, game.orders)


def _vanderbilt(export: dict[str, Any], actions: Sequence[Action]) -> str:
    """Returns the first company to get a par, or else the one the site draws from the seed."""
    for action in actions:
        if action["type"] == "par" and action["corporation"] in CHARTERS:
            return str(action["corporation"])
    seed = (export.get("settings") or {}).get("seed") or re.sub(r"\D", "", str(export["id"]))
    return list(CHARTERS)[(1103515245 * int(seed) + 12345) % 2**31 % len(CHARTERS)]


class _Translator:
    def __init__(self, position: Position, players: Players) -> None:
        self.position, self.players = position, players
        self.orders: list[RecordedOrder] = []
        self._issued = {"B&O_1"}  # These shares have left the IPO. B&O_1 comes with P5.
        self._train_owners: dict[str, str] = {}  # A company, or "" for the pool.
        self._laid: dict[str, tuple[str, Face]] = {}  # Each tile's hex, and how the site turned it.
        self._unused_powers = set(TWO_TILE_PRIVATES)
        self._passed = (0, 0)  # A turn, and the last of its steps that the site has passed.

    def follow(self, action: Action) -> None:
        action = action | {"entity": str(action["entity"])}  # A player's id is a number, or text.
        self._await(action)
        if action["type"] == "pass" and self.position.turn and not self.position.over_limit:
            self._pass(_PRIVATES.get(action["entity"], ""))
        elif order := self._order(action):
            self._play(order)
            if moves.offered_by(self.position) is not None:
                self._play(Word.ACCEPT)

    def catch_up(self) -> None:
        if self.position.turn and not self.position.over_limit and not self._site_step():
            self._play(Word.DONE)

    def _pass(self, private: str) -> None:
        position, turn = self.position, self.position.operating[0]
        if track.owes_second_tile(position):
            raise track.second_tile_first(position)
        if private:  # P4 declines its free station, and the company's own steps are still to come.
            turn.power = ""
            return
        step = self._site_step()
        if step in (Step.DIVIDEND, Step.TRAINS):
            moves.apply(deepcopy(position), Word.DONE)  # This raises if an order is still owed.
        self._passed = position.turns, step

    def _play(self, order: Order) -> None:
        move = moves.apply(self.position, order)
        self.orders.append(RecordedOrder(move.seat, move.order))

    def _await(self, action: Action) -> None:
        """Play what the site left out, until it is this action's turn."""
        position, seat = self.position, self.players.seat_of(action)
        for _ in range(100):
            if position.round is Round.OVER:
                raise Refusal("Game over", "The game had already ended.")
            if position.over_limit:
                return
            if position.turn is None:
                if seat == position.seat:
                    return
                if (order := moves.forced(position)) not in (Word.PASS, Word.DONE):
                    break
                assert order
                self._play(order)
            elif self._is_for_this_turn(action):
                return
            else:
                self._play(Word.DONE)
        actor = action["entity"] if seat is None else who(seat)
        raise Refusal("Turn order", f"It was not the turn of {actor}.")

    def _is_for_this_turn(self, action: Action) -> bool:
        position, actor = self.position, action["entity"]
        company = position.operating[1]
        if action["type"] == "discard_train":  # No discard is owed yet, so an export causes it.
            return False
        if self.players.seat_of(action) is not None:
            # This is a president raising money, unless a stock round has begun.
            return action["type"] == "sell_shares" and Word.DONE not in moves.legal(position)
        if actor != company.name and _PRIVATES.get(actor) not in company.privates:
            return False
        if self._site_step():
            return True
        after = deepcopy(position)  # The same company may be first in the next round.
        moves.apply(after, Word.DONE)
        return after.turn is None or after.turn.company != company.name

    def _site_step(self) -> int:
        """The step at which the site would now wait for this company, or 0 if at none."""
        position = self.position
        turn, company = position.operating
        passed = self._passed[1] if self._passed[0] == position.turns else 0
        if turn.step is Step.DIVIDEND:
            return Step.DIVIDEND
        if passed < Step.TRACK and turn.step is Step.TRACK and self._may_lay():
            return Step.TRACK
        if passed < Step.STATION and turn.step <= Step.STATION and stations.options(position):
            return Step.STATION
        if running.must_run(position):
            return Step.RUN
        ahead = operating_round.at_train_step(position)
        can_buy = buying_trains.options(ahead) or buying_trains.from_others(ahead)
        if Word.DONE not in moves.legal(ahead) or (passed < Step.TRAINS and can_buy):
            return Step.TRAINS
        if passed < _BUYING_PRIVATES and privates.for_sale(position, company):
            return _BUYING_PRIVATES
        return 0

    def _may_lay(self) -> bool:
        """The site also waits while the company owns, or could buy, a private with tiles to lay."""
        turn, company = self.position.operating
        within_reach = {*company.privates, *privates.for_sale(self.position, company)}
        return not turn.has_laid or not within_reach.isdisjoint(self._unused_powers)

    def _order(self, action: Action) -> Order | None:
        position, power = self.position, _PRIVATES.get(action["entity"], "")
        if action["type"] in ("lay_tile", "place_token", "run_routes") and position.turn is None:
            raise Refusal("Turn order", "No company was operating.")
        match action["type"]:
            case "pass":
                return Word.PASS
            case "bid":
                private = _PRIVATES[action["company"]]
                outright = BuyPrivate(private) in moves.legal(position)
                return BuyPrivate(private) if outright else Bid(private, int(action["price"]))
            case "par":
                return Par(action["corporation"], int(action["share_price"].split(",")[0]))
            case "buy_shares":
                (share,) = action["shares"]
                company = position.companies[share.rpartition("_")[0]]
                source = "pool" if share in self._issued or not company.ipo else "ipo"
                self._issued.add(share)
                return BuyShare(company.name, source)
            case "sell_shares":
                percent = int(action.get("percent") or SHARE * len(action["shares"]))
                return Sell(action["shares"][0].rpartition("_")[0], max(percent // SHARE, 1))
            case "lay_tile":
                return self._lay(action, power)
            case "place_token":
                return self._token(action, power)
            case "run_routes":
                routes = [self._route(each) for each in action["routes"] if each["connections"]]
                if not routes and running.must_run(position):
                    raise Refusal("Trains must run", "No route was run, though there was one.")
                return RunTrains(tuple(routes)) if routes else None
            case "dividend":
                return {"payout": Word.PAY, "withhold": Word.WITHHOLD}[action["kind"]]
            case "buy_company":
                return BuyPrivate(_PRIVATES[action["company"]], int(action["price"]))
            case "buy_train":
                return self._train_purchase(action)
            case "discard_train":
                self._train_owners[action["train"]] = ""
                return Discard(action["entity"], _kind(action["train"]))
            case "bankrupt":
                return Word.BANKRUPT
        raise Refusal("Unknown action", "18Chesapeake has no such action.")

    def _lay(self, action: Action, power: str) -> Lay:
        at, tile, rotation = action["hex"], _kind(action["tile"]), int(action["rotation"]) % 6
        self._laid[action["tile"]] = at, self.position.atlas.tiles[tile].faces[rotation]
        self._unused_powers.discard(power)
        lay = Lay(at, tile, rotation, private=power)
        if power or at not in PRIVATES[CANAL].blocks:
            return lay
        # Old exports have P4's tile under the company, which then always used the power.
        with_canal = replace(lay, private=CANAL)
        is_meant = self.players.are_named or not moves.is_legal(self.position, lay)
        return with_canal if is_meant and moves.is_legal(self.position, with_canal) else lay

    def _token(self, action: Action, power: str) -> Token:
        """Finds the city by the site's rotation, since half a turn swaps X3's two cities."""
        position = self.position
        tile, _, city = action["city"].rpartition("-")
        if tile in self._laid:
            name, face = self._laid[tile]
        else:  # The city is printed on the map, and named for its hex.
            name = _kind(tile)
            face = position.network.face(hex_named(position, name))
        if position.operating[0].power == CANAL and name in PRIVATES[CANAL].blocks:
            power = CANAL
        return Token(name, face.stops[int(city)].sides[0], power)

    def _train_purchase(self, action: Action) -> Order:
        kind, owner = _kind(action["train"]), self._train_owners.get(action["train"])
        self._train_owners[action["train"]] = action["entity"]
        if owner:
            return BuyTrainFrom(kind, owner, int(action["price"]))
        if old := action.get("exchange"):
            self._train_owners[old] = ""
        return BuyTrain(kind, from_pool=owner is not None, trade_in=_kind(old or ""))

    def _route(self, route: Action) -> WrittenRoute:
        """Joins the site's legs, each of which may run in either direction, into a route."""
        surveyor = self.position.surveyor(self.position.operating[1])
        legs = [
            tuple(hex_named(self.position, name).name for name in leg)
            for leg in route["connections"]
        ]
        why = Refusal("Routes follow track", "The parts of a route do not join up.")
        for hexes in _chains((), legs):
            try:
                return WrittenRoute(_kind(route["train"]), surveyor.checked(hexes).hexes)
            except Refusal as refusal:
                why = refusal
        raise why


def _kind(piece: str) -> str:
    """Drops the copy number that the site gives a train or a tile, as in "57-3"."""
    return piece.partition("-")[0]


def _chains(start: tuple[str, ...], legs: Sequence[tuple[str, ...]]) -> Iterator[tuple[str, ...]]:
    if not legs:
        yield start
        return
    for leg in dict.fromkeys((legs[0], legs[0][::-1])):
        if not start or start[-1] == leg[0]:
            yield from _chains(start[:-1] + leg, legs[1:])
