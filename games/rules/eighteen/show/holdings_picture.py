"""The companies and the players: who holds what, and which trains are left."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from games.rules import drawing
from games.rules.drawing import HIGHLIGHT, INK, MUTED, RULE, WHITE, WIDTH, box, stroke, text
from games.rules.eighteen import shares
from games.rules.eighteen.position import Company, Position
from games.rules.eighteen.rails.tile_picture import GROUNDS, Badge
from games.rules.eighteen.show import pictures
from games.rules.eighteen.steps import auction
from games.rules.view import Picture

_ROW = 40
_ACTIVE = "#e6ead9"


def draw(
    position: Position, names: Sequence[str], stage: str, highlighted: Collection[str]
) -> Picture:
    description = f"The companies, the players and the trains on sale. {stage}."

    def svg() -> str:
        mover, sheet = position.to_move, _filled(position, names, highlighted)
        sheet.parts += trains(position, sheet.rule() + 10)
        banner = drawing.banner(stage, None if mover is None else names[mover])
        return drawing.document(sheet.y + 128, description, banner, *sheet.parts)

    return Picture("holdings", description, svg)


def rows(position: Position) -> dict[str, str]:
    """The outline of each private's row in the auction, and of each company's row of shares."""
    sheet = _filled(position, [""] * len(position.players), ())
    return {name: box((WIDTH / 2, y), WIDTH - 12, _ROW - 4) for name, y in sheet.named.items()}


def _filled(position: Position, names: Sequence[str], highlighted: Collection[str]) -> "_Sheet":
    sheet = _Sheet()
    if position.auction.unsold:
        _auction(sheet, position, names)
    else:
        _companies(sheet, position, highlighted)
    _players(sheet, position, names)
    return sheet


class _Sheet:
    """Lays out rows from the top down."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.y = 50.0
        self.named: dict[str, float] = {}

    def row(
        self, xs: Sequence[float], cells: Sequence[object], *, heading: bool = False, lit: str = ""
    ) -> float:
        """The first cell is set to the left, and the others centred."""
        self.y += _ROW
        if lit:
            self.parts.append(box((WIDTH / 2, self.y), WIDTH - 16, _ROW, fill=lit))
        elif not heading:
            under = self.y + _ROW / 2
            self.parts.append(stroke([(92, under), (WIDTH - 14, under)], "#e9e4d8", 1.5))
        size, fill = (21, MUTED) if heading else (24, INK)
        for index, (x, cell) in enumerate(zip(xs, cells, strict=True)):
            anchor = "middle" if index else "start"
            self.parts.append(text((x, self.y), cell, size, fill=fill, anchor=anchor))
        return self.y

    def rule(self) -> float:
        self.y += 10
        self.parts.append(stroke([(14, self.y + 18), (WIDTH - 14, self.y + 18)], RULE, 2))
        return self.y + _ROW

    def chip(self, badge: Badge) -> None:
        name, self.named[badge.name] = badge.name, self.y
        self.parts.append(box((50, self.y), 70, 32, 14, fill=badge.colour, stroke=INK))
        label = text((50, self.y), name, 23, fill=badge.lettering, anchor="middle", bold=True)
        self.parts.append(label)


def _seat_columns(position: Position, left: float) -> tuple[list[float], float]:
    width = (WIDTH - 10 - left) / len(position.players)
    return [left + (seat + 0.5) * width for seat in range(len(position.players))], width


def _auction(sheet: _Sheet, position: Position, names: Sequence[str]) -> None:
    columns, width = _seat_columns(position, 290)
    xs = [16, 170, 245, *columns]
    short = [drawing.clipped(name, width - 6, 21) for name in names]
    sheet.row(xs, ["Private", "price", "income", *short], heading=True)
    for code, private in position.design.privates.items():
        bids, owner = position.auction.bids.get(code, {}), position.owner_of(code)
        cells = ["owns" if seat == owner else bids.get(seat, "") for seat in range(len(names))]
        price = auction.price(position, code)
        lit = _ACTIVE if code == position.auction.unsold[0] else ""
        sheet.row(xs, [f"{code} {private.short_name}", price, private.income, *cells], lit=lit)
        sheet.named[code] = sheet.y
    sheet.rule()


