"""The outgoing server, which can be told to misbehave. It is small, to take little of the CPU."""

import socketserver
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from random import Random

from tests.support.post import free_port

STEPS = (b"HELLO", b"MAIL", b"RCPT", b"DATA", b"KEPT")  # At the last, the mail has been delivered.


@dataclass(frozen=True)
class Trouble:
    kind: str  # "refuse", "stall" or "drop".
    step: bytes

    @classmethod
    def at_random(cls, kind: str, chance: Random) -> "Trouble":
        return cls(kind, chance.choice(STEPS))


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
                    self._answer(verb, b"221 bye" if verb == b"QUIT" else b"250 ok")
                elif self._answer(verb, b"354 go on"):
                    self.server.deliver(self._mail())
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
        if trouble is None or trouble.step != step:
            self.wfile.write(usual + b"\r\n")
            return True
        if trouble.kind == "refuse":
            self.wfile.write(b"421 busy\r\n" if step == b"HELLO" else b"451 try later\r\n")
            return False
        if trouble.kind == "stall":
            self.rfile.read()  # Until the sender gives up, even if the trouble has ended by then.
        raise ConnectionAbortedError
