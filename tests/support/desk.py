"""A club with a moderator, whose mail stays in the outbox, since composing it is what costs."""

from django.test import Client

from games import audit, ledger, log
from games.models import Player, Source
from moderator.corrections import approval
from moderator.inbox import handling
from moderator.models import IncomingMail, OutgoingMail
from moderator.transport import addresses
from tests.support import acting, pages
from tests.support.club import Club
from tests.support.post import address, letter

BUILT = """\
title: bus
players: Ann, Ben, Cy

Ann: build pub 15
Ann: build home 16
Ben: build office 21
"""


class Desk(Club):
    """For the `db` fixture."""

    def __init__(self):
        super().__init__(None)
        self.moderator = self.moderator_called("Mo")

    def moderator_called(self, name):
        Player.objects.filter(pk=self.member(name).pk).update(is_moderator=True)
        return self.member(name)

    def leave_it_to(self, name):
        """Make a player the only moderator."""
        Player.objects.update(is_moderator=False)
        self.moderator = self.moderator_called(name)

    member = staticmethod(pages.member)

    def holder(self, name):
        return next(each for each in self.game.holders() if each.name == name)

    def play(self, name, *lines, standing=()):
        self.game.refresh_from_db()
        seen = self.game.position_number
        acting.submit(self.holder(name), lines, seen=seen, source=Source.WEB, standing=standing)
        self.game.refresh_from_db()

    def preview(self, change):
        self.game.refresh_from_db()
        return approval.preview(self.game, change)

    def correct(self, change, why="A slip", by=None, **options):
        self.game.refresh_from_db()
        seen = self.game.head_number
        awaited = approval.propose(
            by or self.moderator, self.game.pk, change, why, seen=seen, **options
        )
        self.game.refresh_from_db()
        audit.verify(self.game.pk)
        return awaited

    def latest(self, name):
        """The row of their latest mail of a game."""
        return OutgoingMail.objects.filter(holder__player__name=name).latest("pk")

    def memo_to(self, name):
        memo = OutgoingMail.objects.filter(address=address(name), holder=None).latest("pk").memo
        return " ".join([memo["headline"], *memo["paragraphs"]])

    def remarks_to(self, name):
        return " ".join((self.latest(name).answer or {}).get("remarks", ()))

    def reply(self, name, text, to=None, sender=None):
        """Gives the inbox's row."""
        mail = letter(sender or address(name), text)
        mail.replace_header("To", addresses.tagged_address((to or self.latest(name)).token))
        return self.receive(mail)

    def receive(self, message, return_path="someone@example.org"):
        handling.receive(return_path, [str(message["To"])], message.as_bytes())
        return self.handled(IncomingMail.objects.latest("pk"))

    def handled(self, mail):
        handling.handle(mail.pk)
        mail.refresh_from_db()
        self.game.refresh_from_db()
        return mail

    def browser(self, player=None):
        client = Client()
        client.force_login(player or self.moderator)
        return client

    @property
    def story(self):
        events = log.events(self.game, list(self.game.entries.all()))
        return [line for event in events for line in event.lines]

    @property
    def deck(self):
        return ledger.record(self.game).settings["deck"].split(", ")
