"""The ways in which players write the orders of 18Chesapeake."""

import re
from collections.abc import Sequence

from games.rules.chesapeake.components import ATLAS, CHARTERS, PRIVATES, TRAINS
from games.rules.chesapeake.orders import (
    ANSWERS,
    Bid,
    BuyPrivate,
    BuyShare,
    BuyTrain,
    BuyTrainFrom,
    Discard,
    For,
    Lay,
    Order,
    Par,
    RunTrains,
    Sell,
    Token,
    Word,
    WrittenRoute,
)
from games.rules.chesapeake.position import SHARE
from games.rules.grammar import Form, Grammar, one_of
from games.rules.rails.tiles import SIDES


def _spellings(code: str) -> set[str]:
    joints = ("&", "", " & ", "+", " and ") if "&" in code else ("-", "", "&")
    return {re.sub("[&-]", joint, code).lower() for joint in joints}


def _places() -> dict[str, str]:
    """Maps place names to hexes. A two-hex area maps to one, but a route may use either."""
    places = {"dc": "F8", "washington": "F8", "philly": "J4", "nyc": "L2", "delmarva": "I9"}
    places |= {"west virginia": "B14", "coal": "B14"}
    for name, each in ATLAS.hexes.items():
        whole = each.place.lower()
        places |= dict.fromkeys([whole, whole.replace("&", "and"), *whole.split(" & ")], name)
    del places[""]
    return places


_COMPANIES = {word: code for code in CHARTERS for word in _spellings(code)}
_COMPANIES |= {"p&le": "PLE", "pennsy": "PRR", "pennsylvania": "PRR", "lehigh": "LV"}
_PRIVATES = {
    word: code
    for code, private in PRIVATES.items()
    for word in {code.lower(), private.name.lower(), *_spellings(private.short_name)}
} | {"vanderbilt": "P6", "cornelius": "P6"}
_PLACES = _places()
_COMPASS = {"s": "south", "n": "north", "w": "west", "e": "east"}
_SIDES = {side.lower(): index for index, side in enumerate(SIDES)}
_SIDES |= {"".join(map(_COMPASS.__getitem__, side)): index for side, index in _SIDES.items()}

COMPANY = rf"(?P<company>{one_of(_COMPANIES)})"
PRIVATE = rf"(?:the )?(?P<private>{one_of(_PRIVATES)})"
MONEY = r"(?:for |at |@ ?)?\$? ?(?P<money>[0-9]{1,4})\$?"
HEX = rf"(?:[a-z][0-9]{{1,2}}|{one_of(_PLACES)})\b"
_SIDE = rf"{one_of(_SIDES)}\b"
_KIND = rf"(?:{one_of(kind.lower() for kind in TRAINS)}|diesel)"
TRAIN = rf"(?:an? )?(?P<train>{_KIND})(?:[ -]?train|t)?"
_TILE = r"(?:tile )?#?(?P<tile>x?[0-9]{1,3})"
_TURNED = (
    r"(?:,? (?:r|rot |rotation )(?P<rotation>[0-5]))?"
    rf"(?P<joins>(?:(?:,? | and ){_SIDE}(?:(?: ?[-/] ?| to ){_SIDE})*)*)"
)
_WITH = rf"(?: (?:with|using) {PRIVATE})?"
_ROUTE = rf"(?:{_KIND}(?:[ -]?train)?:? )?{HEX}(?:(?: ?(?:-+>?|[>/\u2192]) ?| to | ){HEX})+"
_SHARES = r"(?:(?P<shares>[1-9])(?: shares?)?|(?P<percent>[1-9]0) ?%)"
_ONE_SHARE = r"(?:(?:1|a|one|10 ?%) (?:share )?(?:of )?)?"
SOURCE = r"(?: (?:from )?(?:the )?(?P<source>ipo|pool|market))?"

