"""Parses the words after `start`, `join` and `invite`. An unrecognised word raises `Refusal`."""

import re

from games.rules.contract import AnyTitle
from games.rules.refusal import Refusal
from games.rules.registry import TITLES
from games.rules.wording import NUMBER_WORDS, listed
from moderator.lobby import RULE
from moderator.lobby.proposals import Plan
from moderator.lobby.seating import Wish
from moderator.reader import clock_terms

_NUMBER = rf"([0-9]|{'|'.join(NUMBER_WORDS)})"
_ADDRESS = re.compile(r"[^\s<>()\[\],:\"]+@[^\s<>()\[\],:\"]*[^\s<>()\[\],:\".!]")
_OPTION = re.compile(r"(?i),? (?:with |and )?(?:the )?option:? ([a-z-]+)(?![\w.@-]*@)")
# Matches the name that a mail app's address book adds, as in "Ann Lee <ann@example.org>".
_DISPLAY_NAME = re.compile(r"(^|,| and )(?:(?! and )[^,<>@]){1,60}<")


def plan(text: str) -> Plan:
    """Parses text like "TITLE for 4 with ben@example.org and a bot called Fridays"."""
    name, seats, clock = "", None, None
    options = [word.lower() for word in _OPTION.findall(text)]
    text = _OPTION.sub("", text)
    if timed := re.search(r"(?i),? (?:with |and )?(?:a )?clock(?: of|:)? (.+)", text):
        clock, text = clock_terms.read(timed[1]), text[: timed.start()]
    if called := re.search(
        r"(?i),? (?:called|named) (.+?)(?= with (?!.* with ).*(?:@|\bbots?\b)| for \d|$)", text
    ):
        name, text = called[1].strip(' ."\u201c\u201d'), text.replace(called[0], "")
    text = text.lower()
    if size := re.search(rf",? for {_NUMBER}\b(?: players| people)?", text):
        seats, text = _number(size[1]), text.replace(size[0], "")
    title, _, people = f"{text} ".partition(" with ")
    return Plan(_title(title), *guests(people), seats, name, clock, options)


def guests(text: str) -> tuple[list[str], int]:
    """Returns the addresses and the number of bots."""
    text = _DISPLAY_NAME.sub(r"\1 <", text.lower())
    found, rest = _ADDRESS.findall(text), _ADDRESS.sub(" ", text)
    bots = rf"\b(?:{_NUMBER} )?bots?\b"
    words = set(re.findall(r"\w+", re.sub(bots, "", rest)))
    if strays := words - {"and", "mailto", "me", "please"}:
        raise Refusal(
            RULE, f'"{min(strays)[:40]}" is no address. Name people like ben@example.org, or "bot".'
        )
    return list(dict.fromkeys(found)), sum(_number(n or "1") for n in re.findall(bots, rest))


def place(text: str) -> tuple[int, Wish]:
    """Parses a table and perhaps its seat: "3", "3 seat 2" or "3 as Ben"."""
    table, *seat = re.split(r"(?i),? (?:(?:in |for )?seat (?=[0-9]$)|as )", text, maxsplit=1)
    if not seat:
        return int(table), None
    return int(table), int(seat[0]) - 1 if re.fullmatch("[0-9]", seat[0]) else seat[0].strip('"')


def one_guest(text: str) -> str:
    """Returns an address, or else the name as it was written."""
    return one_address(text) if _ADDRESS.search(text) else text.strip('"\u201c\u201d')


def one_address(text: str) -> str:
    found: set[str] = set(_ADDRESS.findall(text.lower()))
    if len(found) != 1:
        raise Refusal("Addresses", "Give one address on the same line, like ann@example.org.")
    return found.pop()


def _title(text: str) -> AnyTitle:
    def key(name: str) -> str:
        return re.sub(r"[\W_]", "", name.lower())

    known = {key(title.name): title for title in TITLES.values()}
    known |= {key(slug): title for slug, title in TITLES.items()}
    if title := known.get(key(text)) or known.get(key(text).removesuffix("game")):
        return title
    example = f"start {next(iter(TITLES))} with ben@example.org, cy@example.org"
    raise Refusal(RULE, f'The titles are {listed(TITLES)}. Write it like "{example}".')


def _number(word: str) -> int:
    return NUMBER_WORDS.get(word) or int(word)
