"""Thirty members play for a month through a provider like Gmail, which has all its troubles."""

from collections import Counter
from datetime import UTC, datetime, timedelta
from random import Random

import pytest
from django.utils import timezone

from games import audit
from games.models import Game, LedgerEntry, Source
from moderator import tasks
from moderator.corrections import approval
from moderator.corrections.seats_and_clocks import Handover
from moderator.models import AddressFlag, Clock, IncomingMail, Outage, OutgoingMail
from moderator.play import timekeeper
from moderator.reader import clock_terms
from tests.support.pages import member
from tests.support.post import address, kind, letter, recipient, reply_to
from tests.support.provider import QUOTA, THROTTLE

NAMES = [f"{first}{last}" for first in ("Al", "Bo", "Ca", "Do", "El") for last in "bdfkmn"]
DEAD = NAMES[-1]
START, STEP = datetime(2027, 3, 1, 9, tzinfo=UTC), timedelta(minutes=10)
OUTAGE = (START + timedelta(days=4), START + timedelta(days=7))
TERMS, LONGEST_THOUGHT = "8 hours, then bot", timedelta(hours=3)


class Members:
    """Each answers a turn mail well within their time, so any timeout is an unfair one."""

    def __init__(self, club):
        self.club, self.chance, self.read, self.thinking = club, Random(1), 0, {}
        self.last_asked = {}

    def act(self):
        now, mails = timezone.now(), self.club.post.mails
        for mail in filter(lambda each: kind(each) == "turn", mails[self.read :]):
            game_id, thought = int(mail["X-Turnpost-Game"]), self.chance.random() ** 3
            # A turn of BUS can take several replies, and its clock runs through them all.
            goes_on = self.last_asked.get(game_id) == recipient(mail)
            self.last_asked[game_id] = recipient(mail)
            self.thinking[game_id] = (now if goes_on else now + LONGEST_THOUGHT * thought, mail)
        self.read = len(mails)
        for game_id, (ready, mail) in list(self.thinking.items()):
            if ready <= now:
                del self.thinking[game_id]
                self.club.receive(reply_to(mail, whole_turn(game_id)), recipient(mail))


def whole_turn(game_id):
    match = Game.objects.get(pk=game_id).match()
    seat, orders = match.to_move, []
    while match.to_move == seat and not (orders and match.title.slug == "bus-cards"):
        orders.append(str(match.title.bot(match.position)))
        match.submit(seat, orders[-1:])
    return "\n".join(orders)


@pytest.mark.slow
def test_every_game_ends_and_only_the_dead_address_is_blamed(
    club, provider, time_machine, monkeypatch
):
    time_machine.move_to(START, tick=False)
    monkeypatch.setattr(timekeeper, "OUTAGE", STEP)  # Beat runs only once in a step here.
    provider.cap, provider.sign_ins_allowed = 500, 6
    provider.refusals[address(DEAD)] = "550 Mailbox unavailable"
    club.appoint(NAMES[0])
    members = Members(club)
    tables = [("bus", NAMES[n : n + 3]) for n in range(0, 12, 3)]
    tables += [("bus-cards", NAMES[n : n + 3]) for n in range(12, 30, 3)]
    for title, names in tables:
        club.start(f"title: {title}\nplayers: {', '.join(names)}\n", clock=clock_terms.read(TERMS))
    stuck, has_mended = club.game, False

    while (now := timezone.now()) < START + timedelta(days=30):
        is_down = OUTAGE[0] <= now < OUTAGE[1]
        provider.troubles = {"MAIL": "421 4.3.2 Service not available"} if is_down else {}
        members.act()
        if now.minute == 0:
            club.receive(letter(f"offer{now:%j%H}@spam.example", "You have won!"))
        if not has_mended and Clock.objects.filter(game=stuck, stage=Clock.Stage.OVERDUE).exists():
            hand_on_the_dead_seat(stuck)
            has_mended = True
        is_over = not Game.objects.exclude(to_move=None).exists() and now > OUTAGE[1]
        time_machine.shift(timedelta(hours=6) if is_over else STEP)
        tasks.check_clocks()
        tasks.sweep()

    assert {QUOTA, THROTTLE, "421 4.3.2 Service not available"} <= set(provider.said)
    assert not Game.objects.exclude(to_move=None).exists()
    for game in Game.objects.all():
        audit.verify(game.pk)
    assert not LedgerEntry.objects.filter(source=Source.TIMEOUT).exists()
    reminded = OutgoingMail.objects.filter(kind="reminder").values_list("address", flat=True)
    assert set(reminded) == {address(DEAD)}
    assert [flag.address for flag in AddressFlag.objects.all()] == [address(DEAD)]
    lost = OutgoingMail.objects.exclude(status__in=("sent", "skipped"))
    assert (set(lost.values_list("address", flat=True)), Outage.current()) == (
        {address(DEAD)},
        None,
    )
    assert set(Counter(mail["Message-ID"] for mail in provider.mails).values()) == {1}
    assert {recipient(mail) for mail in provider.mails if kind(mail) == "result"} == {
        address(name) for name in NAMES if name != DEAD
    }
    assert not any("spam" in recipient(mail) for mail in provider.mails)
    assert set(IncomingMail.objects.values_list("outcome", flat=True)) == {
        "played",
        "unknown sender",
    }


def hand_on_the_dead_seat(game):
    """What the moderator does when told that the game is overdue, and why."""
    game.refresh_from_db()
    moderator = member(NAMES[0])
    approval.propose(moderator, game.pk, Handover(2, None), "No address", seen=game.head_number)
