"""Django's mail message, written out in a fifth of the time. The bytes are the same."""

import re
import secrets
from email.generator import BytesGenerator
from email.message import Message as Part
from email.policy import Compat32
from functools import partial
from io import BytesIO
from typing import Any

from django.core.mail import EmailMultiAlternatives

_NEEDS_NO_FOLDING = re.compile(r"[!-~][ -~]{,76}[!-~]")


class Message(EmailMultiAlternatives):
    def message(self) -> Any:
        whole: Any = super().message()
        for part in whole.walk():
            if part.is_multipart():  # Or the whole text is searched, for a boundary not in it.
                part.set_boundary(f"=_{secrets.token_hex(16)}")
        whole.as_bytes = partial(_as_bytes, whole)
        return whole


def _as_bytes(whole: Part, unixfrom: bool = False, linesep: str = "\n") -> bytes:
    file = BytesIO()
    _Generator(file, mangle_from_=False, policy=_Policy()).flatten(whole, unixfrom, linesep)
    return file.getvalue()


class _Policy(Compat32):
    def fold_binary(self, name: str, value: Any) -> bytes:
        if isinstance(value, str) and _NEEDS_NO_FOLDING.fullmatch(line := f"{name}: {value}"):
            return f"{line}{self.linesep}".encode()
        return super().fold_binary(name, value)


class _Generator(BytesGenerator):
    def _write_lines(self, lines: str) -> None:
        """All at once. A picture has thousands."""
        assert self.policy
        self.write(
            lines.replace("\r\n", "\n").replace("\r", "\n").replace("\n", self.policy.linesep)
        )
