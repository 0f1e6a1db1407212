"""A club with one of everything that needs a moderator."""

from moderator.corrections.present import Adjust
from moderator.models import Clock, IncomingMail, OutgoingMail, PendingCorrection, Question
from moderator.outbox import bouncing
from moderator.reader import clock_terms
from tests.support.desk import BUILT
from tests.support.post import address, letter


def make_trouble(desk):
    """Gives the path of every page of the panel."""
    game = desk.start(BUILT, clock=clock_terms.read("2 days"), name="Friday Bus")
    desk.correct(Adjust("set the score of seat 2 to 1"), why="A ride was not counted")
    desk.reply("Cy", "moderator Can we have a week off at Easter?")
    held = desk.reply("Ben", "build pub 22\nSent from work", sender="ben@work.example")
    lost = letter(address("Ben"), "build pub 22")
    lost.replace_header("To", "turns+mistyped@turnpost.localhost")
    desk.receive(lost)
    desk.correct(
        Adjust("set the buses of seat 1 to 2"), "A lost bus", by=desk.moderator_called("Ann")
    )
    unsent = desk.latest("Cy")
    refused = "SMTPRecipientsRefused({'cy@example.org': (550, b'No such user')})"
    failure = {"status": "failed", "address": address("Cy"), "error": refused}
    OutgoingMail.objects.filter(pk=unsent.pk).update(**failure)
    bouncing.flag(unsent, address("Cy"), "550 No such user")
    Clock.objects.filter(game=game).update(stage=Clock.Stage.OVERDUE)
    cy = desk.member("Cy").pk
    return [
        f"/panel/{page}"
        for page in (
            "",
            "games/",
            f"games/{game.pk}/",
            f"games/{game.pk}/adjust-passenger/",
            f"games/{game.pk}/hand-over/",
            f"corrections/{PendingCorrection.objects.get(game=game).pk}/",
            f"games/reasons/{game.reasons.get().pk}/redact/",
            "mail/",
            f"mail/{held.pk}/",
            f"mail/{IncomingMail.objects.latest('pk').pk}/",
            "mail/flow/",
            "mail/sent/",
            f"mail/sent/{unsent.pk}/",
            f"questions/{Question.objects.filter(kind='help').latest('pk').pk}/",
            "members/",
            f"members/{cy}/",
            f"members/{cy}/erase/",
        )
    ]
