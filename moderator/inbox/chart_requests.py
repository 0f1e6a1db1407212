"""Finds a reply's requests for charts, such as "map F2". Each title has its own."""

from games.rules.contract import AnyTitle
from games.rules.phrasing.lexicon import Kind
from games.rules.refusal import Refusal
from moderator.reader.commands import Command
from moderator.reader.sorting import Reading

VERB = "chart"
MAX_CHARTS = 6


def make_commands(reading: Reading, title: AnyTitle) -> None:
    """Takes the requests out of the player's other words. Raises `Refusal` past the limit."""
    asked = [line for line in reading.lines if any(c.match(line) for c in title.guide.charts)]
    if not (asked := [line for line in asked if line not in reading.said]):
        return
    if any(_is_of_the_game(line, title) for line in reading.lines if line not in asked):
        # Among orders, a word such as "trains" may be one more, so it is left to be read as one.
        asked = [line for line in asked if not _is_of_the_game(line.split()[0], title)]
    if len(requests := list(dict.fromkeys(asked))) > MAX_CHARTS:
        raise Refusal("Too many commands", f"Ask for at most {MAX_CHARTS} charts at a time.")
    reading.commands += [Command(VERB, line) for line in requests]
    gone = {*asked, *(line.removesuffix(".") for line in asked)}
    for lines in (reading.lines, reading.orders, reading.ignored, reading.unclear):
        lines[:] = [line for line in lines if line not in gone]


def _is_of_the_game(words: str, title: AnyTitle) -> bool:
    found = title.lexicon.words(words[:500])
    return any(word.kind > Kind.FIGURE for word in found)
