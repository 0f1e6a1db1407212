"""Words the answer to a reply that was read back, or that was only talk."""

from collections.abc import Sequence
from dataclasses import replace

from games.rules.match import Match
from games.rules.phrasing import verdict
from games.rules.phrasing.answers import LETTERS
from games.rules.phrasing.verdict import Understanding, Verdict
from games.rules.view import Choice, Section
from games.rules.wording import listed
from moderator.outbox.notices import Answer

MOST_UNUSED = 6


def worded(answer: Answer, found: Understanding, match: Match, seat: int) -> Answer:
    if found.verdict is Verdict.TALK:
        return _for_talk(answer, found)
    sections = [
        Section(_caption(number, found), _outcome(lines, match, seat))
        for number, lines in enumerate(found.readings)
    ]
    if found.unused:
        unused = listed(f'"{words[:80]}"' for words in found.unused[:MOST_UNUSED])
        sections.append(Section("Not used", [f"That leaves out {unused}."]))
    choices = [Choice("yes", "to play that")]
    if len(found.readings) > 1:
        choices = [Choice(letter, f"to play reading {letter}") for letter in LETTERS]
    choices = [*choices[: len(found.readings)], Choice("no", "or write your orders again")]
    lead = "Is this what you mean? Nothing is played yet."
    return replace(answer, lead=lead, readings=sections, choices=choices, orders=(), ignored=())


def _caption(number: int, found: Understanding) -> str:
    return f"Reading {LETTERS[number]}" if len(found.readings) > 1 else "What I read"


def _outcome(lines: Sequence[str], match: Match, seat: int) -> list[str]:
    orders = verdict.orders_in(lines)
    told = [f'I read this as "{", then ".join(lines)}".']
    return [*told, *match.preview(seat, orders)] if orders else told


def _for_talk(answer: Answer, found: Understanding) -> Answer:
    if not found.readings:
        nothing = Section("No order", ["I found no order in your mail, so nothing was played."])
        return replace(answer, sections=answer.sections or [nothing])
    words = found.readings[0][0].partition(" ")[2]
    offer = Section("Shall I pass it on?", [f'The other players have not seen "{words}"'])
    choice = Choice("yes", "to tell them")
    return replace(
        answer,
        lead="I found no order in your mail.",
        readings=[offer],
        choices=[choice],
        ignored=(),
    )
