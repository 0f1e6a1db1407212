"""Decides whether a clause of a mail is an order, a mistyped order, a command or chat."""

import re
from collections.abc import Collection
from difflib import get_close_matches
from typing import Any

from games.rules.grammar import Grammar, tidy
from moderator.reader.commands import IN_A_GAME, TO_THE_CLUB, Command

_BULLET = re.compile(
    r"^(?:[-*+\u00b7\u2022\u2023\u2043\u25aa\u25cf\u25e6](?: |(?![0-9]))|o |\(?[0-9]{1,2}[.)] "
    r"|[0-9]{1,2}[.)](?=[a-zA-Z])|\(?[a-h]\) )"
)
_BOLD = re.compile(r"^([*_]{1,2})(\S.*)\1$")
_PREAMBLE = re.compile(
    r"^(?:(?:hi|hello|thanks|ok|okay|so|now|also|next|first|finally|just|let.s|(?:i|we)(?:.ll)?"
    r"|will|want to|i.d like to|i.m going to)[,.!:]? )+",
    re.IGNORECASE,
)
_MISTYPED_TRY = re.compile(r"(?:tyr|rty|tr|ty|ry|tri|trt|tru|trry|tryy|test|preview):?( .+)?", re.I)
_TRY_AS_CHAT = re.compile(r"(?:to|not|and|again|harder)\b.*|.*[.!?]", re.IGNORECASE)


class Judge:
    def __init__(self, grammar: Grammar[Any] | None, names: Collection[str] = ()) -> None:
        """With no grammar there are no orders, and the commands are the club's."""
        self._grammar = grammar
        self._commands = IN_A_GAME if grammar else TO_THE_CLUB
        folded = [tidy(name).casefold() for name in names]
        self._names = {word for name in folded for word in (name, *name.split())}

    def understands(self, text: str) -> bool:
        return self._grammar is not None and self._grammar.understands(text)

    def command(self, text: str) -> Command | None:
        command = self._commands.parse(text)
        if command is None or self.understands(text):
            return None
        is_chat = command.verb == "try" and _TRY_AS_CHAT.fullmatch(command.argument)
        return None if is_chat and not self.is_order(command.argument) else command

    def is_order(self, text: str) -> bool:
        """Whether the text is an order, or looks like a mistyped one."""
        if self._grammar is None or not text or text.startswith(">"):
            return False
        resembles = self._grammar.resembles_order
        is_name = text.casefold().strip("-/~,. ") in self._names
        is_heading = text.endswith(":") and not resembles(text.split()[0].removesuffix(":"))
        if is_name or is_heading:
            return self.understands(text)
        return resembles(text) or self._is_mistyped_try(text) or self._has_a_wrong_letter(text)

    def is_heading_of(self, order: str, line: str) -> bool:
        """Whether a line such as "For B&O:" belongs to the order below it."""
        return (
            line.endswith(":") and not self.is_order(line) and self.understands(f"{line} {order}")
        )

    def is_order_in_a_sentence(self, text: str) -> bool:
        """Matches text like "I will pass". It may be chat, but it stops the other orders."""
        name, colon, rest = text.partition(": ")
        bare = _PREAMBLE.sub("", rest if colon and name.casefold() in self._names else text)
        return bare != text and self.understands(bare)

    def _has_a_wrong_letter(self, text: str) -> bool:
        """Catches a typo in a short verb, but only if the rest of the order is correct."""
        word, _, rest = text.partition(" ")
        if self._grammar is None or not rest or len(word) > 3:
            return False
        verbs = {verb for form in self._grammar.forms for verb in form.verbs}
        meant = get_close_matches(word.lower(), verbs, cutoff=0.6)
        return any(self.understands(f"{verb} {rest}") for verb in meant)

    def _is_mistyped_try(self, text: str) -> bool:
        """If a mistyped "try" were skipped as chat, the orders after it would really be played."""
        match = _MISTYPED_TRY.fullmatch(text)
        if match is None:
            return False
        return self.understands(match[1].strip()) if match[1] else text.lower() in ("tyr", "rty")


def without_bullet(line: str) -> str:
    """Strips a list bullet, and the marks that stand for bold type."""
    return _BOLD.sub(r"\2", _BULLET.sub("", _BOLD.sub(r"\2", line.strip())))


def last_clause(line: str) -> str:
    return without_bullet(line.rpartition(";")[2])
