"""What `setup` knows of the common mailbox providers."""

from dataclasses import dataclass


@dataclass(frozen=True)
class OAuthServer:
    authorize_url: str
    token_url: str
    scope: str


@dataclass(frozen=True)
class Provider:
    name: str
    domains: tuple[str, ...]
    imap: str
    smtp: str
    daily_limit: str = ""
    oauth: OAuthServer | None = None
    takes_passwords: bool = True
    keeps_bytes: bool = True  # If False, the provider alters mail and so breaks DKIM signatures.


_MICROSOFT = "https://login.microsoftonline.com/common/oauth2/v2.0"
_OUTLOOK = "https://outlook.office.com"

PROVIDERS = (
    Provider(
        "Google",
        ("gmail.com", "googlemail.com"),
        "imap.gmail.com",
        "smtp.gmail.com",
        daily_limit="500",
        oauth=OAuthServer(
            "https://accounts.google.com/o/oauth2/v2/auth?access_type=offline&prompt=consent&",
            "https://oauth2.googleapis.com/token",
            "https://mail.google.com/",
        ),
    ),
    Provider(
        "Microsoft",
        ("outlook.com", "hotmail.com", "live.com"),
        "outlook.office365.com",
        "smtp.office365.com",
        daily_limit="300",
        oauth=OAuthServer(
            f"{_MICROSOFT}/authorize?",
            f"{_MICROSOFT}/token",
            f"offline_access {_OUTLOOK}/IMAP.AccessAsUser.All {_OUTLOOK}/SMTP.Send",
        ),
        takes_passwords=False,
        keeps_bytes=False,
    ),
    Provider("Fastmail", ("fastmail.com",), "imap.fastmail.com", "smtp.fastmail.com"),
    Provider("iCloud", ("icloud.com", "me.com"), "imap.mail.me.com", "smtp.mail.me.com"),
    Provider("Yahoo", ("yahoo.com",), "imap.mail.yahoo.com", "smtp.mail.yahoo.com"),
)


def of(address: str) -> Provider | None:
    domain = address.partition("@")[2]
    return next((provider for provider in PROVIDERS if domain in provider.domains), None)
