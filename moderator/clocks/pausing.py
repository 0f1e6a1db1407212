"""What a moderator does to clocks. None of it changes a position, so no reply becomes stale."""

from collections.abc import Iterable

from django.db import transaction

from moderator import referee, timekeeper
from moderator.clock_terms import Terms
from moderator.models import Clock, ClubClock
from moderator.outbox import notices

_DONE = {True: "paused", False: "restarted"}


def refresh(game_ids: Iterable[int], news: str = "") -> None:
    """Bring clocks into line with a change of leave, a pause of the club, or an outage."""
    for game_id in sorted(game_ids):
        with transaction.atomic():
            game = referee.lock(game_id)
            clock = Clock.objects.filter(game=game).first()
            if clock and not clock.is_paused:
                timekeeper.stop(clock)
                timekeeper.reschedule(clock)
                if news:
                    notices.tell(game, game.holders()[clock.seat], notices.Kind.NOTICE, news)


@transaction.atomic
def set_clock(game_id: int, terms: Terms | None) -> None:
    game = referee.lock(game_id)
    timekeeper.set_terms(game, terms)
    notices.announce(game, f"A moderator has set this game's time limit to {terms or 'none'}.")


@transaction.atomic
def pause_game(game_id: int, *, paused: bool) -> None:
    game = referee.lock(game_id)
    if clock := Clock.objects.filter(game=game).exclude(is_paused=paused).first():
        timekeeper.stop(clock)
        clock.is_paused = paused
        timekeeper.reschedule(clock)
        notices.announce(game, f"A moderator has {_DONE[paused]} this game's clock.")


def pause_club(*, paused: bool) -> None:
    ClubClock.objects.get_or_create(pk=1)
    if ClubClock.objects.exclude(is_paused=paused).update(is_paused=paused):
        news = f"A moderator has {_DONE[paused]} all of the club's clocks."
        refresh(Clock.objects.values_list("pk", flat=True), news)