_HEX_IN_TEXT = re.compile(rf"\b{HEX}")
_ROUTE_IN_TEXT = re.compile(_ROUTE)
_TRAIN_FIRST = re.compile(rf"{_KIND}\b")
_NAMING = re.compile(rf"(?:for )?{COMPANY}(?:[:,] ?| |$)")
# These lack a verb. A bare "PRR:" counts, or another company might carry out the next order.
_NO_VERB = re.compile(
    rf"(?:{_KIND} )?[a-l][0-9]{{1,2}}(?:-[a-l][0-9]| x?[0-9]{{1,3}}(?: r[0-5]| {_SIDE}|$))"
    rf"|(?:{one_of([*_COMPANIES, *_PRIVATES])})(?::$| (?:ipo|pool|\$?[0-9]{{1,3}})$)"
)

Match = re.Match[str]


def _hex(written: str) -> str:
    return _PLACES.get(written) or written.upper()


def hex_in(match: Match) -> str:
    return _hex(match["hex"])


def train_in(written: str | None) -> str:
    return (written or "")[:1].upper()


def company_in(match: Match) -> str:
    return _COMPANIES.get(match["company"], "")


def private_in(match: Match) -> str:
    return _PRIVATES.get(match["private"], "")


def _bid(match: Match) -> list[Order]:
    return [Bid(private_in(match), int(match["money"]))]


def _sale(match: Match) -> list[Order]:
    shares = int(match["shares"] or 0) or int(match["percent"] or 0) // SHARE
    return [Sell(company_in(match), shares or None)]


def _lay(match: Match) -> list[Order]:
    written = re.findall(rf"{_SIDE}(?:(?: ?[-/] ?| to ){_SIDE})*", match["joins"])
    joins = tuple(frozenset(_SIDES[s] for s in re.findall(rf"\b{_SIDE}", each)) for each in written)
    tile = (match["tile"] or "").upper()
    rotation = int(match["rotation"]) if match["rotation"] else None
    return [Lay(hex_in(match), tile, rotation, joins, private_in(match))]


def _run(match: Match) -> list[Order]:
    routes = []
    for written in _ROUTE_IN_TEXT.findall(match[0]):
        train = _TRAIN_FIRST.match(written)
        hexes = tuple(map(_hex, _HEX_IN_TEXT.findall(written)))
        routes.append(WrittenRoute(train_in(train and train[0]), hexes))
    return [RunTrains(tuple(routes))]


def _word(word: Word, *verbs: str, pattern: str = "") -> Form[Order]:
    return Form((word.value, *verbs), pattern, lambda _: [word], word.value)


def _train_forms(verb: str, train: str) -> list[Form[Order]]:
    return [
        Form(
            (verb,),
            rf"{train}(?: (?:from )?(?:the )?(?:(?P<pool>pool)|bank))?"
            rf"(?:,? trad(?:e|ing)(?: in)? (?:an? )?(?P<old>{_KIND}))?(?: x(?P<times>[1-4]))?",
            lambda m: (
                [BuyTrain(train_in(m["train"]), bool(m["pool"]), train_in(m["old"]))]
                * int(m["times"] or 1)
            ),
            "train 3",
        ),
        Form(
            (verb,),
            rf"{train} from {COMPANY} {MONEY}",
            lambda m: [BuyTrainFrom(train_in(m["train"]), company_in(m), int(m["money"]))],
            "train 3 from PRR 150",
        ),
    ]


