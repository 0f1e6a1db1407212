"""The outgoing server, which can be told to misbehave. It is small, to take little of the CPU."""

import socketserver
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from random import Random

from tests.support.post import free_port

STEPS = (b"HELLO", b"MAIL", b"RCPT", b"DATA", b"KEPT")  # At the last, the mail has been delivered.

# What providers say when the club's account is in trouble, and at which step.
REPLIES = {
    "quota": [
        (b"BODY", b"554 5.2.0 STOREDRV.Submission.Exception:SubmissionQuotaExceededException"),
        (b"DATA", b"550 5.4.5 Daily user sending limit exceeded."),
        (b"RCPT", b"550 Not today"),
    ],
    "sender rejected": [(b"RCPT", b"553 5.7.1 Sender address rejected: not owned by user")],
    "sign-in throttle": [(b"AUTH", b"454 4.7.0 Too many login attempts, please try again later.")],
}
KINDS = ("refuse", "stall", "drop", "accept slowly", *REPLIES)
_USUAL = {b"EHLO": b"250-post\r\n250 AUTH PLAIN", b"AUTH": b"235 ok", b"QUIT": b"221 bye"}


@dataclass(frozen=True)
class Trouble:
    kind: str
    step: bytes
    reply: bytes = b""

    @classmethod
    def at_random(cls, kind: str, chance: Random) -> "Trouble":
        if kind in REPLIES:
            return cls(kind, *chance.choice(REPLIES[kind]))
        if kind == "accept slowly":
            return cls(kind, b"KEPT")
        step = chance.choice(STEPS[:-1] if kind == "stall" else STEPS)
        busy = b"421 busy" if step == b"HELLO" else b"451 try later"
        return cls(kind, step, busy if kind == "refuse" else b"")


class Post(socketserver.ThreadingTCPServer):
    daemon_threads = allow_reuse_address = True
    request_queue_size = 64

    def __init__(self) -> None:
        self.port = free_port()
        self.trouble: Trouble | None = None
        self.deliver: Callable[[bytes], None] = lambda _: None
        super().__init__(("127.0.0.1", self.port), _Session)

    def __enter__(self) -> "Post":
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()


class _Session(socketserver.StreamRequestHandler):
    server: Post

    def handle(self) -> None:
        with suppress(ConnectionError):
            self._answer(b"HELLO", b"220 post")
            for line in self.rfile:
                verb = line[:4].upper()
                if verb != b"DATA":
                    self._answer(verb, _USUAL.get(verb, b"250 ok"))
                elif self._answer(verb, b"354 go on"):
                    mail = self._mail()
                    if self._answer(b"BODY", b""):
                        self.server.deliver(mail)
                        self._answer(b"KEPT", b"250 ok")

    def _mail(self) -> bytes:
        data = bytearray()
        while not data.endswith(b"\r\n.\r\n"):
            if not (part := self.rfile.read1(1 << 18)):
                raise ConnectionAbortedError
            data += part
        return bytes(data[:-3]).replace(b"\r\n..", b"\r\n.")

    def _answer(self, step: bytes, usual: bytes) -> bool:
        trouble = self.server.trouble
        while trouble and (trouble.kind, trouble.step) == ("accept slowly", step):
            time.sleep(0.1)
            trouble = self.server.trouble
        if trouble is None or trouble.step != step:
            self.wfile.write(usual and usual + b"\r\n")
            return True
        if trouble.reply:
            self.wfile.write(trouble.reply + b"\r\n")
            return False
        if trouble.kind == "stall":
            self.rfile.read()  # Until the sender gives up, even if the trouble has ended by then.
        raise ConnectionAbortedError
