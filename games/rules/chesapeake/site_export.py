"""Turning an export of 18xx.games into a record, by playing it.

The site's log differs from a record in three ways. It names each share, train and tile, where we
name where it comes from. It leaves out whatever had no alternative, and asks nobody's consent. And
a company there passes step by step, where ours says `done` once.
"""

import re
from collections.abc import Iterator, Sequence
from copy import deepcopy
from typing import Any

from games.rules.chesapeake import (
    buying_trains,
    moves,
    operating_round,
    privates,
    rounds,
    running,
    stations,
)
from games.rules.chesapeake.components import CHARTERS, PRIVATES, STARTING_CASH, TWO_TILE_PRIVATES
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
from games.rules.chesapeake.site_log import Action, actions_that_stand
from games.rules.chesapeake.track import hex_named
from games.rules.contract import Setup
from games.rules.record import BadRecord, Record, RecordedOrder, usable_names
from games.rules.refusal import Refusal
from games.rules.wording import listed, with_names

_PRIVATES = {private.short_name: code for code, private in PRIVATES.items()}
_MALFORMED = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError, RecursionError)
_BUYING_PRIVATES = Step.TRAINS + 1  # The site's last step, which we allow at any point.


def read(export: dict[str, Any]) -> Record | None:
    if export["title"] != "18Chesapeake":
        return None
    try:
        options = (export.get("settings") or {}).get("optional_rules")
        players = export["players"]
        names = usable_names([player["name"] for player in players], GRAMMAR.understands)
        seats = {str(each.get("id", each["name"])): seat for seat, each in enumerate(players)}
        actions = list(actions_that_stand(export["actions"]))
        settings = {"vanderbilt": _vanderbilt(export, actions)}
    except _MALFORMED as error:
        problem = f"This export is incomplete or damaged ({error!r}). Download the game again."
        raise BadRecord(None, problem) from None
    if options:
        raise BadRecord(None, f"Turnpost does not play the optional rules {options}.")
    if len(names) not in STARTING_CASH:
        raise BadRecord(None, f"18Chesapeake takes {listed(STARTING_CASH, 'or')} players.")

    game = _Translator(rounds.set_up(Setup(len(names), settings, 1)), seats)
    for action in actions:
        if action["type"] == "end_game":  # The table stopped there, and may carry on here.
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
    """The first company to get a par. Until then, what the site's generator draws from the seed."""
    for action in actions:
        if action["type"] == "par" and action["corporation"] in CHARTERS:
            return str(action["corporation"])
    seed = (export.get("settings") or {}).get("seed") or re.sub(r"\D", "", str(export["id"]))
    return list(CHARTERS)[(1103515245 * int(seed) + 12345) % 2**31 % len(CHARTERS)]


class _Translator:
    def __init__(self, position: Position, seats: dict[str, int]) -> None:
        self.position, self.seats = position, seats
        self.orders: list[RecordedOrder] = []
        self._issued = {"B&O_1"}  # Shares that have left the IPO. This one comes with P5.
        self._train_owners: dict[str, str] = {}  # A company, or "" for the pool.
        self._tile_hexes: dict[str, str] = {}
        self._passed = (0, 0)  # A turn, and the last of its steps that the site has passed.

    def follow(self, action: Action) -> None:
        action = action | {"entity": str(action["entity"])}  # A player's id is a number, or text.
        self._await(action)
        if action["type"] == "pass" and self.position.turn:
            self._passed = self.position.turns, self._site_step()
        elif order := self._order(action):
            self._play(order)
            if moves.offered_by(self.position) is not None:
                self._play(Word.ACCEPT)

    def catch_up(self) -> None:
        if self.position.turn and not self.position.over_limit and not self._site_step():
            self._play(Word.DONE)

    def _play(self, order: Order) -> None:
        move = moves.apply(self.position, order)
        self.orders.append(RecordedOrder(move.seat, move.order))

    def _await(self, action: Action) -> None:
        """Play what the site left out, until it is this action's turn."""
        position = self.position
        for _ in range(100):
            if position.round is Round.OVER:
                raise Refusal("Game over", "The game had already ended.")
            if position.over_limit:
                return
            if position.turn is None:
                if self.seats.get(action["entity"]) == position.seat:
                    return
                if (order := moves.forced(position)) not in (Word.PASS, Word.DONE):
                    break
                assert order
                self._play(order)
            elif self._is_for_this_turn(action):
                return
            else:
                self._play(Word.DONE)
        raise Refusal("Turn order", f"It was not the turn of {action['entity']}.")

    def _is_for_this_turn(self, action: Action) -> bool:
        position, actor = self.position, action["entity"]
        company = position.operating[1]
        if actor in self.seats:  # A president raising money, unless a stock round has begun.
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
        """The site also waits while the company could buy a private that lays tiles."""
        turn, company = self.position.operating
        for_sale = privates.for_sale(self.position, company)
        return not turn.has_laid or any(private in for_sale for private in TWO_TILE_PRIVATES)

    def _order(self, action: Action) -> Order | None:
        position, power = self.position, _PRIVATES.get(action["entity"], "")
        if action["type"] in ("place_token", "run_routes") and position.turn is None:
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
                self._tile_hexes[action["tile"]] = action["hex"]
                tile = action["tile"].partition("-")[0]
                return Lay(action["hex"], tile, int(action["rotation"]) % 6, private=power)
            case "place_token":
                tile, _, city = action["city"].rpartition("-")
                at = hex_named(self._tile_hexes.get(tile) or tile.partition("-")[0])
                return Token(at.name, position.network.face(at).stops[int(city)].sides[0], power)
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

    def _train_purchase(self, action: Action) -> Order:
        kind, owner = _kind(action["train"]), self._train_owners.get(action["train"])
        self._train_owners[action["train"]] = action["entity"]
        if owner:
            return BuyTrainFrom(kind, owner, int(action["price"]))
        if old := action.get("exchange"):
            self._train_owners[old] = ""
        return BuyTrain(kind, from_pool=owner is not None, trade_in=_kind(old or ""))

    def _route(self, route: Action) -> WrittenRoute:
        """The site lists the legs between stops, each in either direction."""
        surveyor = self.position.surveyor(self.position.operating[1])
        legs = [tuple(hex_named(name).name for name in leg) for leg in route["connections"]]
        why = Refusal("Routes follow track", "The parts of a route do not join up.")
        for hexes in _chains((), legs):
            try:
                return WrittenRoute(_kind(route["train"]), surveyor.checked(hexes).hexes)
            except Refusal as refusal:
                why = refusal
        raise why


def _kind(train: str) -> str:
    return train.partition("-")[0]


def _chains(start: tuple[str, ...], legs: Sequence[tuple[str, ...]]) -> Iterator[tuple[str, ...]]:
    if not legs:
        yield start
        return
    for leg in dict.fromkeys((legs[0], legs[0][::-1])):
        if not start or start[-1] == leg[0]:
            yield from _chains(start[:-1] + leg, legs[1:])
