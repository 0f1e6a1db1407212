"""The chart of the scores through a finished game."""

from games import ledger
from games.models import Game
from games.rules.match import Match, read_setup
from games.rules.wording import listed
from moderator.web import charts

MAX_POINTS = 150


def chart(game: Game, final: Match) -> charts.Chart | None:
    played = ledger.record(game)
    title, setup = read_setup(played)
    match, total = Match.begin(title, setup, final.names), len(played.orders)
    moments = {0: title.result(match.position)}
    for number, _ in enumerate(match.replay(played.orders), start=1):
        if number % (total // MAX_POINTS + 1) == 0 or number == total:
            moments[number] = title.result(match.position)
    series = {
        name: [(number, result[seat].score) for number, result in moments.items()]
        for seat, name in enumerate(final.names)
    }
    ending = listed(f"{name} {line[-1][1]}" for name, line in series.items())
    description = f"{title.score_name} through the game, ending with {ending}."
    return charts.line_chart(description, series, lambda x: f"order {x:g}" if x else "start")
