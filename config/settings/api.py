"""The REST API and its schema."""

from config.settings.club import TURNPOST_CLUB

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["moderator.api.access.BearerToken"],
    "DEFAULT_PERMISSION_CLASSES": ["moderator.api.access.MayWatch"],
    "DEFAULT_PAGINATION_CLASS": "moderator.api.limits.Pages",
    "DEFAULT_PARSER_CLASSES": ["moderator.api.limits.SmallJson"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_SCHEMA_CLASS": "moderator.api.schema.Operation",
    "DEFAULT_THROTTLE_CLASSES": [
        "rest_framework.throttling.AnonRateThrottle",
        "rest_framework.throttling.UserRateThrottle",
    ],
    "DEFAULT_THROTTLE_RATES": {"anon": "120/minute", "user": "600/minute", "tables": "60/hour"},
    "EXCEPTION_HANDLER": "moderator.api.errors.respond",
    "NUM_PROXIES": 0,  # Otherwise a caller could evade throttling by forging X-Forwarded-For.
    "UNICODE_JSON": False,  # An error may quote input that is not valid Unicode.
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": f"{TURNPOST_CLUB} API",
    "DESCRIPTION": (
        "Watch and play the club's games from a program. Make a token on your account page, and "
        "send it as `Authorization: Bearer TOKEN`. Seats are numbered from 0."
    ),
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": [],  # Each list of choices stays with its field.
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "SERVE_INCLUDE_SCHEMA": False,
    "SORT_OPERATIONS": False,
}
