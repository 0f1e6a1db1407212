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
    first, *others = (_outcome(lines, match, seat) for lines in found.readings)
    sections = [Section("Reading A" if others else "What I read", first)]
    choices = [Choice("yes", "to play reading A" if others else "to play that")]
    for letter, told in zip(LETTERS[1:], others, strict=False):  # Only what differs is repeated.
        sections.append(Section(f"Reading {letter}", [line for line in told if line not in first]))
        choices.append(Choice(letter, f"to play reading {letter}"))
    if found.unused:
        unused = listed(f'"{words[:80]}"' for words in found.unused[:MOST_UNUSED])
        sections.append(Section("Not used", [f"That leaves out {unused}."]))
    choices.append(Choice("no", "to drop it, or just send other orders"))
    lead = "Is this what you mean? Nothing is played yet."
    return replace(answer, lead=lead, readings=sections, choices=choices, orders=(), ignored=())


def _outcome(lines: Sequence[str], match: Match, seat: int) -> list[str]:
    orders = verdict.orders_in(lines)
    told = [f'I read this as "{match.title.guide.spoken(", then ".join(lines))}".']
    return [*told, *match.preview(seat, orders)] if orders else told


def _for_talk(answer: Answer, found: Understanding) -> Answer:
    if not found.readings:
        nothing = Section("No order", ["I found no order in your mail, so nothing was played."])
        return answer if answer.sections or answer.lookups else replace(answer, sections=[nothing])
    words = found.readings[0][0].partition(" ")[2]
    offer = Section("Your words", [f'The other players have not seen "{words}"'])
    choice = Choice("yes", "to pass it on to them")
    return replace(
        answer,
        lead="I found no order in your mail.",
        readings=[offer],
        choices=[choice],
        ignored=(),
    )
