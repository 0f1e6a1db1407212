"""A league with a controlled clock, and quick ways to end its games."""

from datetime import UTC, datetime, timedelta

from games.models import Game
from moderator import members
from moderator.corrections import approval
from moderator.corrections.present import Adjudicate, Cancel
from moderator.leagues import engine, roster, scoreboard, secretary
from moderator.leagues.models import League
from moderator.leagues.rules import Format, Rules
from moderator.models import OutgoingMail
from tests.support.pages import member
from tests.support.post import address

CARDS = Format("bus-cards", 3)
START = datetime(2027, 3, 1, 12, tzinfo=UTC)


def rows(*names):
    return roster.read("\n".join(f"{name}, {address(name)}" for name in names))


def correct(game, change):
    game.refresh_from_db()
    waits_for = approval.propose(
        members.first_moderator(), game.pk, change, "Why", seen=game.head_number
    )
    assert not waits_for


def adjudicate(game, order):
    """End a game with its players placed as their names stand in `order`, and any others last."""
    names = [holder.name for holder in game.holders()]
    correct(game, Adjudicate(tuple(order.index(n) if n in order else len(order) for n in names)))


def cancel(game):
    correct(game, Cancel())


def memos_to(name):
    mails = OutgoingMail.objects.filter(address=address(name), game=None).order_by("pk")
    return [mail.memo for mail in mails]


def headlines(name):
    return [memo["headline"] for memo in memos_to(name)]


class Organiser:
    """One league, whose secretary is the moderator Sec."""

    def __init__(self, time_machine):
        self._machine = time_machine
        time_machine.move_to(START, tick=False)
        self.secretary = members.introduce(members.first_moderator(), "Sec", address("Sec"))

    def found(self, names, name="Spring League", titles=(CARDS,), **rules):
        rules = Rules(titles, **{"games": 3, "clock": ""} | rules)
        self.league = secretary.found(name, rules, self.secretary)
        self.league.seasons.update(seed=1)
        self.names = names.split()
        secretary.enrol(self.league, rows(*self.names), self.secretary)
        return self.league

    def begin(self, names, **rules):
        self.found(names, **rules)
        return secretary.begin_now(self.league)

    def beat(self, **wait):
        self._machine.shift(timedelta(**wait or {"minutes": 1}))
        engine.run()
        assert not League.objects.exclude(fault="").exists()

    def season(self, number=None):
        begun = self.league.seasons.exclude(began_at=None)
        return self.league.seasons.get(number=number) if number else begun.last()

    def games(self, name=None):
        games = Game.objects.filter(fixture__season__league=self.league).order_by("pk")
        return games.filter(seats__tenures__player=member(name)) if name else games

    def running(self, name=None):
        return list(self.games(name).exclude(to_move=None))

    def play_out(self, order=None):
        """Close the season, with the players finishing each game in the order of the roster."""
        season = self.season()
        while self.season(season.number).closed_at is None:
            for game in self.running():
                adjudicate(game, order or self.names)
            self.beat()

    def board(self, number=None):
        return scoreboard.of(self.season(number))

    def table(self, number=None):
        return [[str(row.entry) for row in each.rows] for each in self.board(number).divisions]

    def points(self, number=None):
        return {str(row.entry): row.line.points for row in self.board(number).rows}

    def status(self, name):
        return self.league.members.get(player=member(name)).status


def holder(game, name):
    return next(each for each in game.holders() if each.name == name)
