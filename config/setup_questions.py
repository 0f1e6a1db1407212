"""The questions that `setup` asks about mail. Each group returns the settings to save."""

import base64
import getpass
import hashlib
import re
import secrets
import sys
import textwrap
from collections.abc import Callable, Sequence
from contextlib import suppress
from urllib.parse import parse_qs, quote, urlencode, urlsplit

from django.conf import settings
from django.core.management import CommandError

from config import environment as env
from config import providers
from games.rules.grammar import without_joiners
from moderator.inbox.webhooks import PROVIDERS as WEBHOOKS
from moderator.transport import oauth

with suppress(ImportError):
    import readline  # noqa: F401  Without it a terminal takes no line as long as Microsoft's code.

Values = dict[str, str]

# Nothing listens there. The browser shows an error, with the code in its address bar.
REDIRECT = "http://localhost"

# These settings are cleared first, so that none is left over from an earlier way of receiving.
_WAYS_IN = (
    "IMAP_URL TURNPOST_LMTP TURNPOST_WEBHOOK_SECRET MAILGUN_WEBHOOK_SIGNING_KEY TURNPOST_DKIM "
    "TURNPOST_SUBADDRESSING OAUTH_TOKEN_URL OAUTH_CLIENT_ID OAUTH_CLIENT_SECRET OAUTH_REFRESH_TOKEN"
)


def ask(
    question: str,
    default: str = "",
    check: Callable[[str], object] = str,
    hint: str = "Please give an answer.",
    *,
    optional: bool = False,
    secret: bool = False,
) -> str:
    """Ask until `check` raises no ValueError. Its message, or else `hint`, says what is wrong."""
    shown = "as before" if secret else default
    prompt = f"{question} [{shown}]: " if default else f"{question}: "
    while True:
        try:
            typed = getpass.getpass(prompt) if secret and sys.stdin.isatty() else input(prompt)
        except (EOFError, KeyboardInterrupt):
            raise CommandError("Stopped, and nothing was saved. Run setup again.") from None
        answer = typed.strip() or default
        if optional and answer.lower() in ("", "none"):
            return ""
        try:
            if answer and without_joiners(answer).isprintable():
                check(answer)
                return answer
            print(f"  {hint}")
        except ValueError as error:
            print(f"  {error if isinstance(error, Misfit) else hint}")


class Misfit(ValueError):
    """An answer is invalid. The message tells the user why."""


def choose(question: str, options: Sequence[str], default: int = 0) -> int:
    print(f"\n{question}", *(f"  {n}. {each}" for n, each in enumerate(options, 1)), sep="\n")
    numbers = [str(number) for number in range(1, len(options) + 1)]
    return int(ask("Number", numbers[default], numbers.index, "Give one of the numbers.")) - 1


def about_mail(address: str, site: str) -> Values:
    ways = {
        "An ordinary mailbox, such as at Gmail (the easy way)": _mailbox,
        "My own mail server, such as Postfix": _own_server,
        "A mail service that posts to a webhook": _webhook,
    }
    before = 1 if env.given("TURNPOST_LMTP") else 2 if env.given("TURNPOST_WEBHOOK_SECRET") else 0
    way = list(ways.values())[choose(f"What is behind {address}?", list(ways), before)]
    values = dict.fromkeys(_WAYS_IN.split(), "") | way(address, site)
    values["TURNPOST_DAILY_LIMIT"] = ask(
        'How many mails may it send in a day ("none" for no limit)',
        env.text("TURNPOST_DAILY_LIMIT") or values.get("TURNPOST_DAILY_LIMIT") or "none",
        env.count,
        'Give a number, or "none".',
        optional=True,
    )
    return values


def _mailbox(address: str, site: str) -> Values:
    provider = providers.of(address)
    if provider is None:
        names = ["Another provider", *(each.name for each in providers.PROVIDERS)]
        provider = (None, *providers.PROVIDERS)[choose("Who provides the mailbox?", names)]
    if provider is None:
        domain = address.partition("@")[2]
        print("\nThe provider's help pages for setting up a mail app give these.")
        imap = _server("Incoming (IMAP) server", "imap", f"imap.{domain}:993")
        smtp = _server("Outgoing (SMTP) server", "smtp", f"smtp.{domain}:587")
        login = _login(ask("User name", address), _password("Password"))
        return {"IMAP_URL": imap.format(login), "EMAIL_URL": smtp.format(login)}

    if provider.warning:
        print(f"\n{textwrap.fill(provider.warning, 79)}")
    account = address
    if providers.of(address) is None:  # The club's own domain is often an alias of the account.
        account = ask("The account's own address, which it signs in with", address)
    # Microsoft lets its default addresses write to few outside recipients.
    is_default = address.endswith(".onmicrosoft.com")
    values = {"TURNPOST_DAILY_LIMIT": "100" if is_default else provider.daily_limit}
    values["TURNPOST_DKIM"] = "" if provider.keeps_bytes else "off"
    ways = ("With an app password (the easy way)", "With OAuth")
    if provider.oauth and (not provider.takes_passwords or choose("How shall it sign in?", ways)):
        values |= authorize(provider.oauth, account)
        password = ""
    else:
        print(f"\n{provider.password}")
        password = _password("App password")
        if re.fullmatch(r"\w{4}( \w{4})+", password):  # App passwords are shown in groups.
            password = password.replace(" ", "")

    def login_for(protocol: str) -> str:
        is_short = protocol in provider.short_name_for
        return _login(account.partition("@")[0] if is_short else account, password)

    security = "ssl" if provider.smtp_port == 465 else "tls"
    values["EMAIL_URL"] = (
        f"smtp+{security}://{login_for('smtp')}{provider.smtp}:{provider.smtp_port}"
    )
    return values | {"IMAP_URL": f"imap+ssl://{login_for('imap')}{provider.imap}"}


