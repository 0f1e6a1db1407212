"""Importing this puts the floor's two steps in the place of Turnpost's."""

import smtplib
import threading
from functools import cache

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from games.models import Game, Kind, LedgerEntry, Source
from moderator.inbox import handling
from moderator.jobs import queueing
from moderator.models import IncomingMail, OutgoingMail
from moderator.outbox import sending

MAIL = """\
From: {club}
To: member@example.org
Reply-To: {name}+{mail.game_id}@{domain}
Subject: The floor
Message-ID: <{mail.token}@{domain}>
X-Turnpost-Kind: {mail.kind}
X-Turnpost-Game: {mail.game_id}
X-Turnpost-Orders: {mail.order_count}

Somebody moved.
""".replace("\n", "\r\n")


@transaction.atomic
def handle(mail_id: int) -> None:
    waiting = IncomingMail.objects.filter(pk=mail_id, outcome="waiting")
    mail = waiting.select_for_update().first()
    if mail is None:
        return
    game = Game.objects.select_for_update().get(pk=mail.recipient.split("@")[0].split("+")[1])
    game.head_number, game.order_count = game.head_number + 1, game.order_count + 1
    game.save(update_fields=["head_number", "order_count"])
    entry = {"kind": Kind.ORDER, "payload": {}, "source": Source.MAIL, "at": timezone.now()}
    LedgerEntry.objects.create(game=game, number=game.head_number, cause=game.head_number, **entry)
    for kind in ("turn", "update", "update", "update"):
        OutgoingMail.objects.create(game=game, kind=kind, order_count=game.order_count)
    waiting.update(outcome="played")
    queueing.enqueue("send_mail", game.pk)


def send_due(game_id: int | None) -> None:
    club = settings.TURNPOST_ADDRESS
    name, domain = club.split("@")
    for mail in OutgoingMail.objects.waiting().filter(game=game_id).order_by("pk"):
        row = OutgoingMail.objects.filter(pk=mail.pk)
        if row.filter(attempts=0).update(attempts=1):
            text = MAIL.format(club=club, name=name, domain=domain, mail=mail)
            _connection(threading.get_ident()).sendmail(club, ["member@example.org"], text)
            row.update(status="sent")


def send_backlog() -> None:
    for game_id in sending.games_with_mail_due():
        send_due(game_id)


@cache
def _connection(thread: int) -> smtplib.SMTP:
    return smtplib.SMTP(settings.EMAIL_HOST, settings.EMAIL_PORT, "example.org")


handling.handle, sending.send_due, sending.send_backlog = handle, send_due, send_backlog
