"""What `setup` knows of the common mailbox providers, mostly from Thunderbird's ISPDB."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class OAuthServer:
    authorize_url: str
    token_url: str
    scope: str


@dataclass(frozen=True)
class Provider:
    name: str
    domains: str  # A regular expression.
    imap: str
    smtp: str
    daily_limit: str = ""
    oauth: OAuthServer | None = None
    takes_passwords: bool = True
    keeps_bytes: bool = True  # If False, the provider alters mail and so breaks DKIM signatures.
    smtp_port: int = 587
    short_name_for: tuple[str, ...] = ()  # Its servers that want the user name without the domain.
    password: str = "Make an app password in the account's security settings."
    warning: str = ""


_LOGIN = "https://login.microsoftonline.com/common/oauth2/v2.0"
_OUTLOOK = "https://outlook.office.com"
_MICROSOFT = OAuthServer(
    f"{_LOGIN}/authorize?",
    f"{_LOGIN}/token",
    f"offline_access {_OUTLOOK}/IMAP.AccessAsUser.All {_OUTLOOK}/SMTP.Send",
)
_ANYWHERE = r"\.(com|(com?\.)?[a-z]{2})"
_ALLOW_IMAP = "Turn on IMAP in the account's settings. With two-step sign-in, make an app password."

# `setup` numbers these, and a script may give the number, so new ones go last.
PROVIDERS = (
    Provider(
        "Google",
        r"(gmail|googlemail)\.com",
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
        "Microsoft 365, for work or school",
        r".+\.onmicrosoft\.com",
        "outlook.office365.com",
        "smtp.office365.com",
        daily_limit="10000",
        oauth=_MICROSOFT,
        takes_passwords=False,
        keeps_bytes=False,
    ),
    Provider("Fastmail", r"fastmail\.(com|fm)", "imap.fastmail.com", "smtp.fastmail.com"),
    Provider(
        "iCloud",
        r"(icloud|me|mac)\.com",
        "imap.mail.me.com",
        "smtp.mail.me.com",
        daily_limit="1000",
        short_name_for=("imap",),
    ),
    Provider(
        "Yahoo",
        rf"yahoo(?!\.co\.jp){_ANYWHERE}|(ymail|rocketmail)\.com",
        "imap.mail.yahoo.com",
        "smtp.mail.yahoo.com",
        smtp_port=465,
    ),
    Provider(
        "Outlook.com or Hotmail",
        rf"(outlook|hotmail|live){_ANYWHERE}|(msn|windowslive)\.com",
        "outlook.office365.com",
        "smtp-mail.outlook.com",
        daily_limit="300",
        oauth=_MICROSOFT,
        takes_passwords=False,
        keeps_bytes=False,
        warning=(
            "Outlook.com is a poor home for a club. Registering an app needs an Azure directory, "
            "IMAP is off at first, and a new account may be refused all sending (5.7.139), with "
            "no way to turn it on. Better press Ctrl+C, and make a mailbox elsewhere."
        ),
    ),
    Provider(
        "GMX (gmx.net, .de, .at, .ch)",
        r"gmx\.(net|de|at|ch|eu|biz|org|info)",
        "imap.gmx.net",
        "mail.gmx.net",
        password=_ALLOW_IMAP,
    ),
    Provider(
        "GMX (gmx.com and others)",
        f"gmx{_ANYWHERE}",
        "imap.gmx.com",
        "mail.gmx.com",
        password=_ALLOW_IMAP,
    ),
    Provider(
        "WEB.DE",
        r"web\.de",
        "imap.web.de",
        "smtp.web.de",
        short_name_for=("imap", "smtp"),
        password=_ALLOW_IMAP,
    ),
    Provider("AOL", f"aol{_ANYWHERE}", "imap.aol.com", "smtp.aol.com", smtp_port=465),
)


def of(address: str) -> Provider | None:
    domain = address.partition("@")[2]
    return next((each for each in PROVIDERS if re.fullmatch(each.domains, domain)), None)
