"""The syntax of the commands that people can give to Turnpost itself.

The verbs are everyday words, so each pattern is as narrow as it can be: the rest is chat.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from games.rules.refusal import Refusal

MAX_COMMANDS = 25


@dataclass(frozen=True)
class Command:
    verb: str
    argument: str = ""

    def __str__(self) -> str:
        return f"{self.verb} {self.argument}".strip()


@dataclass(frozen=True)
class Form:
    verb: str
    pattern: str  # The text that its groups match becomes the command's argument.
    example: str = ""  # `help` leaves out a form that has no example.
    meaning: str = ""  # This completes the sentence 'Write "example" ...'.


class Commands:
    def __init__(self, *forms: Form, is_polite: bool = False) -> None:
        """With `is_polite`, a command may be wrapped in a request: "Can we ... please?" """
        self._is_polite = is_polite
        self.forms = forms
        self._patterns = [(form.verb, re.compile(form.pattern, re.IGNORECASE)) for form in forms]

    def parse(self, line: str) -> Command | None:
        if line[:1] in _QUOTES:
            line = line.rstrip(".").strip(_QUOTES)
        for verb, pattern in self._patterns:
            if match := pattern.fullmatch(line):
                return Command(verb, "".join(match.groups("")).strip())
        request = _REQUEST.fullmatch(line[:1000]) if self._is_polite else None
        is_request = request and not (line.startswith(request[1]) and "?" in line)
        command = self.parse(request[1]) if request and is_request and request[1] != line else None
        return None if command and command.verb in ("yes", "no") else command

    def explained(self) -> list[str]:
        return [f'Write "{form.example}" {form.meaning}.' for form in self.forms if form.example]


def distinct(commands: Sequence[Command]) -> list[Command]:
    """Drops repeated commands. Raises `Refusal` if too many remain."""
    if len(set(commands)) > MAX_COMMANDS:
        raise Refusal("Too many commands", f"Send at most {MAX_COMMANDS} commands at a time.")
    return list(dict.fromkeys(commands))


# These commands take the rest of their line, including semicolons.
FREE_TEXT = ("say", "note", "moderator", "auto orders")
# These commands go to the referee along with any orders.
STANDING = ("auto orders", "auto")
WAYS_IN = ("join", "start", "sign up")  # These make a newcomer a member.
# These change nothing that another player sees, so they need not wait for a yes.
LOOKS = {"help", "status", "games", "options", "history", "rules", "chart", "try", "notes"}
LOOKS |= {"signature", "standings", "leagues", "league rules"}

_QUOTES = "\"'`\u2018\u2019\u201c\u201d"
_END = r"(?:,? please)?[.!?]*"
_AUTO = r"auto:?"
_SURE = r"(?:,? please)?[.!]*"  # This ending allows no question mark.
_TABLE = r"(?:table |game )?#?([0-9]{1,9})"
_SEAT = r",? (?:(?:in |for )?seat [0-9]|as (?!well|soon|a )\S.{0,40}?)"  # Of an uploaded game.
_NOT_A_NAME = r"(?!(?:your|the|a|an|it|of|that|one|and|is)\b)"
# "Note to self" heads the lines below it. As a command it would leave them to be played.
_NOT_A_HEADING = r"(?!(?:to (?:my)?self|for (?:later|(?:my )?next \w+))\W*$|(?:to|for) .*:$)"
_REQUEST = re.compile(
    r"(?:(?:hi|hello|hey)(?: there| all)?[,.!]* )?(?:please,? )?"
    r"(?:(?:i|we)(?:.d| would)? (?:like|love|want|wish) to |(?:can|could|may|shall) (?:i|we|you) "
    r"|would you |let.s )?(?:please |like to )?(.+?)"
    r"(?:,? (?:please|thanks|thank you))?[.!?]*",
    re.IGNORECASE,
)

_HELP = Form("help", rf"(?:help|commands){_END}|\?")
_GAMES = Form(
    "games",
    rf"(?:(?:(?:list|show|send)(?: me)?(?: a list of)? )?(?:my |the )?games"
    rf"|(?:what|which) (?:games (?:am i|i.m|are) .{{0,30}}|are my games)){_END}",
    "games",
    "for a list of your games",
)
_MODERATOR = Form(
    "moderator",
    r"moderator:? (?!of |at |[-|/@])(.+)",
    "moderator I am stuck",
    "to put a question to a person",
)
_PREFERENCES = (
    Form(
        "name",
        rf"(?:(?-i:name)|name(?! (?-i:[a-z]))) {_NOT_A_NAME}(\S+(?: \S+){{0,3}})(?<![!?])",
        "name Ann B",
        "to be renamed",
    ),
    Form(
        "timezone",
        r"time ?zone:?( \S+(?: \S+){0,2}?)?\.?",
        "timezone Europe/Paris",
        "to see times by your own clock",
    ),
    Form("mail", rf"mail:? (every)(?: move)?{_END}", "mail every", "for a mail after every move"),
    Form("mail", rf"mail:? (turn)s?{_END}", "mail turn", "for a mail only when it is your turn"),
    Form("mail", rf"mail:? (daily){_END}", "mail daily", "for your turns, and a digest each day"),
    Form(
        "away",
        r"(?:i.m |i am |i.ll be |i will be )?away"
        r"((?: (?:until|till?|through|for)\b(?:[^,.]|,(?= \w* ?[0-9])|\.(?=[0-9])){0,40}?)?)[.!]*",
        "away until Friday",
        'to stop your clocks in every game, or "back" to start them again',
    ),
    Form("back", rf"(?:i.m |i am )?back{_END}"),
    Form(
        "chat",
        rf"chat:? (always|ask){_SURE}",
        "chat always",
        'to have your other words passed on as table talk, or "chat ask" to be asked each time',
    ),
    Form(
        "signature",
        rf"(?:my )?signature{_END}",
        "signature",
        'for the lines that I take for your signature, or "forget signature" to have none',
    ),
    Form("forget signature", rf"forget (?:my )?signature{_SURE}"),
    Form("sign in", rf"(?:sign|log) ?in{_END}", "sign in", "for a link to the web pages"),
    Form("unsubscribe", rf"unsubscribe(?: me)?{_END}"),
)

# A league is named by its number, or by words that begin or end with "league".
_LEAGUE = r"(?: (?:for|of|in))?(?: the)?( league(?: \S{1,30}?){0,4}?| (?:\S{1,30} ){1,4}league)"
_SEASON = r"(?:(?: for)?(?: the)? (?:next|this) (?:season|time|one))?"
_LEAGUES = (
    Form(
        "standings",
        rf"(?:league )?standings?(?:{_LEAGUE}|( [0-9]{{1,9}}))?{_END}",
        "standings",
        "for your league's standings",
    ),
    Form("league rules", rf"league rules(?:{_LEAGUE})?{_END}"),
    Form("leagues", rf"leagues{_END}", "leagues", "for the club's leagues, and how to sign up"),
    Form("sign up", rf"sign(?: me |[ -])?up{_SEASON}(?:{_LEAGUE})?{_SURE}"),
    Form("sit out", rf"(?:i.ll |i will )?sit[ -]?out{_SEASON}(?:{_LEAGUE})?{_SURE}"),
    Form("leave", rf"leave(?!.*\?){_LEAGUE}{_SURE}"),
    Form("reserve off", rf"reserve off(?:{_LEAGUE})?{_SURE}"),
    Form("reserve", rf"reserve(?:{_LEAGUE})?{_SURE}"),
    Form("bulletin off", rf"bulletin:? off(?:{_LEAGUE})?{_SURE}"),
    Form("bulletin on", rf"bulletin:? on(?:{_LEAGUE})?{_SURE}"),
)

IN_A_GAME = Commands(
    _HELP,
    Form("status", rf"status{_END}", "status", "for the position as it is now"),
    _GAMES,
    Form("options", rf"options{_END}", "options", "for what you can order"),
    Form("history", rf"history( [0-9]{{1,4}}| all)?{_END}", "history", "for the moves so far"),
    Form("rules", rf"rules{_END}", "rules", "for the rules of this game"),
    Form(
        "try",
        r"try(?: (?:this|these))?[:.]?( .+)?",
        "try",
        "before your orders to see what they would do, on your turn or not",
    ),
    Form(
        "auto orders",
        rf"{_AUTO} ((?:next|plan)\b.*)",
        "auto next",
        'and orders on the same line, to have them played at your next turn. End with "unless", '
        'something in the game and "changes" to make them depend on it',
    ),
    Form(
        "auto",
        rf"{_AUTO}((?: .{{0,80}})?)(?<![!?])",
        "auto",
        'for your standing orders, or "auto off" to cancel them',
    ),
    Form(
        "undo",
        rf"undo(?: (?:that|my (?:last )?move))?{_SURE}",
        "undo",
        "to take back your last orders",
    ),
    Form("end game", rf"end (?:the )?game{_SURE}", "end game", "to ask the others to stop here"),
    Form("resign", r"(?:i )?resign[.!]*", "resign", "to leave your seat to the bot"),
    Form("confirm resign", r"confirm resign(?:ation)?[.!]*"),
    Form(
        "nudge",
        rf"nudge( (?!please)[^\W\d]+)?{_SURE}",
        "nudge",
        "to remind the player to move, once a day",
    ),
    Form(
        "rematch",
        rf"(?:a )?rematch{_SURE}",
        "rematch",
        "when a game is over, to invite the same players to another",
    ),
    Form("say", r"say:? (?!it[.!]*$)(.+)", "say Good luck", "to talk to the other players"),
    Form("clear notes", rf"(?:clear notes?|notes? clear){_END}"),
    Form("notes", rf"notes?{_END}"),
    Form(
        "note",
        rf"note:? (?!this (?:e-?mail|message)|the information){_NOT_A_HEADING}(.+)",
        "note Watch Ben",
        'for a private note in your turn mails, until you write "clear notes"',
    ),
    _MODERATOR,
    *_LEAGUES,
    *_PREFERENCES,
)

TO_THE_CLUB = Commands(
    _HELP,
    _GAMES,
    Form("games", rf"list{_END}"),
    Form("status", rf"status {_TABLE}{_END}", "status 12", "for a fresh mail of game 12"),
    Form(
        "start",
        r"(?:start|new game|(?:play|set up|create|begin|organi[sz]e|have)(?= a (?:new )?game))"
        r"(?: a)?(?: new)?(?: game)?(?: of)?:?( .+)?",
        "start TITLE with ben@example.org, bot",
        'to invite people to a game. Add "for 4" to leave seats open, "called Fridays", or '
        'last "clock 2 days"',
    ),
    Form(
        "join",
        rf"(?:join(?: (?:the|your) club| in| you| {_TABLE}({_SEAT})?)?|become a member){_END}",
        "join 3",
        'for an open seat at table 3. If it carries on a game, add "seat 2" or "as Ben"',
    ),
    Form(
        "invite",
        rf"invite (.+ to )(?:table )?([0-9]{{1,9}})({_SEAT})?\.?",
        "invite cy@example.org to 3",
        "to fill a seat at your table",
    ),
    Form(
        "uninvite",
        r"(?:un-?invite|(?:withdraw|cancel)(?: the| my)? invit(?:ation|e) (?:to|of|for)|withdraw)"
        rf" (.+ (?:from|to|at|for) )(?:table )?([0-9]{{1,9}}){_SURE}",
        "uninvite cy@example.org from 3",
        "to withdraw an invitation",
    ),
    Form("cancel", rf"cancel {_TABLE}{_END}", "cancel 3", "to call off or leave table 3"),
    Form(
        "add address",
        r"add (?:my )?(?:e-?mail )?address:?( .+)?",
        "add address me@example.net",
        "to play from there as well",
    ),
    Form(
        "change address",
        r"change (?:my )?(?:e-?mail )?address(?: to)?:?( .+)?",
        "change address me@example.net",
        "to get your mail there",
    ),
    Form(
        "remove address",
        r"remove (?:my )?(?:e-?mail )?address:?( .+)?",
        "remove address me@example.net",
        "when it is no longer yours",
    ),
    _MODERATOR,
    *_LEAGUES,
    Form("leave", rf"leave{_SURE}"),
    *_PREFERENCES,
    # `phrasing.answers` has the other answers. In a game, these two are orders.
    Form("yes", rf"(?:i )?accept(?:ed)?{_SURE}"),
    Form("no", rf"(?:i )?decline{_SURE}"),
    is_polite=True,
)