def _own_server(address: str, site: str) -> Values:
    # In a container the listeners take every address, or no published port would reach them.
    usual = env.text("TURNPOST_LMTP") or str(env.Endpoint(settings.TURNPOST_SMTP.host, 2424))
    lmtp = ask(
        "Where shall Turnpost listen for LMTP", usual, env.endpoint, f"Write it like {usual}"
    )
    target = env.endpoint(lmtp).local
    print(f"Have the server pass mail for {address}, with any +tag, to lmtp:inet:{target}.")
    return {"TURNPOST_LMTP": lmtp, "EMAIL_URL": _outgoing("127.0.0.1:25")}


def _webhook(address: str, site: str) -> Values:
    if not site:
        raise CommandError("A webhook needs a web address. Run setup again, and give one.")
    name = list(WEBHOOKS)[choose("Which service?", [name for name, _ in WEBHOOKS.values()])]
    fresh = f"{secrets.token_hex(16)}:{secrets.token_hex(16)}"
    values = {"TURNPOST_WEBHOOK_SECRET": (secret := env.text("TURNPOST_WEBHOOK_SECRET") or fresh)}
    if name == "mailgun":
        setting = "MAILGUN_WEBHOOK_SIGNING_KEY"
        values[setting] = ask("Mailgun's webhook signing key", env.text(setting), secret=True)
    path = "mailgun/mime" if name == "mailgun" else f"{name}/"
    print("Give the service this address for inbound mail, and have it post the raw mail:")
    print(f"\n  {site.replace('://', f'://{secret}@')}/inbound/{path}\n")
    print("Give the same address for its bounce events, or nobody will know when mail is lost.\n")
    return values | {"EMAIL_URL": _outgoing("")}


def authorize(server: providers.OAuthServer, address: str) -> Values:
    """The authorisation code flow, with PKCE (RFC 7636)."""
    print("\nRegister Turnpost as an app with the provider first. docs/real-mail.md has the steps.")
    client = {
        "client_id": ask("Client ID", env.text("OAUTH_CLIENT_ID")),
        "client_secret": ask("Client secret, if there is one", optional=True, secret=True),
    }
    verifier = secrets.token_urlsafe(48)
    challenge = base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).rstrip(b"=")
    query = {
        "client_id": client["client_id"],
        "response_type": "code",
        "redirect_uri": REDIRECT,
        "scope": server.scope,
        "login_hint": address,
        "code_challenge": challenge.decode(),
        "code_challenge_method": "S256",
    }
    print(f"Open this in a browser, and sign in as {address}:\n")
    print(f"  {server.authorize_url}{urlencode(query)}\n")
    print("You will end on a page that cannot be shown. Copy its address from the address bar.")
    values = {f"OAUTH_{name.upper()}": value for name, value in client.items()}

    def redeem(pasted: str) -> None:
        code = parse_qs(urlsplit(pasted).query).get("code", [pasted])[0]
        grant = {"grant_type": "authorization_code", "code": code, "code_verifier": verifier}
        try:
            granted = oauth.request_token(
                server.token_url, redirect_uri=REDIRECT, **grant, **client
            )
            values["OAUTH_REFRESH_TOKEN"] = granted["refresh_token"]
        except (oauth.OAuthError, KeyError) as error:
            raise Misfit(f"That did not work: {error}. Open the link again.") from None

    ask("That address", check=redeem)
    return values | {"OAUTH_TOKEN_URL": server.token_url}


def _outgoing(usual: str) -> str:
    url = _server("Outgoing (SMTP) server", "smtp", usual)
    user = ask("Its user name, if it wants one", optional=True)
    return url.format(_login(user, _password("Its password")) if user else "")


def _server(question: str, protocol: str, usual: str) -> str:
    """Returns a URL with `{}` for the login. Only a local server goes without encryption."""
    tls_port, usual_port = (993, 993) if protocol == "imap" else (465, 587)

    def located(text: str) -> env.Endpoint:
        return env.endpoint(text if ":" in text else f"{text}:{usual_port}")

    server = located(ask(question, usual, located, f"Write it like mail.example.org:{usual_port}"))
    is_local = server.host in ("localhost", "127.0.0.1", "::1")
    security = "+ssl" if server.port == tls_port else "" if is_local else "+tls"
    return f"{protocol}{security}://{{}}{server}"


def _password(question: str) -> str:
    before = env.optional("EMAIL_URL", env.email_url, "") or {}
    return ask(question, before.get("EMAIL_HOST_PASSWORD") or "", secret=True)


def _login(user: str, password: str) -> str:
    return ":".join(quote(each, safe="") for each in (user, password) if each) + "@"
