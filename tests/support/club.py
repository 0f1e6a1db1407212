from concurrent.futures import ThreadPoolExecutor
from email.utils import parseaddr
from threading import Barrier

from django.db import connection

from games import ledger
from moderator import members
from moderator.inbox import handling
from moderator.models import IncomingMail
from tests.support import pages
from tests.support.post import address, letter, links, reply_to, tapped, taps


class Club:
    """Turnpost in this process, with its mail going to a real SMTP server."""

    def __init__(self, post):
        self.post = post

    def start(self, text, bots=(), **options):
        self.game = pages.start(text, bots, **options)
        return self.game

    def latest(self, name):
        return self.post.to(name)[-1]

    def receive(self, message, return_path="someone@example.org"):
        """Deliver a mail to the club. Gives the mails that it set off."""
        before = len(self.post.mails)
        handling.receive(return_path, [parseaddr(message["To"])[1]], message.as_bytes())
        return self.post.mails[before:]

    def reply(self, name, text, **headers):
        return self.receive(reply_to(self.latest(name), text, **headers))

    def tap(self, name, start):
        """Send the first link of the player's latest mail whose words begin so."""
        mail = self.latest(name)
        found = zip(links(mail), taps(mail), strict=True)
        return self.receive(
            tapped(mail, next(link for link, words in found if words.startswith(start)))
        )

    def write(self, name, text, **headers):
        """Mail the club's plain address."""
        return self.receive(letter(f"{name} <{address(name)}>", text, **headers))

    def appoint(self, name):
        return members.introduce(members.first_moderator(), name, address(name))

    @property
    def outcomes(self):
        return list(IncomingMail.objects.order_by("pk").values_list("outcome", flat=True))

    @property
    def orders(self):
        return [order.text for order in ledger.record(self.game).orders]


def at_once(*jobs):
    """Run jobs in threads that start together. Gives each one's result or exception."""
    barrier = Barrier(len(jobs))

    def run(job):
        barrier.wait()
        try:
            return job()
        except Exception as error:
            return error
        finally:
            connection.close()

    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(run, jobs))
