"""The ways in and out for mail."""

from config import environment as env
from config.settings.club import TURNPOST_BUILT_IN_MAILBOX

EMAIL_BACKEND = "moderator.outbox.mailbox.Backend"
EMAIL_TIMEOUT = 20
if not TURNPOST_BUILT_IN_MAILBOX:
    globals().update(env.read("EMAIL_URL", env.email_url, "", "smtp+tls://user:secret@host:587"))
    EMAIL_BACKEND = "moderator.outbox.smtp.Backend"
TURNPOST_DAILY_LIMIT = env.optional("TURNPOST_DAILY_LIMIT", env.count, "500")
TURNPOST_KEEP_MAIL_DAYS = env.read("TURNPOST_KEEP_MAIL_DAYS", env.count, "30")
TURNPOST_PICTURES = env.read("TURNPOST_PICTURES", env.switch, "on", "on, or off")
TURNPOST_SUBADDRESSING = env.read("TURNPOST_SUBADDRESSING", env.switch, "on", "on, or off")

TURNPOST_LMTP = env.optional("TURNPOST_LMTP", env.endpoint, "127.0.0.1:2424")
TURNPOST_IMAP = env.optional("IMAP_URL", env.imap_url, "imap+ssl://user:secret@host")
TURNPOST_WEBHOOK_SECRET = env.optional(
    "TURNPOST_WEBHOOK_SECRET", env.webhook_secret, "RANDOM:RANDOM, 8 or more letters on each side"
)
ANYMAIL = {
    "WEBHOOK_SECRET": TURNPOST_WEBHOOK_SECRET,
    "MAILGUN_WEBHOOK_SIGNING_KEY": env.text("MAILGUN_WEBHOOK_SIGNING_KEY"),
}

OAUTH_TOKEN_URL = env.optional("OAUTH_TOKEN_URL", env.token_url, "https://provider.example/token")
OAUTH_CLIENT_ID = env.text("OAUTH_CLIENT_ID")
OAUTH_CLIENT_SECRET = env.text("OAUTH_CLIENT_SECRET")
OAUTH_REFRESH_TOKEN = env.text("OAUTH_REFRESH_TOKEN")

TURNPOST_DKIM = env.read("TURNPOST_DKIM", env.switch, "on", "on, or off")
TURNPOST_AUTHSERV_ID = env.text("TURNPOST_AUTHSERV_ID").lower()
TURNPOST_DNS = env.read("TURNPOST_DNS", env.resolver, "system", "system, off, or 127.0.0.1:53")
