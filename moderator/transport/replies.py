"""What a mail server's words say about who is at fault, in a reply or in a bounce."""

import re
from itertools import groupby

from games.rules.grammar import tidy
from moderator.transport import addresses

# RFC 3463 and RFC 7505: the mailbox or its domain does not exist, or takes no mail.
_NO_MAILBOX = re.compile(r"(?<![\d.])5\.1\.(?:[1236]|10)(?!\.?\d)")
_LIMIT = re.compile(
    r"(?<![\d.])[45]\.(?:4\.5|1\.90|7\.(?:23[23]|70[58]|750))(?!\.?\d)"
    r"|limit (?:for|on|of) (?:sending|outgoing)|\b(?:send|sending|relay|outbound) ?(?:limit|quota)"
    r"|\b(?:daily|hourly|24.hour)\b.{0,30}\b(?:limit|quota)|\bmails? per (?:hour|day)"
    r"|\bmax e?-?mails per|submission ?(?:quota|\.exception)|bad outbound sender"
    r"|sendelimit|versandlimit|limite d.envoi|l[ií]mite de env[ií]o|limite di invio",
    re.IGNORECASE,
)
_SET_UP = re.compile(r"relay|authenticat|\bsender\b|sandbox|storedrv", re.IGNORECASE)
_ADDRESS = re.compile(r"[^\s<>\"'(\[]+@[\w.-]*\w")

_ADVICE = {
    r"5\.7\.139": (
        "Microsoft has turned off sending by SMTP for this mailbox. In Microsoft 365, an "
        'administrator turns on "Authenticated SMTP" for it. Outlook.com has no such switch, so '
        "move the club to another provider."
    ),
    r"\b5\.2\.2\b": "The club's own mailbox may be full. Empty its Sent folder.",
    _LIMIT.pattern: (
        "The account has sent all that it may for now, which passes within a day. If this comes "
        "again, run setup and give a lower daily limit, so that turn mails go first."
    ),
    r"too many (?:login|auth|conn)": "The provider wants fewer sign-ins, which passes by itself.",
    r"^53[045]\b|oauth": (
        "The provider refuses the club's sign-in. Most want an app password, not the account's "
        "own, and Microsoft takes only OAuth. Run setup again."
    ),
}


def denies_the_mailbox(words: str) -> bool:
    return bool(_NO_MAILBOX.search(words)) and not _SET_UP.search(_ADDRESS.sub("", words))


def tells_of_a_limit(words: str) -> bool:
    """Whether the sender has used up what it may send."""
    return bool(_LIMIT.search(words))


def hints_at_the_account(words: str) -> bool:
    """Such words can clear a recipient. Their absence proves nothing."""
    return tells_of_a_limit(words) or bool(_SET_UP.search(_ADDRESS.sub("", words)))


def advice(words: str) -> str:
    found = (text for sign, text in _ADVICE.items() if re.search(sign, words, re.IGNORECASE))
    return next(found, "")


def fit_to_show(words: str, mail_text: str = "") -> str:
    """Leaves out addresses, tokens and quotes of the mail, for the log and the health check."""
    words = addresses.without_tokens(_ADDRESS.sub("[address]", tidy(words[:1000])))
    sent = set(_threes(mail_text))
    quoted = {n + k for n, three in enumerate(_threes(words)) if three in sent for k in range(3)}
    parts = groupby(enumerate(words.split()), lambda each: each[0] in quoted)
    shown = ("[quote]" if is_quote else " ".join(w for _, w in part) for is_quote, part in parts)
    return " ".join(shown)[:300]


def _threes(text: str) -> list[tuple[str, str, str]]:
    plain = [re.sub(r"\W", "", word) for word in text.casefold().split()]
    return list(zip(plain, plain[1:], plain[2:], strict=False))
