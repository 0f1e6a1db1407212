"""Checks SPF, DKIM and DMARC, without which providers take the club's mail for spam."""

from collections.abc import Iterator

from django.conf import settings

from moderator.checkup.findings import Finding, Level
from moderator.inbox import authenticity
from moderator.inbox.letter import Letter
from moderator.transport import addresses, dns_records


def check(probe: Letter | None, *, is_own_domain: bool) -> Iterator[Finding]:
    if not is_own_domain:
        yield Finding(Level.OK, "The mailbox's provider looks after SPF, DKIM and DMARC.")
        return
    domain = addresses.domain()
    try:
        yield _spf_of(probe)
        yield _dkim(probe)
        yield _dmarc(domain)
    except dns_records.Unavailable:
        yield Finding(Level.NOTE, "DNS does not answer, so SPF, DKIM and DMARC were not checked.")


def _records(name: str, version: str) -> list[str]:
    return [record for record in dns_records.txt(name) if record.lower().startswith(version)]


def _spf_of(probe: Letter | None) -> Finding:
    """SPF is checked on the return path, which mail services take for themselves."""
    if probe is None and settings.TURNPOST_WEBHOOK_SECRET:
        return Finding(Level.NOTE, "SPF was not checked, as only the test mail shows its domain.")
    _, at, domain = (probe.return_path if probe else "").lower().rpartition("@")
    return _spf(domain if at else addresses.domain())


def _spf(domain: str) -> Finding:
    records = _records(domain, "v=spf1")
    if not records:
        return Finding(
            Level.FIX,
            f"{domain} has no SPF record, which names the servers that may send its mail. Where "
            'its DNS is managed, add the TXT record beginning "v=spf1" that your provider gives.',
        )
    if len(records) > 1:
        return Finding(Level.FIX, f"{domain} has several SPF records, so none counts. Merge them.")
    if {"all", "+all"} & set(records[0].lower().split()):
        return Finding(Level.FIX, f'The SPF record of {domain} allows anyone. End it with "~all".')
    return Finding(Level.OK, f"SPF: {records[0]}")


def _dkim(probe: Letter | None) -> Finding:
    fields = probe.message.get_all("DKIM-Signature", []) if probe else []
    signatures = [authenticity.tags(str(field)) for field in fields]
    own = [s for s in signatures if probe and authenticity.is_aligned(s.get("d", ""), probe)]
    if not (probe and own):
        return Finding(
            Level.NOTE,
            f"No DKIM signature of {addresses.domain()} was seen. Some servers sign only mail that "
            "leaves them. If DKIM is off in your provider's settings, turn it on.",
        )
    name = f"{own[0].get('s')}._domainkey.{own[0]['d']}"
    if not any(authenticity.tags(record).get("p") for record in dns_records.txt(name)):
        text = (
            f"Mail is signed, but DNS has no DKIM key at {name}. Add the one your provider gives."
        )
        return Finding(Level.FIX, text)
    if authenticity.fails(probe):
        return Finding(
            Level.FIX,
            f"The test mail's DKIM signature fails. Either the key at {name} is out of date, or "
            "mail is altered on its way in. For the latter, set TURNPOST_DKIM=off.",
        )
    return Finding(Level.OK, f"DKIM: mail is signed, and the key is at {name}.")


def _dmarc(domain: str) -> Finding:
    labels = domain.split(".")
    for start in range(max(len(labels) - 1, 1)):  # A parent domain's record also applies.
        if records := _records(f"_dmarc.{'.'.join(labels[start:])}", "v=dmarc1"):
            return Finding(Level.OK, f"DMARC: {records[0]}")
    return Finding(
        Level.FIX,
        f"{domain} has no DMARC record, which large providers expect. Add a TXT record named "
        f'_dmarc.{domain} that says "v=DMARC1; p=none".',
    )
