"""Settings, from the environment or as `setup` saved them. docs/running.md lists the variables."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import font_source_sans_pro
import platformdirs

from config import environment as env

BASE_DIR = Path(__file__).resolve().parent.parent

# Turnpost

_in_checkout = (BASE_DIR / "manage.py").exists() and (BASE_DIR / "pyproject.toml").exists()
_usual_data_dir = BASE_DIR / "data" if _in_checkout else platformdirs.user_data_path("turnpost")

TURNPOST_DATA_DIR = env.read("TURNPOST_DATA_DIR", Path, str(_usual_data_dir)).expanduser().resolve()
env.load(TURNPOST_DATA_DIR)
TURNPOST_CLUB = env.read("TURNPOST_CLUB", env.club_name, "Turnpost", "Tuesday Gamers")
TURNPOST_JOINING = env.read("TURNPOST_JOINING", env.switch, "on", "on, or off")
TURNPOST_HTTP = env.read("TURNPOST_HTTP", env.endpoint, "127.0.0.1:8000")
TURNPOST_SMTP = env.read("TURNPOST_SMTP", env.endpoint, "127.0.0.1:2525")
TURNPOST_ADDRESS = env.read(
    "TURNPOST_ADDRESS", env.mail_address, "turns@turnpost.localhost", "turns@club.example"
)
TURNPOST_URL = env.read(
    "TURNPOST_URL", env.site_url, f"http://{TURNPOST_HTTP.local}", "https://club.example"
)
TURNPOST_BUILT_IN_MAILBOX = not env.given("EMAIL_URL")
# A link to a local address would lead nowhere from a player's phone.
TURNPOST_LINKS_IN_MAIL = env.given("TURNPOST_URL") or TURNPOST_BUILT_IN_MAILBOX
TURNPOST_EMBEDDED = not env.given("REDIS_URL")

# Django

DEBUG = False
SECRET_KEY = env.secret_key(TURNPOST_DATA_DIR)
USE_TZ = True
TIME_ZONE = env.read("TURNPOST_TIME_ZONE", env.time_zone, "UTC", "Europe/London")
USE_I18N = False
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "config",
    "moderator",
    "games",
    "allauth",
    "allauth.account",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"level": "ERROR"},
        # These two would log addresses and paths, which hold tokens.
        "mail.log": {"level": "CRITICAL"},
        "waitress": {"level": "ERROR"},
        "dkimpy": {"level": "CRITICAL"},  # A sender's bad key is no fault of ours.
    },
}

# Database

_database: dict[str, Any] = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": TURNPOST_DATA_DIR / "turnpost.sqlite3",
}
if env.given("DATABASE_URL"):
    _database = env.read("DATABASE_URL", env.database_url, "", "postgres://user:secret@host/name")
if _database["ENGINE"].endswith("sqlite3"):
    _database["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",  # SQLite's stand-in for SELECT FOR UPDATE.
        "timeout": 20,
        # Without recursive triggers, INSERT OR REPLACE would slip past the ledger's guard.
        "init_command": (
            "PRAGMA journal_mode=WAL;PRAGMA synchronous=FULL;PRAGMA recursive_triggers=ON"
        ),
    }
DATABASES = {"default": _database | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}

# Celery

SWEEP_SECONDS = 3

CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False  # The sweep makes up for a lost task.
CELERY_DB_REUSE_MAX = 1000
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"  # Keeps no file.
CELERY_BEAT_SCHEDULE = {
    "sweep": {
        "task": "moderator.tasks.sweep",
        "schedule": SWEEP_SECONDS,
        "options": {"expires": SWEEP_SECONDS},
    },
    "clocks": {"task": "moderator.tasks.check_clocks", "schedule": 60, "options": {"expires": 60}},
    "digests": {"task": "moderator.tasks.write_digests", "schedule": 600},
}
if TURNPOST_EMBEDDED:
    CELERY_BROKER_URL = "memory://localhost/"
    CELERY_BROKER_TRANSPORT_OPTIONS = {"polling_interval": 0.02}
    CELERY_WORKER_PREFETCH_MULTIPLIER = 0  # With a limit, the memory transport stalls.
else:
    CELERY_BROKER_URL = env.read("REDIS_URL", env.redis_url, "", "redis://127.0.0.1:6379/0")
    CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_connect_timeout": 1, "socket_timeout": 5}
    CELERY_BROKER_CONNECTION_MAX_RETRIES = None
    CELERY_WORKER_PREFETCH_MULTIPLIER = 1
    CELERY_TASK_ACKS_LATE = CELERY_TASK_REJECT_ON_WORKER_LOST = True

# Mail

EMAIL_BACKEND = "moderator.outbox.mailbox.Backend"
EMAIL_TIMEOUT = 20
if not TURNPOST_BUILT_IN_MAILBOX:
    globals().update(env.read("EMAIL_URL", env.email_url, "", "smtp+tls://user:secret@host:587"))
    EMAIL_BACKEND = "moderator.outbox.smtp.Backend"
TURNPOST_DAILY_LIMIT = env.optional("TURNPOST_DAILY_LIMIT", env.count, "500")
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

# Accounts

AUTH_USER_MODEL = "games.Player"
LOGIN_URL = "home"
PASSWORD_RESET_TIMEOUT = 24 * 60 * 60  # The life of a sign-in link.
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*"]
ACCOUNT_EMAIL_VERIFICATION = "mandatory"

# Web

ROOT_URLCONF = "config.urls"
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "moderator.web.context.club",
            ]
        },
    }
]
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", TURNPOST_HTTP.host]
ALLOWED_HOSTS.append(urlsplit(TURNPOST_URL).hostname or "")
CSRF_TRUSTED_ORIGINS = [TURNPOST_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = TURNPOST_URL.startswith("https:")

if TURNPOST_WEBHOOK_SECRET:
    DATA_UPLOAD_MAX_MEMORY_SIZE = 100_000_000  # A provider may post a mail twice over, as JSON.

STATIC_URL = "/static/"
STATICFILES_DIRS = [("fonts", font_source_sans_pro.font_directory)]
WHITENOISE_USE_FINDERS = True  # So there is no collectstatic step.