def _companies(sheet: _Sheet, position: Position, highlighted: Collection[str]) -> None:
    xs = [16, 135, 205, 280, 378, 480, 562, 690]
    started = position.on_the_market()
    headings = ["", "price", "par", "cash", "trains", "stations", "last run", "privates"]
    sheet.row(xs, headings, heading=True)
    for company in started:
        operating = position.turn and position.turn.company == company.name
        sheet.row(xs, ["", *_company_cells(position, company)], lit=_ACTIVE if operating else "")
        if company.name in highlighted:
            sheet.parts.append(box((50, sheet.y), 80, 40, 18, fill=HIGHLIGHT))
        sheet.chip(pictures.badge(position, company.name))
    sheet.rule()


def _company_cells(position: Position, company: Company) -> list[object]:
    return [
        company.price,
        company.par,
        company.cash if company.floated else "",
        " ".join(company.trains) or ("none" if company.floated else "not floated"),
        f"{company.stations} of {len(position.design.charters[company.name].station_costs)}",
        "" if company.revenue is None else company.revenue,
        " ".join(sorted(company.privates)),
    ]


def _players(sheet: _Sheet, position: Position, names: Sequence[str]) -> None:
    columns, width = _seat_columns(position, 236)
    xs, seats = [16, 130, 198, *columns], range(len(names))
    held = [c for c in position.companies.values() if c.ipo < 100]
    heads = ["% held", "IPO", "pool"] if held else ["", "", ""]
    sheet.row(xs, [*heads, *(drawing.clipped(n, width - 6, 21) for n in names)], heading=True)
    for company in held:
        if company.par:
            at = (columns[company.president], sheet.y + _ROW)
            sheet.parts.append(box(at, 56, 32, fill=WHITE, stroke=INK, stroke_width=2))
        sheet.row(xs, ["", *(n or "" for n in (company.ipo, company.pool, *company.holdings))])
        sheet.chip(pictures.badge(position, company.name))
    limit = shares.certificate_limit(position)
    figures = {
        "Cash": [player.cash for player in position.players],
        f"Certificates, of {limit}": [shares.certificates(position, seat) for seat in seats],
        "Worth": [shares.worth(position, seat) for seat in seats],
    }
    for label, row in figures.items():
        sheet.row([16, *columns], [label, *row], lit=_ACTIVE if label == "Cash" else "")
    owned = [sorted(player.privates) for player in position.players]
    for index in range(0, 0 if position.auction.unsold else max(map(len, owned)), 2):
        cells = [" ".join(privates[index : index + 2]) for privates in owned]
        sheet.row([16, *columns], ["" if index else "Privates", *cells])
    priority = f"Priority: {drawing.clipped(names[position.priority], 200, 21)}"
    key = "A box marks the president" if held else ""
    sheet.row([16, 420, 680], [priority, key, f"Bank: {position.bank}"], heading=True)


def trains(position: Position, y: float) -> Iterator[str]:
    left, pool = Counter(position.depot), Counter(position.pool_trains)
    for index, (kind, train) in enumerate(position.design.trains.items()):
        phase = position.design.phases[kind]
        x, now = 76 + index * 129.6, kind == position.phase
        gone = not (left[kind] or pool[kind] or not train.count)
        fill = "#e9e6dd" if gone else GROUNDS[phase.colour]
        yield box((x, y + 22), 122, 86, fill=fill, stroke=INK if now else "none", stroke_width=4)
        yield text(
            (x, y - 4), f"{kind}: {position.money(train.price)}", 25, anchor="middle", bold=True
        )
        stock = "any number" if not train.count else f"{left[kind]} left"
        stock = f"{left[kind]}+{pool[kind]} pool" if pool[kind] and train.count else stock
        yield text((x, y + 24), stock, 21, anchor="middle")
        yield text((x, y + 48), phase.rusts and f"rusts {phase.rusts}s", 20, anchor="middle")
