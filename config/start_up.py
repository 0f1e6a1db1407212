"""Reporting a wrong setting in one sentence, before Django or Celery buries it in a traceback."""

import os
import sys
from difflib import get_close_matches

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from config import environment as env

_PREFIX = "TURNPOST_"


def check_settings() -> None:
    try:
        settings.INSTALLED_APPS  # noqa: B018  This reads them all.
        _check_saved_names()
        _check_variables()
        _check_oauth()
    except ImproperlyConfigured as error:
        sys.exit(str(error))


def _check_saved_names() -> None:
    if "TURNPOST_DATA_DIR" in env.saved:
        path = env.sources["TURNPOST_DATA_DIR"]
        raise ImproperlyConfigured(
            f"TURNPOST_DATA_DIR works only in the environment. Remove it from {path}."
        )
    for name in sorted(env.saved.keys() - env.names):
        meant = _meant_by(name)
        advice = f"Did you mean {meant}?" if meant else "Remove that line."
        raise ImproperlyConfigured(f"{name}, in {env.sources[name]}, is not a setting. {advice}")


def _check_variables() -> None:
    """Refuses only likely typos, because scripts and platforms set TURNPOST_ variables too."""
    for name in sorted(os.environ.keys() - env.names):
        looks_ours = get_close_matches(name.upper()[: len(_PREFIX)], [_PREFIX], cutoff=0.85)
        if looks_ours and os.environ[name].strip() and (meant := _meant_by(name)):
            raise ImproperlyConfigured(
                f"{name}, in the environment, is not a setting. Did you mean {meant}?"
            )


def _meant_by(name: str) -> str | None:
    by_stem = {known.removeprefix(_PREFIX): known for known in sorted(env.names)}
    stem = name.upper().partition("_")[2] if name.upper().startswith("TU") else name.upper()
    close = get_close_matches(stem, by_stem, n=1, cutoff=0.66 if len(stem) == 3 else 0.75)
    close += [known for known in by_stem if known.startswith(f"{stem}_")]
    return by_stem[close[0]] if close else None


def _check_oauth() -> None:
    needed = ("OAUTH_TOKEN_URL", "OAUTH_CLIENT_ID", "OAUTH_REFRESH_TOKEN")
    if env.given(needed[0]) or env.given(needed[2]):
        for name in needed:
            if not env.given(name):
                raise ImproperlyConfigured(
                    f"{name} is missing, and OAuth needs it. Set it, or unset every OAUTH_ one."
                )