_FORMS: list[Form[Order]] = [
    Form(("bid",), rf"(?:on )?{PRIVATE} {MONEY}", _bid, "bid P3 65"),
    Form(("bid",), rf"{MONEY} (?:on |for )?{PRIVATE}", _bid, "bid P3 65"),
    Form(
        ("buy",),
        rf"{_ONE_SHARE}{COMPANY}(?: share)?{SOURCE}",
        lambda m: [BuyShare(company_in(m), (m["source"] or "").replace("market", "pool"))],
        "buy PRR ipo",
    ),
    Form(
        ("buy",),
        rf"{PRIVATE}(?: {MONEY})?",
        lambda m: [BuyPrivate(private_in(m), int(m["money"]) if m["money"] else None)],
        "buy P3 100",
    ),
    Form(
        ("par",),
        rf"{COMPANY} {MONEY}",
        lambda m: [Par(company_in(m), int(m["money"]))],
        "par C&O 80",
    ),
    Form(("sell",), rf"{COMPANY}(?: x?{_SHARES})?", _sale, "sell PRR 2"),
    Form(("sell",), rf"{_SHARES} (?:of )?{COMPANY}", _sale, "sell PRR 2"),
    _word(Word.PASS),
    Form(
        ("lay", "upgrade"),
        rf"(?:on |at )?(?P<hex>{HEX})(?: (?:to )?{_TILE})?{_TURNED}{_WITH}",
        _lay,
        "lay G7 9 N-S",
    ),
    Form(
        ("lay",), rf"{_TILE} (?:on |at |in )?(?P<hex>{HEX}){_TURNED}{_WITH}", _lay, "lay G7 9 N-S"
    ),
    Form(
        ("token", "station"),
        rf"(?:on |at |in )?(?P<hex>{HEX})(?: (?P<side>{_SIDE}))?{_WITH}",
        lambda m: [Token(hex_in(m), _SIDES.get(m["side"]), private_in(m))],
        "token F8",
    ),
    Form(("run",), r"(?:best|trains?)?", lambda _: [RunTrains()], "run"),
    Form(("run",), rf"{_ROUTE}(?:(?:, ?|,? and ){_ROUTE})*", _run, "run 2 F2-G3, 3 H6-G7-F8"),
    _word(Word.PAY, "payout", pattern="(?:out|dividends?)?"),
    _word(Word.WITHHOLD, "withold"),
    *_train_forms("train", TRAIN),
    Form(("train",), "", lambda _: [BuyTrain()], "train 3"),
    *_train_forms("buy", rf"(?:train )?{TRAIN}"),
    Form(
        ("discard",),
        rf"(?:{COMPANY} )?{TRAIN}",
        lambda m: [Discard(company_in(m), train_in(m["train"]))],
        "discard PRR 3",
    ),
    *map(_word, (Word.DONE, Word.BANKRUPT)),
    *(_word(word, pattern="(?:(?:the |my )?offer)?") for word in ANSWERS),
]


class _Grammar(Grammar[Order]):
    """Any order may follow a company's name: "PRR: lay G7 9 N-S"."""

    def _opening(self) -> str:
        return rf"(?:{one_of(_COMPANIES)}:? )?{super()._opening()}"

    def _parse_clause(self, clause: str) -> Sequence[Order]:
        naming = _NAMING.match(clause)
        if naming is None:
            return super()._parse_clause(clause)
        orders = super()._parse_clause(clause[naming.end() :])
        # An offer is answered, or withdrawn, by a player and not by a company.
        return [order if order in ANSWERS else For(company_in(naming), order) for order in orders]

    def _is_slip(self, text: str) -> bool:
        if _NO_VERB.match(text):
            return True
        naming = _NAMING.match(text)
        rest = text[naming.end() :] if naming else text
        first = re.search("[a-z]+", rest)
        if first is None or not self._is_like_a_verb(first[0]):
            return False
        # "PRR ran for $90" is news, and "PRR: rnu" is not.
        is_prose = naming and ":" not in naming[0] and first[0] not in self._verbs
        return not is_prose and super()._is_slip(rest)


GRAMMAR = _Grammar(
    _FORMS,
    vocabulary=[
        *("ipo", "pool", "trade"),
        *"bcdefghijklpr",
        *(word for name in [*_COMPANIES, *_PLACES, *_SIDES] for word in re.findall("[a-z]+", name)),
        *("dr", "cp", "bs", "oc", "cv", "vanderbilt", "share", "shares", "diesel"),
    ],
)
