"""Players who answer their turn mails from a script, through a mail server that keeps trying."""

import queue
import smtplib
import threading
import time
from collections import Counter
from dataclasses import dataclass, field
from email import message_from_bytes
from email.message import Message
from email.parser import BytesHeaderParser
from email.utils import formatdate, make_msgid, parseaddr
from random import Random

from benchmarks.harness.installation import Installation
from benchmarks.harness.scripts import Script

COURIERS = 4
RETRY = 0.5  # Seconds, after a delivery that was not acknowledged.


@dataclass(frozen=True)
class Reply:
    sender: str
    recipient: str
    message_id: str
    raw: bytes


@dataclass
class Table:
    script: Script
    turns_left: int
    played: int = -1  # Orders, by the latest turn mail or result.
    is_over: bool = False
    reply: Reply | None = None  # To that mail.
    replied_at: float = 0  # It lies ahead while the player thinks.
    waits: list[tuple[float, float]] = field(default_factory=list)  # From reply to next turn mail.


class Crowd:
    """An unruly one delivers replies twice, sends some anew, and lets later ones overtake them."""

    def __init__(self, turnpost: Installation, *, think: float = 0, unruly: bool = False) -> None:
        self.tables: dict[int, Table] = {}
        self.heard: Counter[str] = Counter()  # Turnpost's mails, by Message-ID.
        self.acknowledged: Counter[str] = Counter()  # Replies, likewise.
        self.bounced: list[str] = []
        self._turnpost, self._think, self._unruly = turnpost, think, unruly
        self._chance, self._lock = Random(1), threading.RLock()
        self._bag: queue.SimpleQueue[Reply | None] = queue.SimpleQueue()
        self._undelivered, self._stopping = 0, threading.Event()

    def __enter__(self) -> "Crowd":
        self._turnpost.post.deliver = self._read
        for _ in range(COURIERS):
            threading.Thread(target=self._carry, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        for _ in range(COURIERS):
            self._bag.put(None)

    def start(self, script: Script, turns: int = 10_000, part: float = 0) -> Table:
        from django.db import transaction

        from games.models import Player, Source
        from moderator import members
        from moderator.play import referee

        with transaction.atomic():
            first = Player.objects.count()
            players = [
                members.trusted(f"{name} {number}", f"member{number}@example.org")
                for number, name in enumerate(script.header.players, start=first)
            ]
            record = script.record([player.name for player in players], part)
            game = referee.start_game(record, players, source=Source.IMPORT)
            with self._lock:
                self.tables[game.pk] = table = Table(script, turns)
        return table

    def hurry(self, count: int) -> None:
        """So many who are thinking reply now. What they were to send later is then a late copy."""
        with self._lock:
            now = time.monotonic()
            thinking = [table for table in self.in_play() if table.replied_at > now]
            for table in self._chance.sample(thinking, min(count, len(thinking))):
                table.replied_at = now
                self._post(table.reply, 0)

    def stop(self) -> None:
        """Every reply that has been written is sent now, and no more are written."""
        self._stopping.set()

    @property
    def moves(self) -> int:
        return sum(len(table.waits) for table in self.tables.values())

    def in_play(self) -> list[Table]:
        return [table for table in self.tables.values() if not table.is_over]

    def is_all_delivered(self) -> bool:
        return not self._undelivered

    def _read(self, raw: bytes) -> None:
        now, header = time.monotonic(), BytesHeaderParser().parsebytes(raw[: raw.find(b"\r\n\r\n")])
        with self._lock:
            self.heard[header["Message-ID"].strip()] += 1
            table = self.tables.get(int(header.get("X-Turnpost-Game", 0)))
            kind, played = header["X-Turnpost-Kind"], int(header.get("X-Turnpost-Orders", 0))
            if table is None or kind not in ("turn", "result") or played <= table.played:
                return
            if table.replied_at:
                table.waits.append((table.replied_at, now))
            table.played, table.turns_left = played, table.turns_left - 1
            table.is_over = kind == "result" or table.turns_left < 0 or self._stopping.is_set()
            if table.is_over:
                return
            self._answer(table, _text_part(raw), header)

    def _answer(self, table: Table, text: str, header: Message) -> None:
        orders, chance = table.script.turn_at(table.played), self._chance
        reply, pause = _reply(header, text, orders), chance.uniform(0, self._think)
        table.reply, table.replied_at = reply, time.monotonic() + pause
        self._post(reply, pause)
        if self._unruly and chance.random() < 0.3:
            self._post(reply, pause + chance.choice([0, chance.uniform(0, self._think / 2)]))
        if self._unruly and chance.random() < 0.1:
            again = _reply(header, text, orders)
            self._post(again, pause + chance.choice([0, chance.uniform(0, self._think / 2)]))

    def _post(self, reply: Reply, pause: float) -> None:
        with self._lock:
            self._undelivered += 1
        if not pause:
            self._bag.put(reply)
            return

        def post_later() -> None:
            time.sleep(min(pause, RETRY))
            self._stopping.wait(pause - RETRY)
            self._bag.put(reply)

        threading.Thread(target=post_later, daemon=True).start()

    def _carry(self) -> None:
        while reply := self._bag.get():
            try:
                with smtplib.SMTP("127.0.0.1", self._turnpost.smtp_port, "example.org", 60) as smtp:
                    smtp.sendmail(reply.sender, [reply.recipient], reply.raw)
                    with self._lock:
                        self.acknowledged[reply.message_id] += 1
            except OSError as error:
                if getattr(error, "smtp_code", 0) >= 500:
                    self.bounced.append(reply.message_id)
                else:
                    self._post(reply, RETRY)
            with self._lock:
                self._undelivered -= 1


def _text_part(raw: bytes) -> str:
    before_html = message_from_bytes(raw.partition(b"Content-Type: text/html")[0])
    part = next(each for each in before_html.walk() if not each.is_multipart())
    return part.get_payload(decode=True).decode()


def _reply(header: Message, text: str, orders: list[str]) -> Reply:
    """With the whole mail quoted, as mail apps do."""
    sender, recipient = parseaddr(header["To"])[1], parseaddr(header["Reply-To"])[1]
    message_id = make_msgid(domain="example.org")
    lines = [
        f"From: {sender}",
        f"To: {recipient}",
        f"Subject: Re: {header['Subject']}",
        f"Date: {formatdate()}",
        f"Message-ID: {message_id}",
        f"In-Reply-To: {header['Message-ID'].strip()}",
        "Content-Type: text/plain; charset=utf-8",
        "",
        *orders,
        "",
        f"On Monday, {header['From']} wrote:",
        *(f"> {line}" for line in text.splitlines()),
    ]
    return Reply(sender, recipient, message_id, "\r\n".join(lines).encode())
