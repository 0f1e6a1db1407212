"""How many replies the recorded games of 18Chesapeake take, when played through the referee.

usage: .venv/bin/python -m benchmarks.pace RECORD...

Each player knows their coming moves. In a reply they send their orders up to the next player's,
and set whichever standing orders for bids, passing, buying and company routines will cover most
of their later turns. No orders are queued or planned. It uses a database of its own.
"""

import statistics
import sys
from dataclasses import replace
from pathlib import Path

from benchmarks import harness
from benchmarks.foresight import Foresight
from games.rules.playing import loading
from games.rules.record import Record


def replies_to_finish(record: Record, *, with_standing_orders: bool) -> int:
    from games import audit
    from games.models import Source
    from moderator import members
    from moderator.actions import Actor, orders
    from moderator.play import referee

    players = [members.trusted(name, f"{name}@example.org") for name in record.players]
    game = referee.start_game(replace(record, orders=()), players, source=Source.IMPORT)
    foresight, replies = Foresight(record), 0
    while game.to_move is not None:
        reply = foresight.reply_at(game.order_count)
        standing = ["off", *reply.standing_orders] if with_standing_orders else []
        is_last = game.order_count + len(reply.orders) == len(record.orders)
        actor = Actor(game.holders()[reply.seat], Source.API, game.position_number)
        orders.submit(actor, reply.orders, standing=[] if is_last else standing).or_raise()
        game.refresh_from_db()
        replies += 1
    audit.verify(game.pk)
    if game.match().result != foresight.before[-1].result:
        raise AssertionError("the game came to another result")
    return replies


def main(paths: list[Path]) -> None:
    with harness.scratch_club():
        print(f"{'record':<14}{'orders':>8}{'replies':>9}{'with standing orders':>22}")
        counts = []
        for path in paths:
            record = loading.load(path.read_bytes())
            plain = replies_to_finish(record, with_standing_orders=False)
            counts.append(replies_to_finish(record, with_standing_orders=True))
            print(f"{path.stem:<14}{len(record.orders):>8}{plain:>9}{counts[-1]:>22}")
        print(f"Mean: {statistics.mean(counts):.0f}. Every result is as recorded.")


if __name__ == "__main__":
    main([Path(argument) for argument in sys.argv[1:]])
