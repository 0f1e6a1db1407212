"""The pages."""

from urllib.parse import urlsplit

import font_source_sans_pro

from config.settings.club import BASE_DIR, TURNPOST_HTTP, TURNPOST_HTTPS, TURNPOST_URL
from config.settings.mail import TURNPOST_WEBHOOK_SECRET

ROOT_URLCONF = "config.urls"
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "csp.middleware.CSPMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "moderator.web.context.in_own_time_zone",
    "moderator.web.context.MissingTitleMiddleware",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,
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
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
        "object-src": ["'none'"],
    }
}
if TURNPOST_HTTPS:
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    # HSTS is for this host alone. For subdomains or preloaded, it could block a club's other sites.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

# A webhook's JSON may hold a mail twice. Without webhooks, a game record is the largest upload.
DATA_UPLOAD_MAX_MEMORY_SIZE = 100_000_000 if TURNPOST_WEBHOOK_SECRET else 12_000_000
DATA_UPLOAD_MAX_NUMBER_FIELDS = 1500  # The largest roster has a name and a tick for 500 people.

STATIC_URL = "/static/"
STATICFILES_DIRS = [("fonts", font_source_sans_pro.font_directory)]
WHITENOISE_USE_FINDERS = True  # This makes collectstatic unnecessary.
