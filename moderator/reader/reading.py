"""Sorting what a person wrote into orders, commands and chat."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from email.message import Message
from typing import Any

from games.rules.grammar import MAX_LINE, Grammar, tidy
from moderator.reader import html, mime, quotes
from moderator.reader.commands import FREE_TEXT, IN_A_GAME, TO_THE_CLUB, Command
from moderator.reader.quotes import Line

# Apps wrap plain text somewhere between these widths.
NARROWEST_WRAP, WIDEST_WRAP = 68, 80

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


@dataclass
class Reading:
    orders: list[str] = field(default_factory=list)  # And slips, which the referee will refuse.
    commands: list[Command] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)
    unclear: list[str] = field(default_factory=list)  # May be orders, or parts of sentences.
    headings: dict[int, str] = field(default_factory=dict)  # By the order that each is part of.

    @property
    def submission(self) -> list[str]:
        """The orders, with any heading that says who gives them, for the rules to check."""
        return [
            f"{self.headings.get(n, '')} {order}".strip() for n, order in enumerate(self.orders)
        ]

    def has(self, verb: str) -> bool:
        return any(command.verb == verb for command in self.commands)


def read(message: Message, grammar: Grammar[Any] | None, names: Collection[str] = ()) -> Reading:
    """Read a mail of a game, or with no grammar one to the club. Raises `Refusal` past a limit.

    `names` are the players', so that signing "Don" is not taken for a mistyped `done`.
    """
    sorter = _Sorter(grammar, names)
    plain, rich = _texts(message)
    if not rich.strip():
        return sorter.sort(quotes.own_lines(plain))
    # HTML has the lines as they were typed, where some apps wrap the text or run it together.
    reading = sorter.sort(quotes.own_lines(rich))
    if plain.strip() and _leaks(reading, plain):
        return sorter.sort(quotes.own_lines(plain))
    return reading


def own_words(message: Message) -> list[str]:
    """All that the sender wrote, unsorted. Raises `Refusal` past a limit."""
    plain, rich = _texts(message)
    return [line.text for line in quotes.own_lines(rich if rich.strip() else plain)]


def is_meant(line: str, grammar: Grammar[Any] | None) -> bool:
    """Whether a line would be taken for an order or a command, had a player written it."""
    reading = _Sorter(grammar, ()).sort([Line(tidy(line), "")] if line.strip() else [])
    return bool(reading.orders or reading.commands)


def _texts(message: Message) -> tuple[str, str]:
    plain = "\n".join(mime.body(message, "plain"))
    return plain, "\n".join(map(html.to_text, mime.body(message, "html")))


def _leaks(reading: Reading, plain: str) -> bool:
    """Whether the HTML gave a line that the text part has only within its quote."""

    def squashed(text: str) -> str:
        return re.sub(r"\W", "", text).casefold()

    marked = [line for line in plain.splitlines() if line.startswith(">")]
    unmarked = [line for line in plain.splitlines() if not line.startswith(">")]
    quoted, own = squashed("".join(marked)), squashed("".join(unmarked))
    found = map(squashed, [*reading.orders, *map(str, reading.commands)])
    return any(line in quoted and line not in own for line in found)


class _Sorter:
    def __init__(self, grammar: Grammar[Any] | None, names: Collection[str]) -> None:
        self._grammar = grammar
        self._commands = IN_A_GAME if grammar else TO_THE_CLUB
        folded = [tidy(name).casefold() for name in names]
        self._names = {word for name in folded for word in (name, *name.split())}

    def sort(self, lines: list[Line]) -> Reading:
        if sum(1 + line.text.count(";") for line in lines) > 2 * quotes.MAX_LINES:
            raise quotes.too_many_lines()
        reading, previous = Reading(), ""
        for line in self._rejoined(lines):
            before = len(reading.orders)
            self._sort_line(line.text, reading)
            first = reading.orders[before : before + 1]
            if first and self._is_heading_of(first[0], previous):
                reading.headings[before] = previous
                reading.ignored = [chat for chat in reading.ignored if chat != previous]
            previous = line.text
            if _runs_on(line) and not self._is_order(_last_clause(line.above)):
                reading.unclear += first
        return reading

    def _sort_line(self, line: str, reading: Reading) -> None:
        rest = line
        while rest := _without_bullet(rest.strip()):
            command = self._commands.parse(rest)
            if command and command.verb in FREE_TEXT:
                reading.commands.append(command)
                return
            clause, _, rest = rest.partition(";")
            if clause := clause.strip():
                self._sort_clause(clause, reading)

    def _sort_clause(self, clause: str, reading: Reading) -> None:
        order = re.sub(r"(?<!\.)\.$", "", clause).strip()
        command = self._commands.parse(clause)
        if command and self._understands(order):
            command = None
        if command and command.verb == "try":
            if command.argument and not self._is_order(command.argument):
                reading.ignored.append(clause)  # "Try to catch me!"
                return
            reading.orders += filter(None, [command.argument.removesuffix(".")])
            reading.commands.append(Command("try"))
        elif command:
            reading.commands.append(command)
        elif self._is_order(order) or self._is_mistyped_try(order):
            reading.orders.append(order)
        elif self._is_order_in_a_sentence(order):
            reading.unclear.append(clause)
        elif any(map(str.isalnum, clause)):
            reading.ignored.append(clause)

    def _rejoined(self, lines: list[Line]) -> Iterator[Line]:
        """Put back together the lines that an app wrapped with no sign of having done so."""
        index = 0
        while index < len(lines):
            first, length = lines[index], 1
            text = joined = first.text
            for extra, line in enumerate(lines[index + 1 : index + 20], start=2):
                head = _without_bullet(line.text).partition(";")[0]
                if not _may_be_wrapped(line) or line.above != lines[index + extra - 2].text:
                    break
                if self._understands(head) or self._commands.parse(head):
                    break
                glue = "" if joined.endswith("-") or line.text.startswith("-") else " "
                whole = _last_clause(joined) + glue + line.text.partition(";")[0]
                joined += glue + line.text
                if self._is_whole(whole, head, line) or self._is_talk(joined, head, line):
                    text, length = joined, extra
            yield Line(text, first.above)
            index += length

    def _is_whole(self, clause: str, tail: str, line: Line) -> bool:
        command = self._commands.parse(clause)
        if command and command.verb in ("start", "invite"):
            return _runs_on(line) or "@" in tail
        return self._understands(re.sub(r"(?i)^try:? ", "", clause))

    def _is_talk(self, joined: str, tail: str, line: Line) -> bool:
        command = self._commands.parse(_without_bullet(joined))
        is_free = command is not None and command.verb in FREE_TEXT
        return is_free and _is_full(line) and not self._is_order(tail)

    def _understands(self, text: str) -> bool:
        return self._grammar is not None and self._grammar.understands(text)

    def _is_order(self, text: str) -> bool:
        if self._grammar is None or not text or text.startswith(">"):
            return False
        is_name = text.casefold().strip("-/~,. ") in self._names
        is_heading = text.endswith(":") and not self._grammar.resembles_order(
            text.split()[0].removesuffix(":")
        )
        if is_name or is_heading:
            return self._understands(text)
        return self._grammar.resembles_order(text)

    def _is_heading_of(self, order: str, line: str) -> bool:
        return (
            line.endswith(":") and not self._is_order(line) and self._understands(f"{line} {order}")
        )

    def _is_order_in_a_sentence(self, text: str) -> bool:
        """Such as "I will pass". It may be chat, but the other orders are not played without it."""
        name, colon, rest = text.partition(": ")
        bare = _PREAMBLE.sub("", rest if colon and name.casefold() in self._names else text)
        return bare != text and self._understands(bare)

    def _is_mistyped_try(self, text: str) -> bool:
        """Were it skipped as chat, the orders after it would be played in earnest."""
        match = _MISTYPED_TRY.fullmatch(text[:MAX_LINE])
        if match is None or self._grammar is None:
            return False
        return self._understands(match[1].strip()) if match[1] else text.lower() in ("tyr", "rty")


def _without_bullet(line: str) -> str:
    return _BOLD.sub(r"\2", _BULLET.sub("", _BOLD.sub(r"\2", line)))


def _last_clause(line: str) -> str:
    return _without_bullet(line.rpartition(";")[2].strip())


def _is_full(line: Line) -> bool:
    """Whether the line above had no room for this one's first word."""
    width = len(line.above)
    return width <= WIDEST_WRAP and width + 1 + len(line.text.split()[0]) > NARROWEST_WRAP


def _may_be_wrapped(line: Line) -> bool:
    return _is_full(line) or line.above.endswith((",", "-")) or len(line.above) > WIDEST_WRAP


def _runs_on(line: Line) -> bool:
    """Whether the line above stops in mid-sentence at the margin."""
    return _is_full(line) and line.above[-1:].isalpha()
