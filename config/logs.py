"""Keeping tokens, links and the words of mail out of the log, whoever writes to it.

An exception's text can quote anything that the code was working on, and no pattern would find a
player's words in it. So it is left out unless its kind speaks only of a connection or of code.
"""

import copy
import logging
import re
import smtplib
import sys
import threading
import traceback
from collections.abc import Iterator, Mapping
from types import TracebackType
from typing import Any

# Reply tokens, API keys and the keys in links are all long runs in one case.
_TOKEN = re.compile(r"[a-z0-9]{24,}|[A-Z0-9]{24,}")
_PASSWORD = re.compile(r"(://[^/\s:@]*:)\S+@")
_STATUS = re.compile(r"\b[245]\.\d{1,3}\.\d{1,3}\b")

# These are names rather than classes, because this module loads before Django is set up.
_HARMLESS = {
    "builtins.AttributeError",
    "builtins.ConnectionError",
    "builtins.ImportError",
    "builtins.NameError",
    "builtins.TimeoutError",
    "django.core.exceptions.DisallowedHost",
    "django.core.exceptions.ImproperlyConfigured",
    "django.core.management.base.CommandError",
    "django.db.utils.InterfaceError",
    "django.db.utils.OperationalError",
    "imapclient.exceptions.LoginError",
    "kombu.exceptions.OperationalError",
    "moderator.transport.oauth.OAuthError",
    "redis.exceptions.ConnectionError",
    "redis.exceptions.TimeoutError",
    "smtplib.SMTPAuthenticationError",
    "smtplib.SMTPNotSupportedError",
    "smtplib.SMTPServerDisconnected",
}


class Discreet(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        record = copy.copy(record)  # Other handlers get the record as it was.
        error = record.exc_info[1] if record.exc_info else None
        record.msg = _redacted(record.msg)
        if isinstance(record.args, Mapping):
            record.args = {name: _redacted(value) for name, value in record.args.items()}
            if "exc" in record.args:  # Celery has already made this exception a string.
                record.args["exc"] = _Redacted(describe(error) if error else "an error")
        elif record.args:
            record.args = tuple(map(_redacted, record.args))
        try:
            message = record.getMessage()
        except (TypeError, ValueError, KeyError):  # `logging` would print the arguments instead.
            message = str(record.msg)
        for each in _chain(error):
            message = message.replace(repr(each), describe(each))
        record.msg, record.args, record.exc_text = scrub(message), None, None
        return super().format(record)

    def formatException(self, ei: Any) -> str:  # noqa: N802
        parts = []
        for error in _chain(ei[1]):
            frames = ei[2] if error is ei[1] and ei[2] else error.__traceback__
            lines = ["Traceback (most recent call last):\n", *traceback.format_tb(frames)]
            parts.append("".join([*lines, describe(error)]))
        return "\n\nWhich led to:\n\n".join(reversed(parts))


def scrub(text: str) -> str:
    return _TOKEN.sub("[secret]", _PASSWORD.sub(r"\1[secret]@", text))


def describe(error: BaseException) -> str:
    kinds = {f"{kind.__module__}.{kind.__qualname__}" for kind in type(error).__mro__}
    if kinds & _HARMLESS:
        detail = str(error).partition("\n")[0]  # PostgreSQL goes on to quote rows.
    elif isinstance(error, smtplib.SMTPRecipientsRefused):
        detail = ", ".join(_smtp_codes(code, text) for code, text in error.recipients.values())
    elif isinstance(error, smtplib.SMTPResponseException):
        detail = _smtp_codes(error.smtp_code, error.smtp_error)
    elif isinstance(error, OSError) and isinstance(error.errno, int):
        detail = str(error.strerror)
    else:
        detail = ""
    return f"{type(error).__name__}: {scrub(detail)}" if detail else type(error).__name__


def take_uncaught_errors() -> None:
    """Logs uncaught exceptions, which Python would otherwise print unredacted."""

    def log(kind: type[BaseException], error: Any, frames: TracebackType | None) -> None:
        logging.getLogger(__name__).critical("Nothing caught this", exc_info=(kind, error, frames))

    sys.excepthook = log
    threading.excepthook = lambda end: log(end.exc_type, end.exc_value, end.exc_traceback)


class _Redacted(str):
    """An exception's safe description, which prints the same for `%r` as for `%s`."""

    def __repr__(self) -> str:
        return str(self)


def _redacted(value: object) -> object:
    return _Redacted(describe(value)) if isinstance(value, BaseException) else value


def _smtp_codes(code: int, text: bytes | str) -> str:
    """Returns only a reply's codes, as its text may quote the mail. The panel has the text."""
    return " ".join([str(code), *_STATUS.findall(str(text))[:1]])


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
