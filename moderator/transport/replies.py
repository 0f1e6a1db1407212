"""What a mail server's words say about who is at fault: in a reply, a bounce or a webhook event."""

import re
from enum import StrEnum
from itertools import groupby

from games.rules.grammar import tidy
from moderator.transport import addresses

# RFC 3463 and RFC 7505: the mailbox or its domain does not exist, or takes no mail.
_NO_MAILBOX = re.compile(r"(?<![\d.])5\.1\.(?:[1236]|10)(?!\.?\d)")
_LIMIT = re.compile(
    r"(?<![\d.])[45]\.(?:4\.5|1\.90|7\.(?:23[236]|70[58]|750))(?!\.?\d)"
    r"|limit (?:for|on|of) (?:sending|outgoing)|\b(?:send|sending|relay|outbound) ?(?:limit|quota)"
    r"|\b(?:daily|hourly|24.hour)\b.{0,30}\b(?:limit|quota)|\bmails? per (?:hour|day)"
    r"|\bmax e?-?mails per|submission ?(?:quota|\.exception)|bad outbound sender"
    r"|sendelimit|versandlimit|limite d.envoi|l[ií]mite de env[ií]o|limite di invio",
    re.IGNORECASE,
)
# RFC 7372 and Microsoft's codes for SPF, DKIM, DMARC and reverse DNS, and the same in words.
_UNTRUSTED = re.compile(
    r"(?<![\d.])[45]\.7\.(?:9|2[0-7]|30|32|509|51[15]|60[6-9]|6[1-4]\d)(?!\.?\d)"
    r"|\b(?:spf|dkim|dmarc|ptr|rdns|dnsbl|rbl|spamhaus|spamcop)\b|unauthenticated"
    r"|reverse (?:dns|host)|\b(?:ip|host|network)\b.{0,60}\b(?:black|block) ?list"
    r"|sender (?:authentication|policy|(?:address |was )?rejected)|authentication information"
    r"|reputation|blocked (?:using|ip)|client host (?:blocked|rejected)|(?<![\d.])5\.1\.[78]\b",
    re.IGNORECASE,
)
_STATUS = re.compile(r"(?<![\d.])[45]\.\d\.\d{1,3}(?!\.?\d)")
_SET_UP = re.compile(r"relay|authenticat|(?<!to )\bsender\b|sandbox|storedrv", re.IGNORECASE)
_ADDRESS = re.compile(r"[^\s<>\"'(\[]+@[\w.-]*\w")

_ADVICE = {
    r"5\.7\.139": (
        "Microsoft has turned off sending by SMTP for this mailbox. In Microsoft 365, an "
        'administrator turns on "Authenticated SMTP" for it. Outlook.com has no such switch, so '
        "move the club to another provider."
    ),
    r"\b5\.2\.2\b": "The club's own mailbox may be full. Empty its Sent folder.",
    r"5\.7\.236": (
        "Microsoft lets an onmicrosoft.com address write to only 100 outside recipients a day. "
        "Give the club an address at a domain of its own."
    ),
    r"5\.7\.705": (
        "Microsoft has blocked the whole organisation's mail as spam. That does not pass. An "
        "administrator must make sure that no account is misused, and contact Microsoft Support."
    ),
    r"5\.7\.708": (
        "Microsoft sends this organisation's mail from addresses of low reputation, as it does for "
        "new and trial accounts. An administrator must ask Microsoft Support for an exception."
    ),
    _UNTRUSTED.pattern: (
        "Other servers do not trust the club's mail. Run check_mail, which shows what to mend in "
        "the domain's SPF, DKIM and DMARC records. If the words name a block list, ask the "
        "provider to have its server taken off."
    ),
    _LIMIT.pattern: (
        "The account has sent all that it may for now, which passes within a day. If this comes "
        "again, run setup and give a lower daily limit, so that turn mails go first."
    ),
    r"too many (?:login|auth|conn)|concurrent conn": (
        "The provider wants fewer sign-ins, which passes by itself."
    ),
    r"^53[045]\b|oauth": (
        "The provider refuses the club's sign-in. Most want an app password, not the account's "
        "own, and Microsoft takes only OAuth. Run setup again."
    ),
}


class Fault(StrEnum):
    NO_MAILBOX = "no mailbox"  # Only this is the recipient's on its words alone.
    LIMIT = "limit"  # Someone has used up what they may send. The words do not say who.
    UNTRUSTED = "untrusted"  # The club's authentication, or its server's reputation.
    SET_UP = "set-up"  # The club's account may not send like this.
    UNKNOWN = "unknown"


def fault_in(words: str) -> Fault:
    said = _ADDRESS.sub("", words)
    if _NO_MAILBOX.search(said) and not _SET_UP.search(said):
        return Fault.NO_MAILBOX
    signs = {Fault.LIMIT: _LIMIT, Fault.UNTRUSTED: _UNTRUSTED, Fault.SET_UP: _SET_UP}
    return next((fault for fault, sign in signs.items() if sign.search(said)), Fault.UNKNOWN)


def hints_at_the_account(words: str) -> bool:
    """Such words can clear a recipient. Their absence proves nothing."""
    return fault_in(words) not in (Fault.NO_MAILBOX, Fault.UNKNOWN)


def status_in(words: str) -> str:
    """The enhanced status code of RFC 3463, or "" if there is none."""
    return next(iter(_STATUS.findall(words)), "")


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
