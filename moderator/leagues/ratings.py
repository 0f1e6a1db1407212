"""Ratings for each title, from every game of the club that was played in earnest."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from itertools import groupby

from django.db.models import Exists, F, Max, OuterRef, Q, QuerySet, Subquery

from games.models import Game, Kind, LedgerEntry, Source, Tenure
from moderator.leagues import skill
from moderator.leagues.models import Rating
from moderator.leagues.skill import Skill


@dataclass(frozen=True)
class Outcome:
    title: str
    at: datetime
    game_id: int
    places: Sequence[tuple[int | None, int]]  # A player, or None if erased, and their place.


def refresh(games: QuerySet[Game]) -> None:
    """Bring the ratings into line with these games, at the cost of those that came after them."""
    fresh, stored = _outcomes(games), _stored(Rating.objects.filter(game__in=games))
    changed = {pk for pk in fresh.keys() | stored.keys() if fresh.get(pk) != stored.get(pk)}
    versions = [each for side in (fresh, stored) for pk, each in side.items() if pk in changed]
    for title in {each.title for each in versions}:
        since = min(each.at for each in versions if each.title == title)
        tail = Rating.objects.filter(title=title, at__gte=since)
        outcomes = [each for pk, each in _stored(tail).items() if pk not in changed]
        outcomes += [each for pk, each in fresh.items() if pk in changed and each.title == title]
        tail.delete()
        _rate(title, sorted(outcomes, key=lambda each: (each.at, each.game_id)))


def latest(rows: QuerySet[Rating]) -> QuerySet[Rating]:
    """Of these rows, each player's last at each title."""
    last = rows.exclude(player=None).values("title", "player").annotate(last=Max("pk"))
    return Rating.objects.filter(pk__in=last.values("last"))


def ranking(title: str) -> QuerySet[Rating]:
    """Everyone's latest, the highest first."""
    rows = latest(Rating.objects.filter(title=title)).select_related("player")
    return rows.order_by((F("mu") - skill.CAUTION * F("sigma")).desc(), "player")


def _rate(title: str, outcomes: Sequence[Outcome]) -> None:
    players = {player for each in outcomes for player, _ in each.places if player}
    known = latest(Rating.objects.filter(title=title, player__in=players))
    skills = {row.player_id: row.skill for row in known}
    rows = []
    for outcome in outcomes:
        before = [skills.get(player, Skill()) for player, _ in outcome.places]
        after = skill.after_game(before, [place for _, place in outcome.places])
        for (player, place), new in zip(outcome.places, after, strict=True):
            about = {"game_id": outcome.game_id, "player_id": player, "place": place}
            rows.append(Rating(title=title, at=outcome.at, **about, **asdict(new)))
            if player:
                skills[player] = new
    Rating.objects.bulk_create(rows, batch_size=1000)


def _stored(rows: QuerySet[Rating]) -> dict[int, Outcome]:
    values = rows.order_by("pk").values_list("title", "at", "game", "player", "place")
    return {
        game: Outcome(title, at, game, [row[3:] for row in group])
        for (title, at, game), group in groupby(values, key=lambda row: row[:3])
    }


def _outcomes(games: QuerySet[Game]) -> dict[int, Outcome]:
    entries = LedgerEntry.objects.filter(game=OuterRef("pk"))
    foreknown = Q(number=1, payload__uploaded=True) | Q(number=2, source=Source.IMPORT)
    # A game is dated by its last move, so that a correction leaves it where it was in the order.
    moves = entries.filter(Q(number=1) | Q(kind=Kind.ORDER) & ~Q(source=Source.MODERATOR))
    earnest = games.filter(~Exists(entries.filter(foreknown)), to_move=None, practice=False)
    seats: defaultdict[int, defaultdict[int, list[Tenure]]] = defaultdict(lambda: defaultdict(list))
    tenures = Tenure.objects.filter(seat__game__in=earnest, seat__place__isnull=False)
    for tenure in tenures.select_related("seat").order_by("seat__number", "pk"):
        seats[tenure.seat.game_id][tenure.seat.number].append(tenure)
    dated = earnest.annotate(at=Subquery(moves.order_by("-number").values("at")[:1]))
    return {
        pk: Outcome(title, at, pk, places)
        for pk, title, at in dated.values_list("pk", "title", "at")
        if len(places := _places(list(seats[pk].values()))) > 1
    }


def _places(seats: Sequence[Sequence[Tenure]]) -> list[tuple[int | None, int]]:
    """Whoever left a seat to the bot is last. A seat that two people shared rates neither."""
    finishes: list[tuple[int | None, int]] = []
    for tenures in seats:
        people = {each.player_id for each in tenures if not each.is_bot}
        if len(people) == 1 and not tenures[0].is_bot:
            place = len(seats) + 1 if tenures[-1].is_bot else tenures[0].seat.place or 0
            finishes.append((people.pop(), place))
    if all(place > len(seats) for _, place in finishes):
        return []  # With nobody left at the table, nobody has won.
    return [(who, 1 + sum(other < place for _, other in finishes)) for who, place in finishes]
