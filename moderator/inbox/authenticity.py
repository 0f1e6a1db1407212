"""Whether a mail's signature shows that its From line is false.

Only a definite failure counts, because much honest mail is unsigned and DNS is unreliable.
"""

import re
from typing import Any

import authres
import dkim
from django.conf import settings

from moderator.inbox.letter import Letter
from moderator.models import IncomingMail, Question
from moderator.transport import dns_records

Outcome = IncomingMail.Outcome

FAILING = " failing"  # This ends the fingerprint of a mail that failed the check.
REBUILT = (
    "The club's mailbox seems to rebuild mail, which breaks every DKIM signature. So each member "
    "is now asked only once about a broken one. Run check_mail --mend, to end the asking."
)
MAX_SIGNATURES = 5
# Bytes. dkimpy needs many times a mail's size. A forger gains nothing, as unsigned mail plays too.
MAX_CHECKED = 10_000_000


def fails(letter: Letter, *, is_verbatim: bool = True) -> bool:
    """May wait for DNS, so call it with no lock held."""
    passes = _servers_verdict(letter)
    can_check = is_verbatim and letter.is_whole and len(letter.raw) <= MAX_CHECKED
    if passes is None and settings.TURNPOST_DKIM and can_check:
        passes = _own_verdict(letter)
    return passes is False


def misjudged() -> set[int]:
    """The members who confirmed mail that failed the check, once that has happened to several.

    Some mailboxes, such as Proton Bridge and Exchange, rebuild every mail and break its signature.
    """
    held = Question.objects.filter(kind=Question.Kind.HELD, mail__fingerprint__endswith=FAILING)
    confirmed = held.filter(mail__outcome__in=(Outcome.PLAYED, Outcome.ANSWERED))
    whose = list(confirmed.values_list("player", flat=True))
    return set(whose) if len(whose) >= 3 and len(set(whose)) > 1 else set()


def _servers_verdict(letter: Letter) -> bool | None:
    """Reads the club's own server's verdict (RFC 8601), which is above any forged copy."""
    if not settings.TURNPOST_AUTHSERV_ID:
        return None
    # Some servers write a field for each method.
    for field in letter.message.get_all("Authentication-Results", [])[:10]:
        try:
            header = authres.AuthenticationResultsHeader.parse_value(" ".join(str(field).split()))
        except (authres.AuthResError, RecursionError):
            return None  # This field may be our server's, so a lower one must not take its place.
        if header.authserv_id != settings.TURNPOST_AUTHSERV_ID:
            continue
        found = {(each.method, each.result) for each in header.results if _counts(each, letter)}
        if ("dmarc", "fail") in found:
            return False
        if results := {result for _, result in found} & {"pass", "fail"}:
            return "pass" in results
    return None


def _counts(result: Any, letter: Letter) -> bool:
    method = getattr(result, "method", "")  # A bare "none" has no method.
    if method != "dkim":
        return method == "dmarc"
    return any(is_aligned(p.value, letter) for p in result.properties if p.name in ("d", "i"))


def _own_verdict(letter: Letter) -> bool | None:
    fields = letter.message.get_all("DKIM-Signature", [])[:MAX_SIGNATURES]
    verdicts = {_verify(letter, index, tags(str(field))) for index, field in enumerate(fields)}
    return True if True in verdicts else False if False in verdicts else None


def _verify(letter: Letter, index: int, signature: dict[str, str]) -> bool | None:
    """Returns None if this signature proves nothing either way."""
    if not is_aligned(signature.get("d", ""), letter):
        return None
    try:
        records = dns_records.txt(f"{signature.get('s')}._domainkey.{signature['d']}")
        key = next(record.encode() for record in records if tags(record).get("p"))
        dkim.evaluate_pk(b"", key)
        verifier = dkim.DKIM(letter.raw)
        verifier.verify_headerprep(index)
    except Exception:  # The key is missing or the signature malformed. dkimpy's errors vary.
        return None
    try:
        is_valid = verifier.verify(index, dnsfunc=lambda *_, **__: key)
    except dkim.ValidationError:  # The body is not the one that was signed.
        return False
    except Exception:
        return None
    # With "l=", anyone can add orders below the part that is signed.
    return None if is_valid and "l" in signature else bool(is_valid)


def tags(text: str) -> dict[str, str]:
    """A DKIM tag list (RFC 6376, section 3.2)."""
    pairs = (tag.partition("=") for tag in re.sub(r"\s", "", text).split(";"))
    return {name: value for name, _, value in pairs}


def is_aligned(signer: str, letter: Letter) -> bool:
    """Whether the signer's domain matches the author's. A mailing list's does not."""
    ours, theirs = (f".{each.rpartition('@')[2].lower()}" for each in (signer, letter.sender))
    return ours.count(".") > 1 and (theirs.endswith(ours) or ours.endswith(theirs))
