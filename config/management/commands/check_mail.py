import textwrap
from contextlib import ExitStack, suppress
from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser

from config import environment as env
from config import providers, service
from games.management.base import DatabaseCommand
from games.rules.wording import count
from moderator.checkup import domain, findings
from moderator.checkup.findings import Finding, Level
from moderator.checkup.round_trip import RoundTrip


class Command(DatabaseCommand):
    help = "Send a mail out and back in, look at the domain's records, and say what to fix."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--wait", type=int, default=90, metavar="SECONDS")
        parser.add_argument(
            "--mend", action="store_true", help="Turn off what the provider cannot do."
        )

    def handle(self, *_: Any, wait: int, mend: bool, **options: Any) -> None:
        if settings.TURNPOST_BUILT_IN_MAILBOX:
            raise CommandError("No real mail is set up, so none is sent. Run the setup command.")
        self.stdout.write(f"Checking the mail of {settings.TURNPOST_ADDRESS}, for up to {wait} s.")
        self.stdout.flush()
        trip = RoundTrip()
        with ExitStack() as listening:
            _listen(listening)
            found = [self._shown(finding) for finding in trip.run(wait)]
        if trip.loses_tags or (trip.loses_reply_to and settings.TURNPOST_SUBADDRESSING):
            found.append(self._shown(_about_tags(trip, mend=mend)))
        if trip.rebuilds and settings.TURNPOST_DKIM:
            found.append(self._shown(_about_rebuilding(mend=mend)))
        is_own_domain = providers.of(settings.TURNPOST_ADDRESS) is None
        found += map(self._shown, domain.check(trip.arrived, is_own_domain=is_own_domain))
        found += map(self._shown, findings.about_the_club())

        if faults := sum(finding.level == Level.FIX for finding in found):
            verb = "is" if faults == 1 else "are"
            raise CommandError(f"There {verb} {count(faults, 'thing')} to fix.")
        self.stdout.write("Mail works.")

    def _shown(self, finding: Finding) -> Finding:
        text = f"{finding.level:<6}{finding.text}"
        unbroken: dict[str, Any] = {"break_long_words": False, "break_on_hyphens": False}
        self.stdout.write(textwrap.fill(text, 79, subsequent_indent=" " * 6, **unbroken))
        self.stdout.flush()
        return finding


def _listen(listening: ExitStack) -> None:
    """Starts the service's listeners, except those whose ports a running service holds."""
    parts = [] if settings.TURNPOST_IMAP else [service.mail_listener()]
    parts += [service.mail_listener(lmtp=True)] if settings.TURNPOST_LMTP else []
    parts += [service.web_server()] if settings.TURNPOST_WEBHOOK_SECRET else []
    for part in parts:
        with suppress(CommandError):
            listening.enter_context(part)


def _about_rebuilding(*, mend: bool) -> Finding:
    fact = "The mailbox rebuilds mail, which breaks the signatures on players' replies."
    if not mend:
        remedy = "Run check_mail --mend, and Turnpost will not check them."
        return Finding(Level.FIX, f"{fact} They would be held as forged. {remedy}")
    env.save(settings.TURNPOST_DATA_DIR, {"TURNPOST_DKIM": "off"})
    return Finding(Level.NOTE, f"{fact} Turnpost will not check them from its next start.")


def _about_tags(trip: RoundTrip, *, mend: bool) -> Finding:
    fact = "The provider drops the Reply-To address, which has the +tag."
    if trip.loses_tags:
        fact = "Mail to the club's address with a +tag did not arrive."
    if not mend:
        remedy = "Run check_mail --mend, and Turnpost will do without tags."
        return Finding(Level.FIX, f"{fact} Players' replies would be lost. {remedy}")
    env.save(settings.TURNPOST_DATA_DIR, {"TURNPOST_SUBADDRESSING": "off"})
    return Finding(Level.NOTE, f"{fact} Turnpost will do without tags from its next start.")
