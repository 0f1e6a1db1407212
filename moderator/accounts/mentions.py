"""Finding a person in what others have written, and taking them out of it."""

import re
from collections.abc import Iterable
from contextlib import suppress
from email import message_from_bytes, policy
from typing import Any

from django.db.models import QuerySet

from games.rules.grammar import JOINERS, without_joiners

NOBODY = "a former member"

# These names keep their case, or erasing Will would take a word out of every other sentence.
_WORDS_TOO = re.compile(
    "will|may|mark|bill|rose|pat|sue|rob|art|hope|grace|joy|frank|jack|chase|dawn|drew|faith|guy"
    "|max|nick|ray|sky|bob|dot|rich|buck|chip|miles|penny|victor|bot|line|pub|home|run|pay|pass"
    "|done|train|the|and|.."
)
_GAP = r"[\s>]+"  # A name may be wrapped onto the next line, even inside a quote.


class Mentions:
    def __init__(
        self, names: Iterable[str], addresses: Iterable[str], namesakes: Iterable[str]
    ) -> None:
        """`namesakes` are other people's names, so that "Ann Lee" outlasts the erasure of "Ann"."""
        spared = {name.casefold(): name for name in namesakes}
        own = {name for name in names if name and name.casefold() not in spared}
        longer = [
            other for other in spared.values() if any(n.casefold() in other.casefold() for n in own)
        ]
        cased = {name for name in own if _WORDS_TOO.fullmatch(name.casefold())}
        boxes = "|".join(map(re.escape, addresses))
        exact = _any_of({*cased, *(name.upper() for name in cased)})
        self._pattern = re.compile(
            rf"(?<![\w.+-])(?i:{boxes or '(?!)'})(?![.-]?\w)|(?P<spared>(?i:{_any_of(longer)}))"
            rf"|(?i:{_any_of(own - cased)})|{exact}"
        )

    def without(self, value: Any) -> Any:
        """Returns the text, JSON or raw mail with each mention replaced."""
        match value:
            case str():
                return self._pattern.sub(lambda found: found["spared"] or NOBODY, value)
            case bytes() | memoryview():
                return self._mail_without(bytes(value))
            case list():
                return [self.without(each) for each in value]
            case dict():
                return {key: self.without(each) for key, each in value.items()}
        return value

    def are_in(self, value: Any) -> bool:
        return bool(self.without(value) != value)

    def may_be_in(self, text: str) -> bool:
        """Ignores case, because orders are stored in lower case."""
        found = re.finditer(self._pattern.pattern, text, re.IGNORECASE)
        return any(not each["spared"] for each in found)

    def remove_from(self, rows: QuerySet[Any], *columns: str) -> None:
        for column in columns:
            limit = rows.model._meta.get_field(column).max_length
            for pk, value in rows.values_list("pk", column):
                if (cleaned := self.without(value)) != value:
                    rows.filter(pk=pk).update(**{column: cleaned[:limit] if limit else cleaned})

    def mails_among(self, rows: QuerySet[Any]) -> list[int]:
        mails = rows.values_list("pk", "raw").iterator()
        return [pk for pk, raw in mails if self.are_in(bytes(raw))]

    def _mail_without(self, raw: bytes) -> bytes:
        with suppress(Exception):  # A mail that cannot be parsed is still searched as bytes.
            raw = self._reencoded(raw)
        text: str = self.without(raw.decode(errors="surrogateescape"))
        return text.encode(errors="surrogateescape")

    def _reencoded(self, raw: bytes) -> bytes:
        """Replaces mentions in decoded parts, because Base64 hides a name from a byte search."""
        mail, has_changed = message_from_bytes(raw, policy=policy.SMTP), False
        for part in mail.walk():
            for header in ("Subject", "From", "To", "Cc"):
                if self.are_in(text := str(part.get(header, ""))):
                    part.replace_header(header, self.without(text))
                    has_changed = True
            if part.get_content_maintype() == "text" and self.are_in(text := part.get_content()):
                kept = {name: part.get_param(name) for name in ("format", "delsp")}
                params = {name: str(value) for name, value in kept.items() if value}
                part.set_content(self.without(text), part.get_content_subtype(), params=params)
                has_changed = True
        return mail.as_bytes() if has_changed else raw


def _any_of(names: Iterable[str]) -> str:
    """Returns a pattern for these whole names, longest first. With none, it never matches."""
    spelt = (_GAP.join(map(_word, name.split())) for name in sorted(names, key=len)[::-1])
    return rf"(?<!\w)(?:{'|'.join(spelt) or '(?!)'})(?![\w@])"


def _word(word: str) -> str:
    """People write the same name with and without its joiners."""
    between = "" if word.isascii() else f"[{JOINERS}]?"
    return between.join(map(re.escape, without_joiners(word)))
