"""The demo club's league: one season finished, and one in play."""

from collections.abc import Callable, Sequence

from games.models import Game, Player
from games.rules.contract import AnyTitle
from games.rules.registry import TITLES
from moderator.leagues import engine, secretary
from moderator.leagues.models import Season
from moderator.leagues.roster import Row
from moderator.leagues.rules import Format, Rules

NAME = "Postal League"


def fill(
    members: Sequence[Player], play: Callable[[Game], object], title: AnyTitle | None = None
) -> None:
    """`play` plays a game to its end. The first member is the secretary, and plays too."""
    # The title for the fewest players is also the quickest to play.
    title = title or min(TITLES.values(), key=lambda each: each.seat_counts[-1])
    size = min(title.seat_counts[-1], 4)
    rules = Rules((Format(title.slug, size),), games=2, at_once=1, divisions=2)
    league = secretary.found(NAME, rules, members[0])
    rows = [Row(n, player.name, player.email, seed=n) for n, player in enumerate(members, start=1)]
    secretary.enrol(league, rows, members[0])

    first = secretary.begin_now(league)
    while _play_round(first, play):
        pass
    _play_round(secretary.begin_now(league), play)


def _play_round(season: Season, play: Callable[[Game], object]) -> bool:
    running = list(Game.objects.filter(fixture__season=season, to_move__isnull=False))
    for game in running:
        play(game)
    engine.read_results()
    engine.attend_to(season.league)
    return bool(running)
