"""The length and weight of every mail of some recorded games, in Chromium at a phone's width.

usage: .venv/bin/python -m benchmarks.turn_mails [--less-mail] RECORD...

Each reply is one turn. With --less-mail the players are mailed only on their turn, so a mail has
more news.
"""

import argparse
import statistics
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from benchmarks import harness
from games.rules.playing import loading
from games.rules.record import Record
from tests.support import browser
from tests.support.phone_mail import SCREEN, Measure, measure


def mails(record: Record, *, less_mail: bool) -> Iterator[tuple[str, int, bytes]]:
    """Each mail's kind, how many orders had been played, and the mail itself."""
    from games.models import Player, Source
    from moderator import members
    from moderator.actions import Actor, orders
    from moderator.models import MailboxMail
    from moderator.outbox import sending
    from moderator.play import referee

    players = [members.trusted(name, f"{name}@example.org") for name in record.players]
    Player.objects.update(mail=Player.Mail.TURN if less_mail else Player.Mail.EVERY)
    game = referee.start_game(replace(record, orders=()), players, source=Source.IMPORT)
    while game.to_move is not None and game.order_count < len(record.orders):
        sending.send_now(game.pk)
        rows = MailboxMail.objects.values_list("subject", "raw")
        latest = {
            "turn" if subject.startswith("Your turn") else "update": raw for subject, raw in rows
        }
        yield from ((kind, game.order_count, bytes(raw)) for kind, raw in latest.items())
        MailboxMail.objects.all().delete()
        match, turn = game.match(), list[str]()
        began = match.title.turn(match.position)
        for recorded in takewhile(
            lambda o: o.seat == game.to_move, record.orders[game.order_count :]
        ):
            if match.title.turn(match.position) == began:
                turn += [move.order for move in match.submit(game.to_move, [recorded.text]).moves]
        actor = Actor(game.holders()[game.to_move], Source.API, game.position_number)
        orders.submit(actor, turn).or_raise()
        game.refresh_from_db()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--less-mail", action="store_true")
    parser.add_argument("records", nargs="+", type=Path)
    asked = parser.parse_args()
    with (
        harness.scratch_club(),
        browser.chromium() as chromium,
        browser.page(chromium, SCREEN) as page,
    ):
        for path in asked.records:
            found: dict[str, dict[int, Measure]] = {}
            for kind, played, raw in mails(
                loading.load(path.read_bytes()), less_mail=asked.less_mail
            ):
                found.setdefault(kind, {})[played] = measure(page, raw)
            for kind, measures in found.items():
                figures = []
                for field in Measure._fields[: 3 if kind == "turn" else 2]:
                    values = {played: getattr(each, field) for played, each in measures.items()}
                    worst, median = (
                        max(values, key=values.__getitem__),
                        statistics.median(values.values()),
                    )
                    figures.append(
                        f"{field} {median:.2f}, at most {values[worst]:.2f} (order {worst})"
                    )
                print(f"{path.stem}, {len(measures)} of kind {kind}: {'; '.join(figures)}")


if __name__ == "__main__":
    main()
